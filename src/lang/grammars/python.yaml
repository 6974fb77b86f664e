# CONTRIBUTING.md explains the captures.
files: ["*.py", "*.pyi"]
gutted: return None
nothing: None
query: |
  (function_definition name: (_) @name @binds) @function
  (class_definition name: (_) @name @binds body: (_) @members) @type
  (class_definition superclasses: (_) @bases)
  (module (expression_statement (assignment left: (identifier) @name)) @constant (#match? @name "^[A-Z][A-Z0-9_]*$"))
  ([(function_definition name: (_) @_name) (class_definition name: (_) @_name)] @private (#match? @_name "^_"))
  (function_definition body: (block . (expression_statement (string)) @doc))
  (class_definition body: (block . (expression_statement (string)) @doc))
  (module . (expression_statement (string)) @doc)
  ((expression_statement . (string) .) @remark (#not-match? @remark ">>>"))
  (decorator) @prefix
  [(decorated_definition) (parenthesized_expression)] @wrapper
  (string) @string
  (string_content) @prose

  (import_statement name: [(dotted_name . (_) @binds @module) (aliased_import name: (_) @module alias: (_) @binds)]) @import
  (import_from_statement module_name: (_) @module name: [(dotted_name) @binds (aliased_import alias: (_) @binds)]) @import
  (import_from_statement module_name: (_) @module (wildcard_import)) @import @hook
  (import_from_statement name: [(dotted_name) @imported (aliased_import name: (_) @imported)])
  (future_import_statement) @import
  (expression_statement (assignment left: (identifier) @binds)) @statement
  (expression_statement (assignment left: (_ (identifier) @binds) @_left) (#match? @_left ",")) @statement
  (pair key: (_) @binds) @statement

  (function_definition name: (_) @_name body: (_) @body (#match? @_name "^test")) @test
  ((with_statement (with_clause) @_with) @subtest (#match? @_with "^\\w+\\.(subTest|test)\\("))
  (assert_statement) @assertion
  ((expression_statement (call function: (_) @_call)) @assertion (#match? @_call "(^|\\.)_?(assert|check|verify)\\w*$"))
  ((with_statement (with_clause) @_with) @assertion (#match? @_with "^(\\w+\\.)?(raises|warns|assertRaises|assertWarns)"))
  [(named_expression) (return_statement)] @escape
  ((call) @escape (#match? @escape "^(list|tuple|set|sorted|sum|next)\\(\\w+\\)$|^(setattr|exec)\\(|\\.(pop\\w*|clear|read\\w*)\\([^()]*\\)$"))
  (call) @call
  ((call function: (_) @_call) @unsafe (#match? @_call "^(eval|exec|os\\.system|pickle\\.loads?|yaml\\.unsafe_load|ssl\\._create_unverified_context)$"))
  ((keyword_argument) @unsafe (#match? @unsafe "^(verify\\s*=\\s*False|shell\\s*=\\s*True)$"))
  ((call function: (_) @_call) @debugger (#match? @_call "^(breakpoint|(i?pdb|pudb|__import__\\(.*\\))\\.set_trace)$"))

  (decorator (call function: (_) @_call arguments: (argument_list
    [(list) @table (tuple) @table (keyword_argument value: [(list) (tuple)] @table)])) (#match? @_call "paramet|fixture$"))
  (decorator (call function: (_) @_call arguments: (_) @iterated) (#match? @_call "paramet|fixture$"))
  (for_statement right: [(list) (tuple)] @table)
  (for_statement right: (_) @iterated)
  (assignment left: (identifier) @name right: [(list) (tuple) (dictionary)] @table)

  ((decorator) @hook (#match? @hook "\\bautouse\\b|\\bhookimpl\\b|\\bname\\s*="))
  ((function_definition name: (_) @_name) @hook
    (#match? @_name "^(pytest_\\w+|load_tests|(?i:set_?up|tear_?down)(Class|Module|_class|_module|_method|_function)?|run|fail|assert(Equal|True|False|In|Is|Raises|Not\\w+|AlmostEqual))$"))
  ((expression_statement (assignment left: (_) @_left)) @hook
    (#match? @_left "^(pytestmark|pytest_plugins|collect_ignore\\w*|__test__|failureException)$"))

  (block) @list
  [(dictionary) (list) (set) (tuple) (argument_list)] @entries
  (function_definition parameters: (_) @parameters body: (_) @function_body)
  [(if_statement condition: (_) @condition) (elif_clause condition: (_) @condition) (while_statement condition: (_) @condition)
   (conditional_expression (_) . "if" . (_) @condition) (if_clause (_) @condition) (case_clause (case_pattern) @condition)]
  [(raise_statement) (assert_statement)] @guard
  ((expression_statement (call function: (_) @_call)) @guard (#match? @_call "(^|\\.)_?(abort$|(?i:check|validate|verify|ensure|assert|require_?\\w|authori[sz]e|authenticate|must_?\\w))"))
  (if_statement consequence: (block . (return_statement) @guard .) (#match? @guard "^return (False|.*(?i:forbidden|denied|error|\\b40[13]\\b))"))
  ((call function: (_) @_call) @output
    (#match? @_call "^(p?print|pprint\\.\\w+|sys\\.std(out|err)\\.write|traceback\\.print\\w+|(self\\.)?_?(?i:log(ger|ging)?)\\.(debug|info|warning|error|exception))$"))
  [(typed_parameter type: (_) @annotation) (typed_default_parameter type: (_) @annotation) (function_definition return_type: (_) @annotation)]
  ; A docstring with examples is no remark, as they may be run. Then the rules for tests guard it.
  (expression_statement . (string) .) @annotation
  ((except_clause) @catch_all (#match? @catch_all "^except(\\s+(Base)?Exception( as \\w+)?)?\\s*:") (#not-match? @catch_all "\\braise\\b"))
  ((with_item) @catch_all (#match? @catch_all "\\bsuppress\\((Base)?Exception\\)"))
