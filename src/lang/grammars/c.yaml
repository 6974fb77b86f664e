files: ["*.c"]
# A test framework's macro before a block, such as TEST_CASE("x") { ... }, reads as a call without one.
may_lack: [";"]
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
