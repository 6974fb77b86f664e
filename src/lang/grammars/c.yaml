files: ["*.c"]
# A test framework's macro before a block, such as TEST_CASE("x") { ... }, reads as a call without one.
may_lack: [";"]
gutted: "{ __builtin_trap(); {body} }"
nothing: (void)0
query: |
  (function_definition declarator: [(function_declarator declarator: (_) @name)
    (pointer_declarator declarator: (function_declarator declarator: (_) @name))]) @function
  [(struct_specifier name: (_) @name body: (_) @members) (enum_specifier name: (_) @name body: (_))] @type
  ((function_definition) @private (#match? @private "^static\\b"))
  (string_literal) @string

  (preproc_include path: (_) @module) @import

  (function_definition declarator: (function_declarator declarator: (_) @_macro
    parameters: (parameter_list (parameter_declaration) @name .)) (#match? @_macro "^(TYPED_)?TEST(_[FP]|_CASE)?$")) @test
  (function_definition declarator: (function_declarator declarator: (_) @_name) (#match? @_name "^test")) @test
  (expression_statement (call_expression function: (_) @_macro arguments: (argument_list . (_) @name))
    (#match? @_macro "^(TEST_CASE|SCENARIO)$")) @test @prefix
  (expression_statement (call_expression function: (_) @_macro arguments: (argument_list . (_) @name))
    (#match? @_macro "^(SECTION|SUBCASE|GIVEN|WHEN|THEN)$")) @subtest @prefix
  (function_definition body: (_) @body)
  (translation_unit (compound_statement) @body)
  ((expression_statement) @assertion (#match? @assertion "^(assert|check|verify|(TEST_)?ASSERT|EXPECT|REQUIRE|CHECK)"))
  ((expression_statement (call_expression function: (_) @_run)) @subtest (#match? @_run "^(RUN_TEST|test_?\\w*)$"))
  (assignment_expression) @escape
  (call_expression) @call

  (init_declarator declarator: [(array_declarator declarator: (_) @name)
    (pointer_declarator declarator: (array_declarator declarator: (_) @name))] value: (initializer_list) @table)
  (sizeof_expression) @iterated

  [(preproc_def) (preproc_function_def) (preproc_call)] @hook

  [(compound_statement) (field_declaration_list) (enumerator_list) (declaration_list) (case_statement) (preproc_if) (preproc_ifdef)
   (preproc_else)] @list
  [(initializer_list) (argument_list)] @entries
  [(enumerator name: (_) @binds) (preproc_def name: (_) @binds) (preproc_function_def name: (_) @binds)
   (init_declarator declarator: (identifier) @binds) (field_declaration declarator: (field_identifier) @binds)] @statement
  (parameter_list) @parameters
  (function_definition body: (_) @function_body)
  [(if_statement condition: (_) @condition) (while_statement condition: (_) @condition) (conditional_expression condition: (_) @condition)
   (case_statement value: (_) @condition)]
  ((return_statement) @guard (#match? @guard "^return (-\\w+|false|NULL|nullptr);"))
  (goto_statement) @guard
  ((expression_statement (call_expression function: (_) @_call)) @guard (#match? @_call "^(abort$|(?i:check|validate|verify|ensure|assert|require_?\\w|authori[sz]e|authenticate|must_?\\w))"))
  ((call_expression) @output (#match? @output "^(std::)?(printf\\(|puts\\(|fprintf\\(std(out|err))"))
