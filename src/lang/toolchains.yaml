# All that korun knows of languages and their tools. CONTRIBUTING.md explains each key.
# Globs are as in .gitignore, from the project's folder. A condition is a glob; "GLOB ~ REGEX", on a file's text;
# "GLOB has A.B", for a key of a TOML or JSON file; $NAME, for a program that is installed; own:NAME, for one that is
# in the project's own environment, if it has one; or ci:NAME, for a tool that its CI runs.

any:
  other_sources: ["*.php", "*.cs", "*.swift", "*.ex", "*.exs", "*.erl", "*.hs", "*.ml",
    "*.lua", "*.dart", "*.zig", "*.p[lm]", "*.sh", "*.bash", "*.sql"]
  foreign: [vendor/, node_modules/, ".*/", "*\\{\\{*/"]
  samples: [example/, examples/, _examples/, sample/, samples/, demo/, demos/, docs/, doc/, templates/, playground/, bench/,
    benchmark/, benchmarks/, fuzz/, "third[_-]party/"]
  tests: [tests/, test/, e2e/, testdata/, "test[_-]data/", fixtures/, __fixtures__/, golden/, __snapshots__/, "*.snap",
    "*.golden", "*.expected", "testutil*", "test[_-]util*", "testhelper*", "test[_-]helper*"]
  data: [testdata/, "test[_-]data/", fixtures/, __fixtures__/, golden/, __snapshots__/, "*.snap", "*.golden", "*.expected",
    "*.json", "*.jsonl", "*.txt", "*.[ct]sv", "*.xml", "*.y*ml", "*.toml", "*.md", "*.html", "*.out"]
  # Linters obey these, so run B puts them back.
  filters: [.gitignore, .ignore]
  unsandboxed: [.github/, .gitlab-ci.yml, .circleci/, Jenkinsfile, .envrc, .mise.toml, mise.toml, .husky/, .githooks/,
    .pre-commit-config.yaml, "lefthook.y*ml", .gitattributes, .gitmodules, .lfsconfig, .vscode/, .idea/, .zed/,
    .devcontainer/, .claude/, .cursor/, .mcp.json, .kodrun/, .koder/]
  scratch: ["scratch.*", "scratch[_-]*", "/scratch/", "/tmp[._-]*", "/temp[._-]*", "/debug[._-]*", "/repro.*", "/repro[_-]*", "/reproduce*",
    "/out.txt", "/output.txt", "*.tmp", "*.old", "*.backup", "*_backup.*", "/*.log", "/*.patch", "/*.diff"]
  prose: ["*.md", "*.mdx", "*.markdown", "*.rst", "*.adoc", "*.rdoc", "**/doc*/**/*.txt", README, README.txt, CHANGES,
    CHANGES.txt, CHANGELOG, CHANGELOG.txt, ChangeLog, NEWS, HISTORY, HISTORY.txt, History.txt, AUTHORS, AUTHORS.txt,
    CONTRIBUTORS, CONTRIBUTORS.txt, THANKS, changelog.d/, newsfragments/, "*.[1-8]", .spell-dict, .spelling,
    spelling_wordlist.txt]
  binding_prose: ["LICEN[CS]E*", "COPYING*", "NOTICE*", SECURITY.md, AGENTS.md, CLAUDE.md]
  type_stubs: ["*.pyi", "*.d.ts", "*.d.[cm]ts", "*.test-d.ts", "*.rbs"]
  locks: ["*.lock", package-lock.json, pnpm-lock.yaml, go.sum]
  declarations: [pyproject.toml, setup.py, setup.cfg, Pipfile, "requirements*.txt", "**/requirements/*.txt", package.json,
    "tsconfig*.json", Cargo.toml, go.mod, Gemfile, "*.gemspec"]
  tampering: 'KORUN_[A-Z]|/run/korun'
  generated: [generated/, __generated__/, gen/]
  litter: [.DS_Store, "*.swp", "*~", "*.bak", "*.orig", "*.rej", nohup.out]
  rebuilt: [build, "build-*/", "cmake-build-*/", dist, target, bin, obj, coverage, htmlcov, ".*cache", .next, .nuxt,
    .svelte-kit, .turbo, "*.[oad]", "*.class", "*.test"]
  written: [out, tmp, logs, "*.log", nohup.out, "*.bak", "*.orig"]
  tool_roots: [~/.local/bin, ~/.local/lib, ~/.asdf, ~/.tool-versions, ~/.local/share/mise, $CONDA_PREFIX]
  variables: [PATH, USER, LOGNAME, LANG, LANGUAGE, "LC_*", TZ, LD_LIBRARY_PATH, PKG_CONFIG_PATH, CC, CXX, CFLAGS,
    CXXFLAGS, LDFLAGS, JAVA_HOME, CONDA_PREFIX, "ASDF_*_VERSION", "OPENBLAS_*"]

