files: ["*.cc", "*.[ch]pp", "*.cxx", "*.h", "*.hh"]
extends: c
query: |
  (function_definition declarator: (reference_declarator (function_declarator declarator: (_) @name))) @function
  (class_specifier name: (_) @name body: (_) @members) @type
  (namespace_definition body: (_) @members)
  (raw_string_literal) @string
  (for_range_loop right: (initializer_list) @table)
  (for_range_loop right: (_) @iterated)
  (init_declarator declarator: (identifier) @name value: (initializer_list) @table)

  (throw_statement) @guard
  (expression_statement (binary_expression) @output (#match? @output "^(std::)?c(out|err)\\b"))
  ((catch_clause) @catch_all (#match? @catch_all "^catch\\s*\\(\\.\\.\\.\\)") (#not-match? @catch_all "\\bthrow\\b"))
