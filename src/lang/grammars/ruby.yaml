files: ["*.rb", "*.rake"]
gutted: nil
nothing: nil
query: |
  [(method name: (_) @name @binds) (singleton_method name: (_) @name)] @function
  [(class name: (_) @name) (module name: (_) @name)] @type
  [(class body: (_) @members) (module body: (_) @members)]
  (assignment left: (constant) @name @binds) @constant
  (assignment left: (identifier) @binds) @statement
  (parenthesized_statements) @wrapper
  (string) @string
  ((call method: (_) @_call arguments: (argument_list . (string) @module)) @import (#match? @_call "^require(_relative)?$"))

  (method name: (_) @_name body: (_)? @body (#match? @_name "^test_")) @test
  (call !receiver method: (_) @_call arguments: (argument_list . (_) @name)? block: (_ body: (_)? @body)
    (#match? @_call "^([xf]?it|specify|scenario|example|test)$")) @test
  (call method: (_) @_call arguments: (argument_list . (_) @name) block: (_ body: (_) @members)
    (#match? @_call "^([xf]?describe|[xf]?context|feature|shared_examples(_for)?)$")) @group
  (call !receiver method: (_) @_call arguments: (argument_list . (_) @name)
    (#match? @_call "^(it_behaves_like|include_examples)$")) @subtest
  ((call) @assertion (#match? @assertion "^((assert|refute|verify|check)\\w*[ (]|expect\\s*[({]|is_expected\\.|_\\()"))
  [(return) (next) (assignment) (operator_assignment)] @escape
  (call) @call
  ((call) @unsafe (#match? @unsafe "^(eval|Marshal\\.load|YAML\\.unsafe_load)[ (]"))
  ((scope_resolution) @unsafe (#match? @unsafe "::VERIFY_NONE$"))
  ((call) @debugger (#match? @debugger "^binding\\.(pry|irb|break|b)$"))
  (body_statement (identifier) @debugger (#match? @debugger "^(byebug|debugger)$"))

  (call receiver: [(array) (hash)] @table method: (_) @_each (#match? @_each "^each"))
  (call receiver: (_) @iterated method: (_) @_each (#match? @_each "^each"))
  (assignment left: (_) @name right: [(array) (hash)] @table)

  ; These act on the other tests of their group, as does any other call between them.
  ((method name: (_) @_name) @hook (#match? @_name "^((before_|after_)?(setup|teardown)|run|assert\\w*|refute\\w*)$"))
  ((call method: (_) @_call) @hook (#match? @_call "^f(it|describe|context)$"))

  [(body_statement) (block_body) (then) (else) (do) (begin) (case)] @list
  [(hash) (array) (argument_list)] @entries
  (method_parameters) @parameters
  [(method body: (_) @function_body) (singleton_method body: (_) @function_body)]
  [(if condition: (_) @condition) (elsif condition: (_) @condition) (unless condition: (_) @condition) (conditional condition: (_) @condition)
   (if_modifier condition: (_) @condition) (unless_modifier condition: (_) @condition) (when pattern: (_) @condition)]
  ((call method: (_) @_call) @guard (#match? @_call "^(raise$|fail$|before_action$|(?i:check|validate|verify|ensure|assert|require_?\\w|authori[sz]e|authenticate|must_?\\w))"))
  ((call) @output (#match? @output "^(puts|pp?|print|warn|(\\$std(out|err)|STD(OUT|ERR))\\.puts|(\\w+\\.)?logger\\.\\w+)[ (]"))
  ((rescue) @catch_all (#match? @catch_all "^rescue( (StandardError|Exception))?( => \\w+)?\\s*\\n") (#not-match? @catch_all "\\braise\\b"))
  (rescue_modifier) @catch_all
