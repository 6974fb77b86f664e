files: ["*.js", "*.[cm]js", "*.jsx"]
gutted: "{}"
nothing: void 0
query: |
  [(function_declaration name: (_) @name @binds) (generator_function_declaration name: (_) @name @binds)] @function
  (class_body (method_definition name: (_) @name) @function)
  (class_declaration name: (_) @name @binds body: (_) @members) @type
  (program [(lexical_declaration . (variable_declarator name: (identifier) @name)) @constant
    (export_statement (lexical_declaration . (variable_declarator name: (identifier) @name)) @constant)])
  (program (expression_statement (assignment_expression left: (member_expression property: (_) @name)
    right: [(function_expression) (arrow_function)])) @function)
  (program [(function_declaration) (class_declaration) (lexical_declaration)] @private)
  ((method_definition) @private (#match? @private "^(private\\b|#)"))
  (export_statement "export" @prefix)
  (export_statement "default" @prefix)
  (export_clause) @members
  (assignment_expression left: (_) @_left right: (object) @members (#match? @_left "^module\\.exports$"))
  (decorator) @prefix
  [(export_statement) (parenthesized_expression)] @wrapper
  (program . (expression_statement (string)) @doc)
  (hash_bang_line) @doc
  (string) @string

  (import_statement source: (_) @module) @import
  (import_statement (import_clause [(identifier) @binds (namespace_import (identifier) @binds)
    (named_imports (import_specifier (identifier) @binds .))])) @import
  ([(lexical_declaration . (variable_declarator value: (call_expression function: (_) @_call arguments: (arguments (string) @module))) .)
    (variable_declaration . (variable_declarator value: (call_expression function: (_) @_call arguments: (arguments (string) @module))) .)]
    @import (#match? @_call "^require$"))
  [(lexical_declaration (variable_declarator name: [(identifier) @binds (object_pattern (shorthand_property_identifier_pattern) @binds)]))
   (variable_declaration (variable_declarator name: [(identifier) @binds (object_pattern (shorthand_property_identifier_pattern) @binds)]))] @statement
  (import_specifier name: (_) @imported)
  (variable_declarator name: (object_pattern (shorthand_property_identifier_pattern) @imported)
    value: (call_expression function: (_) @_call) (#match? @_call "^require$"))
  (pair key: (_) @binds) @statement
  (debugger_statement) @debugger
  ([(call_expression) (new_expression)] @unsafe (#match? @unsafe "^(eval|(new )?Function)\\("))
  ((call_expression function: (_) @_call) @unsafe (#match? @_call "(^|\\.)execSync$"))
  ((pair) @unsafe (#match? @unsafe "^rejectUnauthorized:\\s*false$"))

  (expression_statement [(call_expression function: (_) @_call arguments: (arguments . (_) @name))
    (await_expression (call_expression function: (_) @_call arguments: (arguments . (_) @name)))]
    (#match? @_call "^(\\w+\\.test|[xf]?it|x?test|specify)\\b(\\.(only|skip|todo|each|for|concurrent|serial|failing|fails|skipIf|runIf)\\b|$)|^require\\(.node:test.\\)$")
    (#not-match? @name "^[\\w.]+$|^\\w+\\(")) @test
  (expression_statement (call_expression function: (_) @_call arguments: (arguments . (_) @name))
    (#match? @_call "^(test\\.)?[xf]?(describe|context|suite)\\b")) @group
  (call_expression function: (_) @_call arguments: (arguments (_ body: (statement_block) @body))
    (#match? @_call "^(\\w+\\.test|[xf]?it|x?test|specify)\\b(\\.(only|skip|todo|each|for|concurrent|serial|failing|fails|skipIf|runIf)\\b|$)|^require\\(.node:test.\\)$"))
  (call_expression function: (_) @_call arguments: (arguments (_ body: (statement_block) @members))
    (#match? @_call "^(test\\.)?[xf]?(describe|context|suite)\\b"))
  ((expression_statement [(call_expression) (await_expression) (member_expression)]) @assertion
    (#match? @assertion "^(await\\s+)?(assert\\b|(expect|assert|check|verify)\\w*\\(|expect\\.(hasA|a)ssertions\\(|t\\.\\w+[.(])|^[^\\n]*\\.should\\b")
    (#not-match? @assertion "^(await\\s+)?t\\.(skip|todo|end|mock|test)\\b"))
  (assignment_expression) @escape
  ((call_expression function: (_) @_call) @escape (#match? @_call "\\.(next|pop|shift|splice|clear|mock\\w+)$"))
  [(call_expression) (new_expression)] @call
  ((if_statement condition: (_) @_if) @test_code (#match? @_if "^\\(\\s*import\\.meta\\.vitest\\s*\\)$"))
  (if_statement condition: (_) @_if consequence: (_) @members (#match? @_if "^\\(\\s*import\\.meta\\.vitest\\s*\\)$"))

  (call_expression function: (_) @_call arguments: (arguments (array) @table) (#match? @_call "\\.(each|for)$"))
  (call_expression function: (_) @_call arguments: (_) @iterated (#match? @_call "\\.(each|for)$"))
  (member_expression object: (array) @table property: (_) @_each (#match? @_each "^forEach$"))
  (member_expression object: (_) @iterated property: (_) @_each (#match? @_each "^forEach$"))
  (for_in_statement right: (array) @table)
  (for_in_statement right: (_) @iterated)
  (variable_declarator name: (identifier) @name value: [(array) (object)] @table)

  ((expression_statement (call_expression function: (_) @_call)) @hook (#match? @_call "\\.only$|^f(it|describe)$"))

  [(statement_block) (class_body) (switch_body) (switch_case) (switch_default)] @list
  [(object) (array) (arguments)] @entries
  [(lexical_declaration (variable_declarator value: [(arrow_function) (function_expression)]))
   (variable_declaration (variable_declarator value: [(arrow_function) (function_expression)]))
   (expression_statement (assignment_expression right: [(arrow_function) (function_expression)]))
   (pair value: [(arrow_function) (function_expression)]) (method_definition)] @callable
  (formal_parameters) @parameters
  (arrow_function parameter: (_) @parameters)
  [(function_declaration body: (_) @function_body) (generator_function_declaration body: (_) @function_body)
   (function_expression body: (_) @function_body) (arrow_function body: (_) @function_body) (method_definition body: (_) @function_body)]
  [(if_statement condition: (_) @condition) (while_statement condition: (_) @condition) (ternary_expression condition: (_) @condition)
   (switch_case value: (_) @condition)]
  (throw_statement) @guard
  ((expression_statement [(call_expression function: (_) @_call) (await_expression (call_expression function: (_) @_call))]) @guard
    (#match? @_call "(^|\\.)_?(invariant$|(?i:check|validate|verify|ensure|assert|require_?\\w|authori[sz]e|authenticate|must_?\\w))"))
  ((return_statement) @guard (#match? @guard "^return (false\\b|[^\\n]*(Error\\(|reject\\(|\\b40[13]\\b))"))
  ((call_expression function: (_) @_call) @output (#match? @_call "^(debug|console\\.\\w+|process\\.std(out|err)\\.write|(this\\.)?log(ger)?\\.(debug|info|warn|error))$"))
  ((catch_clause) @catch_all (#not-match? @catch_all "\\b(throw|reject|instanceof)\\b|\\(\\s*(e|err|error)\\s*\\)\\s*[^\\s{]"))
