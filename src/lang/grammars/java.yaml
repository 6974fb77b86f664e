files: ["*.java"]
gutted: "{ throw new Error(); }"
query: |
  [(method_declaration name: (_) @name) (constructor_declaration name: (_) @name)] @function
  [(class_declaration name: (_) @name @binds body: (_) @members) (interface_declaration name: (_) @name @binds body: (_) @members)
   (record_declaration name: (_) @name @binds body: (_) @members) (enum_declaration name: (_) @name @binds)] @type
  (field_declaration declarator: (variable_declarator name: (_) @name @binds)) @constant
  (local_variable_declaration declarator: (variable_declarator name: (_) @binds)) @statement
  ([(method_declaration (modifiers) @_marks) (field_declaration (modifiers) @_marks)] @private (#match? @_marks "\\bprivate\\b"))
  ; One with the name of a static import takes its place.
  (method_declaration name: (_) @binds (#match? @binds "^(assert|verify|fail)")) @function
  (package_declaration) @doc
  (parenthesized_expression) @wrapper
  (string_literal) @string
  (import_declaration (scoped_identifier scope: (_) @module name: (_) @binds) .) @import
  (import_declaration (scoped_identifier) @module (asterisk)) @import

  (method_declaration (modifiers) @_marks body: (_) @body
    (#match? @_marks "@(\\w+\\.)*(Test|ParameterizedTest|RepeatedTest|TestFactory)\\b")) @test
  (method_declaration name: (_) @_name body: (_) @body (#match? @_name "^test")) @test
  (assert_statement) @assertion
  ((expression_statement) @assertion (#match? @assertion "^(\\w+\\.)?(assert|verify|check)\\w*\\("))
  [(assignment_expression) (update_expression)] @escape
  ((method_invocation name: (_) @_call) @escape (#match? @_call "^(next|pop|poll|remove\\w*|clear|read\\w*)$"))
  [(method_invocation) (object_creation_expression)] @call
  (annotation name: (_) @_name arguments: (annotation_argument_list [(element_value_array_initializer) @table
    (element_value_pair value: (element_value_array_initializer) @table)]) (#match? @_name "Source$"))

  ((method_declaration (modifiers) @_marks) @hook (#match? @_marks "@(Before|After|Override)"))
  ((field_declaration (modifiers) @_marks) @hook (#match? @_marks "@"))
  [(static_initializer) (constructor_declaration)] @hook
  (class_body (block) @hook)

  [(block) (class_body) (interface_body) (constructor_body) (enum_body) (enum_body_declarations) (switch_block)
   (switch_block_statement_group)] @list
  [(array_initializer) (argument_list)] @entries
  [(method_declaration parameters: (_) @parameters body: (_) @function_body)
   (constructor_declaration parameters: (_) @parameters body: (_) @function_body)]
  [(if_statement condition: (_) @condition) (while_statement condition: (_) @condition) (ternary_expression condition: (_) @condition)
   (switch_label) @condition]
  [(throw_statement) (assert_statement) (annotation) (marker_annotation)] @guard
  ((expression_statement (method_invocation name: (_) @_call)) @guard (#match? @_call "^(?i:check|validate|verify|ensure|assert|require_?\\w|authori[sz]e|authenticate|must_?\\w)"))
  ((return_statement) @guard (#match? @guard "^return false;"))
  ((method_invocation) @output (#match? @output "^(System\\.(out|err)\\.|\\w+\\.printStackTrace\\(|(?i:log(ger)?)\\.(debug|info|warn|error))"))
  ((catch_clause) @catch_all (#match? @catch_all "^catch\\s*\\((final )?((Runtime)?Exception|Throwable) ") (#not-match? @catch_all "\\bthrow\\b"))
