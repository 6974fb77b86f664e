files: ["*.go"]
# The body stays, as Go refuses an import that nothing uses. The function gives its zero values.
gutted: "{ defer func() { _ = recover() }(); if false {body}; panic(0) }"
query: |
  (function_declaration name: (_) @name) @function
  (method_declaration name: (_) @name) @function
  (type_declaration . [(type_spec name: (_) @name) (type_alias name: (_) @name)]) @type
  (source_file [(const_declaration . (const_spec . name: (_) @name)) (var_declaration . (var_spec . name: (_) @name))] @constant)
  ([(function_declaration name: (_) @_name) (method_declaration name: (_) @_name) (type_declaration . (_ name: (_) @_name))
    (const_declaration . (_ . name: (_) @_name)) (var_declaration . (_ . name: (_) @_name))] @private (#match? @_name "^[a-z_]"))
  (package_clause) @doc
  (literal_element) @wrapper
  (field_declaration_list) @members
  (source_file (var_declaration (var_spec_list) @members))
  [(interpreted_string_literal) (raw_string_literal)] @string

  (import_declaration [(import_spec name: (_) @binds path: (_) @module) (import_spec !name path: (_) @binds @module)
    (import_spec_list [(import_spec name: (_) @binds path: (_) @module) (import_spec !name path: (_) @binds @module)])]) @import
  (short_var_declaration left: (expression_list (identifier) @binds)) @statement

  (function_declaration name: (_) @_name body: (block (statement_list)? @body) (#match? @_name "^(Test|Example|Fuzz)")
    (#not-match? @_name "^TestMain$")) @test
  (method_declaration name: (_) @_name body: (block (statement_list)? @body) (#match? @_name "^Test")) @test
  (expression_statement (call_expression function: (selector_expression field: (_) @_run)
    arguments: (argument_list . (_) @name . (func_literal body: (block (statement_list)? @body)))) (#match? @_run "^Run$")) @subtest
  ((expression_statement (call_expression function: (_) @_call)) @assertion
    (#match? @_call "^(t|b|f|tb|s|suite)\\.(Error|Fatal|Fail)\\w*$|^(assert|require|check|verify|expect)"))
  (if_statement consequence: (block (statement_list . (expression_statement (call_expression function: (_) @_call)) .))
    !alternative (#match? @_call "^(t|b|f|tb|s|suite)\\.(Error|Fatal|Fail)\\w*$")) @assertion
  [(assignment_statement) (return_statement)] @escape
  (call_expression) @call
  ((keyed_element) @unsafe (#match? @unsafe "^InsecureSkipVerify:\\s*true$"))
  ((call_expression function: (_) @_call) @debugger (#match? @_call "^runtime\\.Breakpoint$"))
  ; An example's expected output, and build constraints, are comments.
  (function_declaration name: (_) @_name body: (block (comment) @code) (#match? @_name "^Example"))
  (function_declaration name: (_) @_name body: (block (statement_list (comment) @code)) (#match? @_name "^Example"))
  ((comment) @code @hook (#match? @code "^//(go:build| \\+build) "))

  (range_clause right: (composite_literal body: (_) @table))
  (range_clause right: (_) @iterated)
  (short_var_declaration left: (expression_list . (identifier) @name) right: (expression_list
    (composite_literal type: [(slice_type) (array_type) (implicit_length_array_type) (map_type)] body: (_) @table)))
  (var_spec name: (_) @name value: (expression_list
    (composite_literal type: [(slice_type) (array_type) (implicit_length_array_type) (map_type)] body: (_) @table)))

  ((expression_statement) @remark (#match? @remark "^(t|b|tb)\\.Helper\\(\\)$"))
  ((function_declaration name: (_) @_name) @package_hook (#match? @_name "^TestMain$"))
  ((function_declaration name: (_) @_name) @hook (#match? @_name "^init$"))

  [(statement_list) (field_declaration_list) (import_spec_list) (var_spec_list) (interface_type)] @list
  [(expression_switch_statement) (type_switch_statement) (select_statement) (const_declaration)] @list
  [(literal_value) (argument_list)] @entries
  [(import_spec name: (_) @binds path: (_) @module) (import_spec !name path: (_) @binds @module)] @import
  [(const_spec name: (_) @binds) (var_spec name: (_) @binds) (field_declaration name: (_) @binds)] @statement
  [(function_declaration parameters: (_) @parameters body: (_) @function_body)
   (method_declaration parameters: (_) @parameters body: (_) @function_body) (func_literal parameters: (_) @parameters body: (_) @function_body)]
  [(if_statement condition: (_) @condition) (expression_case value: (_) @condition)]
  ((return_statement) @guard (#match? @guard "\\b(err|[eE]rr[A-Z]\\w*|errors\\.New|\\w*Errorf?)\\b|^return false$"))
  ((expression_statement (call_expression function: (_) @_call)) @guard (#match? @_call "(^|\\.)(panic$|Fatal|Error$|(?i:check|validate|verify|ensure|assert|require_?\\w|authori[sz]e|authenticate|must_?\\w))"))
  ((call_expression) @output (#match? @output "^(print(ln)?\\(|(fmt|log)\\.Print|slog\\.|spew\\.Dump|fmt\\.Fprint\\w*\\(os\\.Std)"))
  ((call_expression) @catch_all (#match? @catch_all "^recover\\(\\)$"))
  ((comment) @code (#match? @code "^//go:\\w"))
