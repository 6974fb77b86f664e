files: ["*.kt"]
gutted: "= TODO()"
nothing: Unit
query: |
  (function_declaration name: (_) @name) @function
  (source_file (function_declaration name: (_) @binds) @function)
  [(class_declaration name: (_) @name @binds) (object_declaration name: (_) @name @binds) (type_alias type: (_) @name @binds)] @type
  (class_body) @members
  (source_file (property_declaration (variable_declaration . (identifier) @name)) @constant)
  (property_declaration (variable_declaration . (identifier) @binds)) @statement
  ([(function_declaration (modifiers) @_marks) (class_declaration (modifiers) @_marks) (property_declaration (modifiers) @_marks)]
    @private (#match? @_marks "\\b(private|internal)\\b"))
  ; One with the name of an import takes its place.
  (function_declaration name: (_) @binds (#match? @binds "^(assert|verify|fail|should|expect)")) @function
  (package_header) @doc
  (parenthesized_expression) @wrapper
  (string_literal) @string
  (import (qualified_identifier) @module) @import
  (import [(qualified_identifier (identifier) @binds .) (identifier) @binds] .) @import

  (function_declaration (modifiers) @_marks
    (#match? @_marks "@(\\w+\\.)*(Test|ParameterizedTest|RepeatedTest|TestFactory)\\b")) @test
  (function_declaration (modifiers) @_marks
    (function_body [(block) @body (call_expression (annotated_lambda (lambda_literal) @body))])
    (#match? @_marks "@(\\w+\\.)*(Test|ParameterizedTest|RepeatedTest|TestFactory)\\b"))
  ((call_expression) @assertion (#match? @assertion "^(\\w+\\.)?(assert|verify|check|expect)\\w*\\s*[(<{]"))
  ((infix_expression (_) . (identifier) @_verb . (_)) @assertion (#match? @_verb "^should"))
  [(assignment) (return_expression)] @escape
  ((unary_expression) @escape (#match? @escape "\\+\\+|--"))
  ((navigation_expression (identifier) @_call .) @escape (#match? @_call "^(next|pop|poll|remove\\w*|clear|read\\w*)$"))
  (call_expression) @call
  (annotation (constructor_invocation (user_type) @_name (value_arguments (value_argument (collection_literal) @table)))
    (#match? @_name "Source$"))

  ((function_declaration (modifiers) @_marks) @hook (#match? @_marks "@(Before|After)|\\boverride\\b"))
  ((property_declaration (modifiers) @_marks) @hook (#match? @_marks "@"))
  [(anonymous_initializer) (secondary_constructor) (companion_object)] @hook

  [(block) (class_body) (enum_class_body) (lambda_literal) (when_expression)] @list
  (value_arguments) @entries
  (function_value_parameters) @parameters
  (function_body) @function_body
  [(if_expression condition: (_) @condition) (when_entry condition: (_) @condition)]
  [(throw_expression) (annotation)] @guard
  ((call_expression) @guard (#match? @guard "^(require\\(|error\\(|(?i:check|validate|verify|ensure|assert|require_?\\w|authori[sz]e|authenticate|must_?\\w))"))
  ((call_expression) @output (#match? @output "^(print(ln)?\\(|(?i:log(ger)?)\\.(debug|info|warn|error))"))
  ((catch_block) @catch_all (#match? @catch_all "^catch\\s*\\(\\w+: (Exception|Throwable)\\)") (#not-match? @catch_all "\\bthrow\\b"))
