files: ["*.rs"]
gutted: "{ if true { panic!() } {body} }"
nothing: ()
query: |
  (function_item name: (_) @name @binds) @function
  [(struct_item name: (_) @name) (enum_item name: (_) @name) (trait_item name: (_) @name) (type_item name: (_) @name)
   (mod_item name: (_) @name)] @type
  (impl_item type: [(type_identifier) @name (generic_type type: (_) @name)]) @group
  [(const_item name: (_) @name) (static_item name: (_) @name)] @constant
  ([(function_item) (struct_item) (enum_item) (trait_item) (type_item) (mod_item) (const_item) (static_item)] @private
    (#not-match? @private "^pub\\b"))
  (declaration_list) @members
  (attribute_item) @prefix
  (expression_statement) @wrapper
  [(string_literal) (raw_string_literal)] @string
  [(line_comment (doc_comment)) (block_comment (doc_comment))] @prose

  (use_declaration) @import
  (use_declaration argument: [(scoped_identifier path: (_) @module name: (_) @binds) (use_as_clause path: (_) @module alias: (_) @binds)
    (scoped_use_list path: (_) @module list: (use_list (identifier) @binds))]) @import
  (let_declaration pattern: (identifier) @binds) @statement

  ((attribute_item) @test @test_code (#match? @test "^#\\[\\s*((\\w+::)*(test|test_case|rstest|quickcheck|proptest)|\\w+_test)\\b"))
  ((attribute_item) @test_code (#match? @test_code "^#\\[\\s*cfg\\s*\\((test|(all|any)\\s*\\((.*[(,]\\s*)?test\\b)")
    (#not-match? @test_code "not\\s*\\(\\s*test"))
  ((macro_definition) @test_code (#match? @test_code "#\\[\\s*(\\w+::)*test\\b"))
  ((attribute_item) @row (#match? @row "^#\\[\\s*(case|test_case)\\b"))
  (function_item body: (_) @body)
  ([(expression_statement (macro_invocation macro: (_) @_macro)) @assertion (block (macro_invocation macro: (_) @_macro) @assertion)]
    (#match? @_macro "^(\\w+::)*assert"))
  ((expression_statement (call_expression function: (identifier) @_call)) @assertion (#match? @_call "^(assert|check|verify)"))
  (token_tree "return" @escape)
  (token_tree) @tokens
  [(call_expression) (macro_invocation)] @call
  (unsafe_block) @unsafe
  ((macro_invocation macro: (_) @_macro) @debugger (#match? @_macro "^dbg$"))

  (for_expression value: [(array_expression) @table (reference_expression (array_expression) @table)])
  (for_expression value: (_) @iterated)
  (let_declaration pattern: (identifier) @name value: [(array_expression) @table
    (reference_expression (array_expression) @table) (macro_invocation (token_tree) @table)])
  (_ name: (identifier) @name value: [(array_expression) @table (reference_expression (array_expression) @table)])

  (inner_attribute_item) @hook
  (macro_definition name: (_) @binds) @statement

  [(block) (declaration_list) (match_block) (field_declaration_list) (enum_variant_list)] @list
  [(array_expression) (field_initializer_list) (arguments)] @entries
  [(field_declaration name: (_) @binds) (enum_variant name: (_) @binds)] @statement
  (function_item parameters: (_) @parameters body: (_) @function_body)
  [(if_expression condition: (_) @condition) (while_expression condition: (_) @condition) (match_arm pattern: (_) @condition)]
  ((call_expression function: (_) @_call) @guard (#match? @_call "^Err$"))
  ((return_expression) @guard (#match? @guard "^return (None|false)$"))
  ((macro_invocation macro: (_) @_macro) @guard (#match? @_macro "^(\\w+::)*(panic|bail|ensure|(debug_)?assert\\w*)$"))
  ((try_expression) @guard (#match? @guard "^[\\w.:]*(?i:check|validate|verify|ensure|assert|require_?\\w|authori[sz]e|authenticate|must_?\\w)"))
  ((macro_invocation macro: (_) @_macro) @output (#match? @_macro "^(e?print(ln)?|(log::|tracing::)?(trace|debug|info|warn|error))$"))
  ((call_expression function: (_) @_call) @catch_all (#match? @_call "\\bcatch_unwind$"))
