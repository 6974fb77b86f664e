files: ["*.kt"]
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