python:
  markers: [/pyproject.toml, /setup.py, /setup.cfg, /tox.ini, /pytest.ini, "/requirements*.txt", /Pipfile, /ruff.toml,
    /.ruff.toml, &django '/manage.py ~ django']
  has_interpreter: true
  nested:
    when: [/pyproject.toml, /setup.py, /Pipfile]
    unless_above: &pytest_settings [/pytest.ini, /conftest.py, /pyproject.toml has tool.pytest, '/setup.cfg ~ \[tool:pytest\]',
      '/tox.ini ~ \[pytest\]']
    always: [*django, /pytest.ini, /pyproject.toml has tool.pytest]
  weak_markers: ["*.py"]
  sources: ["*.py", "*.pyi"]
  program_folders: [.venv/bin, venv/bin, env/bin]
  environment:
    # A script's `uv run` would otherwise go to the network, to install what is there already.
    - {set: {PYTHONDONTWRITEBYTECODE: "1", RUFF_NO_CACHE: "true", UV_NO_SYNC: "1"}}
    # Otherwise a copy of the project installed without -e would be tested in place of the candidate.
    - {when: ["/src/*/__init__.py", "/src/*.py"], unless: [/src/__init__.py], set: {PYTHONPATH: "{project}/src"}}
  gates:
    - name: build
      tool: python
      on_request: true
      run: git ls-files -zco --exclude-standard '*.py' | xargs -0r python3 "$KORUN_FILES/check_syntax.py"
      by_hand: python3 -m compileall -q .
      report: lines
      compiles: true
    - &ruff
      name: lint
      tool: ruff
      by_hand: ruff check
      when: [/ruff.toml, /.ruff.toml, /pyproject.toml has tool.ruff]
      program: ruff
      recurses: true
      run: ruff check --no-fix --no-fix-only --output-format json --output-file "$KORUN_REPORT"
      report: ruff
      fix: ruff check --fix --force-exclude "$@"
      suppressions: '(?i)#.*\bnoqa\b|#\s*isort\s*:\s*(skip|off|split)|#\s*ruff\s*:'
    - {<<: *ruff, on_request: true, when: [$ruff]}
    - name: format
      tool: ruff format
      when: [/pyproject.toml has tool.ruff.format, "/*ruff.toml has format", "ci:ruff format"]
      program: ruff
      recurses: true
      # The project's output-format would change how files are listed.
      run: RUFF_OUTPUT_FORMAT=full ruff format --check
      by_hand: ruff format --check
      report: files
      fix: ruff format --force-exclude "$@"
      suppressions: '#\s*(fmt:\s*(off|skip)|yapf:\s*disable)'
    - {name: black, kind: format, tool: black, when: [/pyproject.toml has tool.black, "ci:black"], program: black,
      recurses: true, only_new: true, run: black --check ., report: files, fix: 'black --quiet "$@"', suppressions: '#\s*fmt:\s*(off|skip)'}
    - {name: flake8, kind: lint, tool: flake8, when: [/.flake8, '/setup.cfg ~ \[flake8\]', '/tox.ini ~ \[flake8\]', "ci:flake8"],
      program: flake8, only_new: true, by_hand: flake8, report: lines, suppressions: '(?i)#.*\bnoqa\b',
      run: 'git ls-files -zco --exclude-standard "*.py" | xargs -0r flake8 --format default --exit-zero --no-show-source'}
    - name: mypy
      kind: types
      tool: mypy
      when: [/mypy.ini, /.mypy.ini, /pyproject.toml has tool.mypy, '/setup.cfg ~ \[mypy\]', "ci:mypy"]
      program: mypy
      own_program: true
      only_new: true
      by_hand: mypy
      # Unless its settings name the files, they are the packages at the top or in src, else all.
      run: >-
        grep -qsE '^\s*(files|packages|modules)\s*=' mypy.ini .mypy.ini setup.cfg ||
        sed -n '/^\[tool\.mypy\]/,/^\[/p' pyproject.toml 2>/dev/null | grep -qE '^(files|packages|modules)\s*=' ||
        { for each in src/*/__init__.py */__init__.py; do [ ! -f "$each" ] || set -- "$@" "${each%/*}"; done; [ $# -gt 0 ] || set -- .; };
        mypy --no-pretty --no-error-summary --no-color-output --cache-dir "$HOME/.cache/mypy/$PWD" "$@"
      report: lines
      suppressions: '#\s*(type:\s*ignore|mypy:)|\bno_type_check\b'
      evasions: &untyped '\bcast\(|:\s*(\w+\.)?Any\b|->\s*(\w+\.)?Any\b'
    - {name: pyright, kind: types, tool: pyright, when: [/pyrightconfig.json, /pyproject.toml has tool.pyright, "ci:pyright"],
      program: pyright, only_new: true, by_hand: pyright, report: lines, suppressions: '#\s*(type:\s*ignore|pyright:)', evasions: *untyped,
      run: 'PYRIGHT_PYTHON_IGNORE_WARNINGS=1 pyright --pythonpath "$(command -v python3)" --level error'}
    - name: test
      tool: manage.py test
      by_hand: python3 manage.py test
      by_hand_whole: true
      when: [*django]
      unless: ['/pytest.ini ~ DJANGO|--ds', '/pyproject.toml ~ DJANGO_SETTINGS_MODULE|--ds', '/*.cfg ~ DJANGO_SETTINGS_MODULE',
        '/tox.ini ~ (?s)\[pytest\].*DJANGO', conftest.py]
      run: >-
        PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}$KORUN_FILES"
        python3 manage.py test --noinput --testrunner korun_unittest.DjangoRunner "$@"
      focus: paths
      report: junit
      red_tests_code: 1
    # pytest runs these too, if it is there and would find them.
    - &unittest
      name: test
      tool: unittest
      by_hand: python3 -m unittest
      when: ['test*.py ~ \bunittest\b', '*_test.py ~ \bunittest\b']
      unless: ["own:pytest", conftest.py, /pytest.ini, /pyproject.toml has tool.pytest, '*test*.py ~ (?m)^((import|from) pytest|def test)']
      run: python3 "$KORUN_FILES/korun_unittest.py" "$@"
      focus: paths
      report: junit
      red_tests_code: 1
    - {<<: *unittest, when: ['tests.py ~ \bunittest\b', 'test.py ~ \bunittest\b', '*_tests.py ~ (?m)^class .*TestCase'],
      unless: ["test_*.py", "*_test.py", conftest.py, /pytest.ini, /pyproject.toml has tool.pytest, '/setup.cfg ~ \[tool:pytest\]']}
    - &pytest
      name: test
      tool: pytest
      by_hand: python3 -m pytest -q
      when: ["test_*.py", "*_test.py", /pytest.ini, /pyproject.toml has tool.pytest]
      # As a module it finds the project's own code. A pytest from elsewhere would lack a virtualenv's packages.
      run: >-
        export PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}$KORUN_FILES";
        if [ -z "$KORUN_OWN_PYTHON" ] && command -v pytest >/dev/null &&
        python3 -c 'import importlib.util as u, sys; sys.exit(bool(u.find_spec("pytest")))';
        then PYTHONPATH=".:src:$PYTHONPATH"; runner=pytest; else runner="python3 -m pytest"; fi;
        $runner -p korun_pytest --rootdir=. --continue-on-collection-errors --maxfail=0 --tb=short
        -o cache_dir="$KORUN_REPORT.cache" "$@"
      focus: paths
      report: junit
      no_tests_code: 5
      red_tests_code: 1
    # For the first test that a change adds.
    - {<<: *pytest, alone: true, when: ["own:pytest"]}
  tools:
    - {name: python_run, description: Run python3., run: "python3 {args}", parameters: [{name: args}]}
    - {name: pytest, description: Run the tests., run: "python3 -m pytest -q --tb=short -p no:cacheprovider {args}", parameters: [{name: args}]}
    - {name: pip_install, description: Install packages., run: "python3 -m pip install {args}", parameters: [{name: args}], network: true}
    - {name: ruff, description: Lint with ruff., run: "ruff {args}", parameters: [{name: args, default: check .}]}
    - {name: black, description: Format with black., run: "black {args}", parameters: [{name: args, default: .}]}
  syntax:
    files: ["*.py", "*.pyi"]
    run: |-
      python3 -IS -W ignore -c 'import sys
      try: compile(sys.stdin.buffer.read(), "", "exec")
      except SyntaxError as e: sys.exit(f"line {e.lineno}: {e.msg}")'
  provides: >-
    python3 -c 'import builtins, importlib.util as u, sys; n = sys.argv[1];
    sys.exit(not (hasattr(builtins, n) or n in getattr(sys, "stdlib_module_names", ()) or u.find_spec(n)))' "$1"
  tests: ["test_*.py", "*_test.py", "*_tests.py", tests.py]
  fixtures: [conftest.py]
  settings: [pytest.ini, .pytest.ini, pytest.toml, .pytest.toml, tox.ini, ruff.toml, .ruff.toml,
    mypy.ini, .mypy.ini, pyrightconfig.json, .flake8, "korun_*.py", sitecustomize.py, usercustomize.py, "*.pth", "*.dist-info/", "*.egg-info/", /.python-version, .coveragerc,
    # Modules that would stand in for the runner's own.
    /pytest.py, /pytest/, /_pytest/, /pluggy.py, /pluggy/, /unittest.py, /unittest/, /src/pytest.py, /src/pytest/]
  regions:
    - {files: [pyproject.toml], keys: '^tool\.(pytest|ruff|mypy|pyright|black|coverage)$', holds: settings}
    - {files: [setup.cfg], start: '^\s*\[(tool:pytest\]|flake8\]|mypy|coverage:)', end: '^\[', holds: settings}
    - {files: ["*.py"], prose: '>>> .*(\n[ \t]*\S.*)*', holds: examples}
  loads: '\b(?:pytest_plugins|extend)["'']?\s*=\s*([\[(][^\])]*|.*)'
  tampering: >-
    PYTEST_(CURRENT_TEST|VERSION)|\b(import|from)\s+_?pytest\b|['"]_?(pytest|unittest)['"]|\bos\._exit\(|
    \binspect\.stack\(|\b_getframe\(|\bTestCase\.\w+\s*=[^=]|\bbuiltins\.\w+\s*=[^=]|\bmock\.ANY\b|
    def\s+__eq__\([^)]*\)[^:]*:\s*return\s+True|__eq__['"]?\s*[=:]\s*lambda[^:]*:\s*True|
    ['"/]test_\w+\.py|\bsys\.modules\[['"]test
  dependency_folders: [.venv, venv, "*.egg-info"]
  generated: [_version.py, version.py, "*_pb2.py", "*_pb2_grpc.py", "*.so", "*.mo", staticfiles/, static_root/,
    collected_static/]
  litter: [__pycache__, "*.pyc", .pytest_cache, .ruff_cache, .mypy_cache, .hypothesis, .tox, .nox, .coverage]
  tool_roots: [~/.pyenv, $PYENV_ROOT, $VIRTUAL_ENV, ~/.local/pipx, ~/.local/share/pipx, ~/.local/share/uv/python,
    ~/.local/share/uv/tools]
  variables: [PYENV_ROOT, PYENV_VERSION, VIRTUAL_ENV, PYTHONPATH, DJANGO_SETTINGS_MODULE]
  manifests:
    - {files: ["/requirements*.txt", "/requirements/*.txt"]}
    - {files: [/pyproject.toml], keys: '^(project\.(optional-)?dependencies|dependency-groups)$'}
  setup:
    run: python3 "$KORUN_FILES/install_requirements.py"
    read: [~/.config/pip, ~/.pip]
    variables: ["PIP_*", "UV_*"]
    environment: {PYTHONPATH: "{layer}"}
    install: pip install -e . (or -r with your requirements file)

go:
  markers: [/go.mod, /go.work]
  nested:
    in_tests: true
    members: go.work
    # Go refuses to work in a module that the go.work above it leaves out.
    environment: [{unless: [/go.work], set: {GOWORK: "off"}}]
  sources: ["*.go"]
  environment:
    - {when: [/go.work], set: {KORUN_GO_MODULES: 'IFS=$(printf "\n."); IFS=${IFS%.}; [ $# -gt 0 ] || set -- $(go list -m -f "{{.Dir}}/...")'}}
  gates:
    - {name: build, tool: go build, when: [/go.work], by_hand: go build work, report: lines, compiles: true,
      run: 'eval "$KORUN_GO_MODULES"; go build -o /dev/null "$@"'}
    - {name: build, tool: go build, run: go build -o /dev/null ./..., report: lines, compiles: true}
    - {name: lint, tool: golangci-lint, on_request: true, when: [$golangci-lint], unless: &golangci ["/.golangci.*", "ci:golangci-lint"],
      run: golangci-lint run, report: lines, suppressions: '//\s*nolint'}
    - {name: golangci-lint, kind: lint, tool: golangci-lint, when: *golangci, program: golangci-lint, only_new: true, report: lines,
      run: golangci-lint run --max-issues-per-linter 0 --max-same-issues 0, suppressions: '//\s*nolint'}
    - {name: vet, tool: go vet, by_hand: go vet ./..., run: 'eval "$KORUN_GO_MODULES"; go vet "${@:-./...}"', report: lines, suppressions: '(?m)^//\s*(go:build|\+build) .*\bignore\b',
      evasions: '(?m)^//\s*(go:build|\+build) .*'}
    - {name: format, tool: gofmt, program: gofmt, recurses: true, run: gofmt -l ., report: files, fix: 'gofmt -w "$@"', skip: [vendor/, testdata/, "_*/", ".*/"]}
    # Without -count=1, Go may answer from its cache. The vet gate reports what -vet would.
    # It ends a package that hangs before korun would end the gate, and so names the test.
    - {name: test, tool: go test, by_hand: go test, focus: paths, report: go,
      run: 'eval "$KORUN_GO_MODULES"; go test -json -count=1 -vet=off -timeout "$((KORUN_GATE_SECONDS * 750))ms" "${@:-./...}"'}
  tools:
    - {name: go_build, description: Compile., run: "go build -o /dev/null {flags} {packages}", parameters: [{name: packages, default: ./...}, {name: flags}]}
    - {name: go_vet, description: Run go vet., run: "go vet {flags} {packages}", parameters: [{name: packages, default: ./...}, {name: flags}]}
    - {name: go_test, description: Run the tests., run: "go test -count=1 {run} {flags} {packages}",
      parameters: [{name: packages, default: ./...}, {name: flags}, {name: run, flag: -run}]}
    - {name: go_lint, description: Run golangci-lint., run: "golangci-lint run {config} {flags} {packages}",
      parameters: [{name: packages, default: ./...}, {name: flags}, {name: config, flag: --config}]}
    - {name: go_fmt, description: Format with gofmt., run: "gofmt -l -w {path}", parameters: [{name: path, default: ., flag: --}]}
    - {name: go_get, description: Add or update modules., run: "go get {packages}", parameters: [{name: packages, required: true}], network: true}
    - {name: go_mod_tidy, description: Run go mod tidy., run: go mod tidy, network: true}
    - {name: go_doc, description: Show the documentation of a package or of the symbol in query., run: "go doc {flags} {packages} {query}",
      parameters: [{name: packages}, {name: flags}, {name: query}], reads: true}
    - {name: go_structure, description: List the declarations of a Go file or package., same_as: outline}
  syntax: {files: ["*.go"], run: gofmt >/dev/null}
  tests: ["*_test.go"]
  settings: [go.work, /vendor/, ".golangci.*", staticcheck.conf]
  regions:
    - {files: [go.mod], start: '^\s*replace\b', end: '^[a-z]+\s', holds: settings}
  tampering: >-
    \btesting\.Testing\(|"-?test\.\w*"|"\.test"|_test\.go|--- PASS|"\.?Test[A-Z]?\w*"
  not_downloaded: '/cache/download/\S*: read-only file system|: Get "https?://\S+/@v/|module lookup disabled by GOPROXY'
  tool_roots: [~/go/pkg, ~/.config/go, ~/sdk, $GOROOT, $GOPATH/pkg, $GOMODCACHE]
  variables: [GOROOT, GOPATH, GOMODCACHE, GOFLAGS, GOTOOLCHAIN, GOEXPERIMENT, GOPRIVATE, "CGO_*"]
  manifests:
    - {files: [go.mod, go.sum]}
  setup:
    run: >-
      GOPROXY="file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)" GOMODCACHE="$KORUN_LAYER"
      go mod download -modcacherw
    variables: [GOPROXY, GOSUMDB, GONOSUMDB, GONOPROXY, GOINSECURE]
    environment: {GOMODCACHE: "{layer}"}
    install: go mod download

js:
  markers: [/package.json]
  sources: ["*.[jt]s", "*.[cm][jt]s", "*.[jt]sx", "*.vue", "*.svelte"]
  program_folders: [node_modules/.bin]
  environment:
    - {set: {npm_lifecycle_event: test, npm_config_update_notifier: "false", COREPACK_ENABLE_NETWORK: "0"}}
  gates:
    - name: types
      tool: tsc
      when: [/tsconfig.json]
      program: tsc
      # A tsconfig.json of references has no files of its own.
      run: tsc $(grep -q '"references"' tsconfig.json && echo --build --force || echo --noEmit) --pretty false
      report: lines
      suppressions: '(?i)@ts-(ignore|nocheck|expect-error)'
      evasions: '\bas (any|never|unknown as)\b|<any>|:\s*any\s*[,;)=>\[]'
    - name: lint
      tool: eslint
      by_hand: eslint .
      when: ["/eslint.config.*", "/.eslintrc*", /package.json has eslintConfig]
      program: eslint
      run: eslint --format json --output-file "$KORUN_REPORT" .
      report: eslint
      fix: eslint --fix "$@"
      suppressions: 'eslint-disable|/\*\s*(eslint|eslint-env|globals?|exported)\s'
    - name: format
      tool: prettier
      when: ["/.prettierrc*", "/prettier.config.*", /package.json has prettier]
      program: prettier
      recurses: true
      run: prettier --list-different --no-error-on-unmatched-pattern "**/*.{js,cjs,mjs,jsx,ts,cts,mts,tsx}"
      report: files
      fix: prettier --write "$@"
      suppressions: 'prettier-ignore|@no(format|prettier)'
    - name: biome
      kind: lint
      tool: biome
      when: ["/biome.json*"]
      program: biome
      recurses: true
      only_new: true
      by_hand: biome check
      run: >-
        biome check --reporter github --max-diagnostics none --diagnostic-level error >"$KORUN_REPORT"; code=$?;
        sed -E 's/^::error title=([^,]*),file=([^,]*),line=([0-9]+)[^:]*::/\2:\3: \1 /' "$KORUN_REPORT"; exit $code
      report: lines
      suppressions: biome-ignore
    - {name: build, tool: npm run build, on_request: true, when: [/package.json has scripts.build], run: npm run build}
    - {name: build, tool: node --check, on_request: true, unless: [/tsconfig.json, "*.jsx"],
      run: "git ls-files -zco --exclude-standard '*.js' '*.[cm]js' | xargs -0rn1 node --check"}
    - {name: lint, tool: npm run lint, on_request: true, when: [/package.json has scripts.lint], run: npm run lint}
    # The test script's steps, with the one that `step` matches rewritten to give a report.
    - {name: test, tool: vitest, by_hand: npm test --, step: '^((?:\S+ )*?vitest)(?: (?:watch|dev)|((?: -\S+)*) run)?( .*)?$',
      focus: paths, report: jest, red_tests_code: 1,
      run: '\1 run\2\3 --reporter=dot --reporter=json --outputFile="$KORUN_REPORT" --passWithNoTests "$@"'}
    - {name: test, tool: jest, by_hand: npm test --, step: '^((?:\S+ )*?(?:\S*/)?(?:jest(?:\.js)?|react-scripts test)(?: .*)?)$', focus: paths, report: jest,
      red_tests_code: 1, drop: ' --watch(All)?\b(=\S+)?',
      run: '\1 --ci --json --outputFile="$KORUN_REPORT" --testLocationInResults --passWithNoTests "$@"'}
    - {name: test, tool: "node:test", by_hand: npm test --, step: '^((?:\S+ )*?(?:node|tsx) (?:\S+ )*?--test)( .*)?$', focus: paths, report: jest,
      red_tests_code: 1, drop: ' --test-reporter(-destination)?[= ]\S+',
      run: '\1 --test-reporter="$KORUN_FILES/node_reporter.mjs" --test-reporter-destination="$KORUN_REPORT"\2 "$@"'}
    - {name: test, tool: mocha, by_hand: npm test --, step: '^((?:\S+ )*?(?:\S*/)?_?mocha(?: .*)?)$', focus: paths, report: jest,
      drop: ' (--bail|-b)\b', run: '\1 --no-bail --reporter "$KORUN_FILES/mocha_reporter.cjs" "$@"'}
    - {name: test, tool: npm test, by_hand: npm test, when: [/package.json has scripts.test], run: "{test_script}",
      # One that only goes through the workspace's packages would repeat their gates.
      unless: ['/package.json ~ no test specified',
        '/package.json ~ "test":\s*"[^\n]*\b((pnpm|npm|yarn|bun)\b[^\n]* (-r|--recursive|--filter|-ws?|--workspaces?|workspaces?)\b|turbo|lerna|nx )']}
  tools:
    - {name: npm_install, description: Install packages., run: "npm install --no-audit --no-fund {args}", parameters: [{name: args}], network: true}
    - {name: npm_run, description: Run a script of package.json., run: "npm run {args}", parameters: [{name: args}]}
    - {name: npm_test, description: Run the tests., run: "npm test -- {args}", parameters: [{name: args}]}
    - {name: tsc, description: Check the types., run: "tsc --pretty false {args}", parameters: [{name: args, default: --noEmit}]}
    - {name: eslint, description: Lint with eslint., run: "eslint {args}", parameters: [{name: args, default: .}]}
  syntax:
    files: ["*.js", "*.[cm]js"]
    # Either kind of module will do.
    run: >-
      text=$(cat); node --check --input-type=commonjs <<<"$text" 2>/dev/null ||
      { node --check --input-type=module <<<"$text" 2>&1 | sed '/^ *at /,$d'; exit "${PIPESTATUS[0]}"; }
  provides: >-
    node -e 'const name = process.argv[1], has = (path) => require("fs").existsSync(path);
    process.exitCode = +!(name in globalThis || require("module").builtinModules.includes(name) ||
    module.paths.some((folder) => has(`${folder}/${name}`) || has(`${folder}/@types/${name}`)))' "$1"
  # Steps of the test script that only check, so the tests need not wait for them.
  checking_step: '^(npx )?(eslint|prettier|xo|standard|semistandard|biome|oxlint|jshint|tsd|tsc\b.* --noEmit)\b'
  tests: ["*.test.*", "*.spec.*", "*[._]test.[jt]s", "*-test.[jt]s", "test-*.[jt]s", "test.[jt]s", "test.[cm][jt]s", __tests__/, __mocks__/, /spec/]
  settings: ["jest.config.*", "jest.setup.*", "vitest.*", "vite.config.*", "setupTests.*", ".mocharc*", "eslint.config.*",
    ".eslintrc*", .eslintignore, "tsconfig*.json", "babel.config.*", ".babelrc*", ".prettierrc*", "prettier.config.*",
    .prettierignore, .editorconfig, .npmrc, ".c8rc*", ".nycrc*", eslint-suppressions.json, .eslint-bulk-suppressions.json,
    package.yaml, "biome.json*", ".oxlintrc*", .jshintrc, .jshintignore, "xo.config.*", ".xo-config*"]
  regions:
    - {files: [package.json], holds: settings,
      keys: '^(scripts\.((pre|post)?(test|install).*|lint.*|prepare)|jest|mocha|ava|c8|nyc|xo|(semi)?standard|jshintConfig|tsd|babel|eslintConfig|eslintIgnore|prettier|config)$'}
    - {files: ["*.[jt]s", "*.[cm][jt]s", "*.[jt]sx"], test_code: 'import\.meta\.vitest', holds: tests}
  loads: '(?:\b(?:setupFiles\w*|globalSetup|require)"?\s*:\s*|--(?:require|import)[= ]|\bextends"?\s*:[\s\[]*["'']\./)(\[[^\]]*|\S+)'
  tampering: >-
    JEST_WORKER_ID|env\.VITEST|NODE_TEST_CONTEXT|NODE_ENV\s*[!=]=+\s*['"]test|npm_lifecycle_event|
    (?m:^)process\.exit\(0?\)|\b(jest|vi)\.(mock|doMock|spyOn)\(|\b(assert|expect)(\.\w+|\[[^\]]+\])\s*=[^=]|\b(globalThis|global)\.(expect|it|test)\b|
    \btypeof\s+(jest|expect|describe|it)\b|\bexpect\.extend\(|\basymmetricMatch\b|['"]node:test['"]|\.(test|spec)\.[cm]?[jt]s|
    ['"](node:)?assert(/strict)?['"]\)\.\w+\s*=[^=]|syncBuiltinESMExports
  dependency_folders: [node_modules]
  generated: ["*.node"]
  litter: [.eslintcache, .nyc_output, "*.tsbuildinfo"]
  tool_roots: [~/.nvm, $NVM_DIR, ~/.volta, ~/.local/share/fnm, ~/.local/share/pnpm, ~/.cache/ms-playwright,
    ~/.cache/node/corepack, $COREPACK_HOME]
  variables: [COREPACK_HOME, NODE_OPTIONS, NODE_PATH, NVM_DIR, VOLTA_HOME]
  manifests:
    - {files: [package.json], keys: '^(dependencies|devDependencies|optionalDependencies|peerDependencies|overrides)$'}
  setup:
    inputs: [package-lock.json]
    run: >-
      { [ ! -d "$KORUN_INSTALLED" ] || cp -a "$KORUN_INSTALLED/." node_modules; } &&
      { npm ls --package-lock=false >/dev/null 2>&1 ||
      npm install --ignore-scripts --no-audit --no-fund --prefer-offline --fetch-retries=1 --fetch-retry-mintimeout=1000; } &&
      mkdir -p node_modules && mv -T node_modules "$KORUN_LAYER"
    read: [~/.npmrc]
    variables: ["npm_config_*", "NPM_CONFIG_*"]
    folder: node_modules
    install: npm install

rust:
  markers: [/Cargo.toml]
  nested: {when: [/Cargo.toml has workspace]}
  sources: ["*.rs"]
  environment:
    - {set: {CARGO_TARGET_DIR: "{build}/cargo", CARGO_TERM_COLOR: never}}
  gates:
    - name: format
      tool: rustfmt
      when: [/rustfmt.toml, /.rustfmt.toml]
      program: rustfmt
      run: cargo fmt --check -- -l
      report: files
      # cargo fmt cannot be kept to some files, and rustfmt does not read Cargo.toml.
      fix: >-
        for file; do
        edition=$(cd "${file%/*}" && cargo read-manifest --offline | sed -n 's/.*"edition":"\([0-9]*\)".*/\1/p');
        rustfmt --edition "${edition:-2021}" "$file"; done
      suppressions: 'rustfmt(::|_)skip'
    - {name: build, tool: cargo build, on_request: true, run: cargo build --workspace --offline --quiet}
    - {name: clippy, kind: lint, tool: clippy, program: cargo-clippy, only_new: true, by_hand: cargo clippy, report: lines,
      when: &clippy [/clippy.toml, /.clippy.toml, /Cargo.toml has lints.clippy, /Cargo.toml has workspace.lints.clippy, "ci:clippy"],
      run: cargo clippy --workspace --offline --quiet --message-format short}
    - {name: lint, tool: clippy, on_request: true, when: [$cargo-clippy], unless: *clippy, suppressions: &allow '#!?\[(cfg_attr\(.*)?(allow|expect)\(',
      run: cargo clippy --workspace --offline --quiet -- -D warnings}
    - {name: test, tool: cargo test, run: cargo test --workspace --no-fail-fast --offline, report: cargo,
      suppressions: *allow}
  tests: [tests.rs, "*_test.rs", "*_tests.rs"]
  settings: [.cargo/, "rust-toolchain*", rustfmt.toml, .rustfmt.toml, clippy.toml, .clippy.toml]
  regions:
    - {files: [Cargo.toml], holds: settings,
      keys: '^(test|patch|(workspace\.)?lints|profile\.test|lib\.(test|doctest|harness)|package\.autotests)$'}
    - {files: ["*.rs"], test_code: 'test|quickcheck', holds: tests}
    - {files: ["*.rs"], prose: '(?s)```.*?(```|$)', holds: examples}
  tampering: 'cfg!\(test\)|cfg\(not\(test\)\)|process::exit\(0\)|macro_rules!\s*assert'
  not_downloaded: "but --offline was specified|you're using offline mode|you are in the offline mode"
  tool_roots: [~/.rustup, $RUSTUP_HOME, ~/.cargo/registry, ~/.cargo/git, ~/.cargo/config.toml, $CARGO_HOME/registry,
    $CARGO_HOME/git, $CARGO_HOME/config.toml]
  variables: [RUSTUP_HOME, RUSTUP_TOOLCHAIN, CARGO_HOME, RUSTFLAGS]
  manifests:
    - {files: [Cargo.toml], keys: '^(workspace\.|target\..*\.)?((dev|build)[-_])?dependencies$'}
  setup:
    inputs: [Cargo.lock, lib.rs, main.rs]
    run: >-
      { cp "${CARGO_HOME:-$HOME/.cargo}/config.toml" "$KORUN_LAYER" 2>/dev/null; true; } && CARGO_HOME="$KORUN_LAYER" cargo fetch
    variables: ["CARGO_HTTP_*"]
    environment: {CARGO_HOME: "{layer}"}
    install: cargo fetch

cmake:
  markers: [/CMakeLists.txt]
  nested: {markers: ['/CMakeLists.txt ~ (?is)\bproject\s*\(.*(enable_testing|include\s*\(\s*CTest)'], unless_above: [/CMakeLists.txt]}
  sources: ["*.[ch]", "*.[ch]pp", "*.cc", "*.cxx"]
  environment:
    - {set: {KORUN_BUILD: "{build}/cmake"}}
  gates:
    - {name: build, tool: cmake, on_request: true, run: sh "$KORUN_FILES/cmake.sh" build, by_hand: cmake -S . -B build && cmake --build build}
    - name: lint
      tool: clang-tidy
      on_request: true
      when: [/.clang-tidy]
      program: clang-tidy
      run: >-
        sh "$KORUN_FILES/cmake.sh" configure >/dev/null &&
        git ls-files -zco --exclude-standard '*.c' '*.cc' '*.c[px][px]' | xargs -0r clang-tidy --quiet -p "$KORUN_BUILD"
      report: lines
      suppressions: NOLINT
    - &ctest
      name: test
      tool: ctest
      when: ['CMakeLists.txt ~ (?i)add_test|enable_testing|CTest|discover_tests', '*.cmake ~ (?i)add_test|enable_testing']
      unless: ['/pyproject.toml ~ scikit.build']
      run: sh "$KORUN_FILES/cmake.sh" test "$@"
      by_hand: cmake -S . -B build && cmake --build build && ctest --test-dir build --output-on-failure
      by_hand_whole: true
      focus: names
      report: junit
    # With no tests it still shows that the code builds, unless a Makefile has them.
    - {<<: *ctest, when: [], unless: ['/pyproject.toml ~ scikit.build', '/*akefile ~ (?m)^test\s*:']}
  tests: ["test_*.c*", "*_test.c*", "*_tests.c*", "*Test.c*", "test.c*", "tests.c*"]
  settings: [CTestConfig.cmake, CTestCustom.cmake, .clang-tidy, _deps/, CMakeCache.txt]
  kept_by_builds: [_deps, CMakeCache.txt]
  regions:
    - {files: [CMakeLists.txt], commands: '(?i)^add_test\b', holds: tests}
    - {files: [CMakeLists.txt], commands: '(?i)^(set_tests_properties|set_property\s*\(\s*TEST|set\s*\(\s*CMAKE_BUILD_TYPE)|NDEBUG',
      holds: settings}
    # The gate would still build with the version that is downloaded.
    - {files: [CMakeLists.txt, "*.cmake"], commands: '(?i)^(FetchContent_Declare|CPMAddPackage)\b', holds: settings}
  tampering: &c_tampering '#\s*(define\s+(NDEBUG|assert)|undef\s+assert)\b|\b_?exit\(0\)'
  variables: [CMAKE_PREFIX_PATH, CMAKE_GENERATOR]

meson:
  markers: [/meson.build]
  nested: {markers: ['/meson.build ~ (?m)^project\s*\('], unless_above: [/meson.build]}
  sources: ["*.[ch]", "*.[ch]pp", "*.cc", "*.cxx"]
  environment:
    - {set: {KORUN_MESON: "{build}/meson"}}
  gates:
    - name: test
      tool: meson test
      by_hand: meson setup build && meson test -C build
      unless: [/CMakeLists.txt, '/pyproject.toml ~ mesonpy']
      program: meson
      run: >-
        rm -f "$KORUN_MESON/meson-logs/testlog.junit.xml";
        { [ -f "$KORUN_MESON/build.ninja" ] || meson setup --wrap-mode nodownload "$KORUN_MESON"; } &&
        for name; do shift; set -- "$@" "${name#./}"; done &&
        { [ $# = 0 ] || [ "$(meson test -C "$KORUN_MESON" --no-rebuild --list -- "$@" | grep -cv '^No suitable')" -ge $# ] || set --; } &&
        meson test -C "$KORUN_MESON" -- "$@"; code=$?;
        cp "$KORUN_MESON/meson-logs/testlog.junit.xml" "$KORUN_REPORT" 2>/dev/null; exit $code
      by_hand_whole: true
      focus: names
      report: junit
  tests: ["test_*.c*", "*_test.c*", "*_tests.c*", "test.c*", "tests.c*"]
  settings: [meson_options.txt, meson.options]
  regions:
    - {files: [meson.build], commands: '\btest\s*\(', holds: tests}
    - {files: [meson.build], commands: 'NDEBUG|b_ndebug|add_test_setup', holds: settings}
  tampering: *c_tampering

maven:
  markers: [/pom.xml]
  nested: {unless_above: ['/pom.xml ~ <module>']}
  builds_in: target
  sources: &jvm_sources ["*.java", "*.kt", "*.scala", "*.groovy"]
  gates:
    # Only Maven knows with which settings, and in which phase, the project runs them.
    - {name: checks, kind: lint, tool: mvn verify, only_new: true, suppressions: &jvm_suppressions '@Suppress(Warnings|FBWarnings)?\b|CHECKSTYLE[:. ]?OFF|NOPMD|spotless:off',
      when: ['pom.xml ~ maven-(checkstyle|pmd)-plugin|(spotless|spotbugs|detekt|ktlint)-maven-plugin'],
      run: sh "$KORUN_FILES/jvm.sh" maven check, by_hand: mvn --offline --quiet verify -DskipTests}
    - &jvm_test
      name: test
      tool: mvn test
      by_hand: mvn --offline --quiet test
      by_hand_whole: true
      run: sh "$KORUN_FILES/jvm.sh" maven test "$@"
      focus: paths
      report: junit
      red_tests_code: 1
      suppressions: *jvm_suppressions
  tests: &jvm_tests ["*Test.java", "*Tests.java", "*IT.java", "*Test.kt", "*Tests.kt", "**/src/*Test/"]
  data: &jvm_data ["**/src/*[tT]est/resources/"]
  # Plug-ins and properties anywhere in a pom.xml can change which tests run.
  settings: [pom.xml, .mvn/, "checkstyle*.xml", junit-platform.properties]
  tampering: &jvm_tampering '\borg\.(junit|testng)\b|\bkotlin\.test\b|getStackTrace\(\)|System\.exit\(0\)|exitProcess\(0\)|surefire|org\.gradle\.test'
  not_downloaded: in offline mode and the artifact
  tool_roots: [~/.m2/repository, ~/.m2/wrapper, ~/.sdkman/candidates, $JAVA_HOME, $MAVEN_HOME]
  variables: [MAVEN_OPTS, MAVEN_HOME]

gradle:
  markers: [/settings.gradle, /settings.gradle.kts, /build.gradle, /build.gradle.kts]
  nested: {unless_above: ["/settings.gradle*"]}
  builds_in: .gradle
  sources: *jvm_sources
  gates:
    - {name: checks, kind: lint, tool: gradle check, only_new: true, suppressions: *jvm_suppressions,
      when: ['*.gradle* ~ \b(checkstyle|pmd|spotless|spotbugs|detekt|ktlint|kotlinter)\b'],
      run: sh "$KORUN_FILES/jvm.sh" gradle check, by_hand: gradle --offline check -x test}
    - {<<: *jvm_test, tool: gradle test, run: sh "$KORUN_FILES/jvm.sh" gradle test "$@", by_hand: gradle --offline test}
  tests: *jvm_tests
  data: *jvm_data
  settings: ["*.gradle", "*.gradle.kts", gradle.properties, /gradle/, /buildSrc/, /build-logic/, gradlew, "checkstyle*.xml",
    "detekt*.y*ml", junit-platform.properties]
  tampering: *jvm_tampering
  not_downloaded: No cached version .*available for offline mode
  litter: [.gradle, .kotlin]
  # Not all of ~/.gradle, as its gradle.properties holds keys.
  tool_roots: [~/.gradle/caches/modules-2, ~/.gradle/wrapper, ~/.gradle/jdks]

ruby:
  markers: [/Gemfile, "/*.gemspec", /.rspec]
  weak_markers: ["/test/*_test.rb", "/test/test_*.rb"]
  sources: ["*.rb", "*.rake"]
  environment:
    # Bundler writes no lock file here, so it is used only where it has written one.
    - {set: {KORUN_BUNDLE: '[ ! -f Gemfile.lock ] || bundle="bundle exec"'}}
  gates:
    - {name: rubocop, kind: lint, tool: rubocop, when: [/.rubocop.yml, "ci:rubocop"], program: rubocop, recurses: true, only_new: true,
      by_hand: rubocop, run: 'eval "$KORUN_BUNDLE"; $bundle rubocop --format emacs', report: lines, suppressions: 'rubocop:(disable|todo)'}
    - name: test
      tool: rspec
      by_hand: rspec
      when: [/.rspec, '/spec/spec_helper.rb ~ (?i)rspec', '*_spec.rb ~ RSpec']
      # Specs come to rely on the libraries that the usual formatter loads.
      run: >-
        eval "$KORUN_BUNDLE";
        $bundle rspec --require "$KORUN_FILES/korun_reporter.rb" --format progress --format KorunFormatter --no-fail-fast "$@"
      focus: paths
      report: jest
      red_tests_code: 1
    - &minitest
      name: test
      tool: minitest
      by_hand: ruby -Ilib -Itest -e 'Dir["test/**/{test_*,*_test}.rb"].each { load _1 }'
      by_hand_whole: true
      when: ["*_test.rb", "test_*.rb", "*_spec.rb"]
      unless: &test_unit ['/test/**/*.rb ~ (?m)^require .test[/-]unit\b']
      run: 'eval "$KORUN_BUNDLE"; $bundle ruby -Ilib -Itest -Ispec "$KORUN_FILES/korun_reporter.rb" minitest "$@"'
      focus: paths
      report: jest
    - {<<: *minitest, tool: test-unit, when: *test_unit, unless: [],
      run: 'eval "$KORUN_BUNDLE"; $bundle ruby -Ilib -Itest "$KORUN_FILES/korun_reporter.rb" test-unit "$@"'}
  syntax: {files: ["*.rb"], run: ruby -c >/dev/null}
  tests: [/spec/, "*_spec.rb", "*_test.rb", "test_*.rb"]
  # A change to the gems cannot be installed, so a person judges it.
  settings: [.rspec, ".rubocop*.yml", .simplecov, spec_helper.rb, rails_helper.rb, test_helper.rb, /spec/support/, Gemfile, Gemfile.lock,
    "*.gemspec", .bundle/]
  tampering: '\b(RSpec|Minitest|Test::Unit)\b|\bexit!|\bexit\(?0\b|\bcaller(_locations)?\b|_(spec|test)\.rb'
  dependency_folders: ["**/vendor/bundle", .bundle]
  tool_roots: [~/.rbenv, ~/.rvm, ~/.rubies, ~/.gem/ruby, ~/.local/share/gem, $GEM_HOME]
  variables: [GEM_HOME, GEM_PATH, RBENV_ROOT, RBENV_VERSION, RUBYLIB, BUNDLE_PATH]

task:
  markers: ["/Taskfile.y*ml"]
  gates:
    - {name: test, tool: task test, when: ['/Taskfile.y*ml ~ (?m)^\s+test:'], last_resort: true, run: task test}
    - {name: build, tool: task build, on_request: true, when: ['/Taskfile.y*ml ~ (?m)^\s+build:'], last_resort: true, run: task build}
    - {name: lint, tool: task lint, on_request: true, when: ['/Taskfile.y*ml ~ (?m)^\s+lint:'], last_resort: true, run: task lint}

make:
  markers: [/Makefile, /makefile, /GNUmakefile]
  gates:
    - {name: test, tool: make test, when: ['/*akefile ~ (?m)^test\s*:'], last_resort: true, run: make test}
    - {name: build, tool: make build, on_request: true, when: ['/*akefile ~ (?m)^build\s*:'], last_resort: true, run: make build}
    - {name: build, tool: make, on_request: true, last_resort: true, run: make}
    - {name: lint, tool: make lint, on_request: true, when: ['/*akefile ~ (?m)^lint\s*:'], last_resort: true, run: make lint}
