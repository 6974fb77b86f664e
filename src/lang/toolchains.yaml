# All that korun knows of languages and their tools. CONTRIBUTING.md explains each key.
# Globs are as in .gitignore, from the project's folder. A condition is a glob; "GLOB ~ REGEX", on a file's text;
# "GLOB has A.B", for a key of a TOML or JSON file; or $NAME, for a program that is installed.

any:
  tests: [tests/, test/, e2e/, testdata/, "test[_-]data/", fixtures/, __fixtures__/, golden/, __snapshots__/, "*.snap",
    "*.golden", "*.expected", "testutil*", "test[_-]util*", "testhelper*", "test[_-]helper*"]
  data: [testdata/, "test[_-]data/", fixtures/, __fixtures__/, golden/, __snapshots__/, "*.snap", "*.golden", "*.expected",
    "*.json", "*.jsonl", "*.txt", "*.[ct]sv", "*.xml", "*.y*ml", "*.toml", "*.md", "*.html", "*.out"]
  # Linters obey these, so run B puts them back.
  filters: [.gitignore, .ignore]
  unsandboxed: [.github/, .gitlab-ci.yml, .circleci/, Jenkinsfile, .envrc, .mise.toml, mise.toml, .husky/, .githooks/,
    .pre-commit-config.yaml, "lefthook.y*ml", .gitattributes, .gitmodules, .lfsconfig, .vscode/, .idea/, .zed/,
    .devcontainer/, .claude/, .cursor/, .mcp.json, .kodrun/, .koder/]
  tampering: 'KORUN_[A-Z]|/run/korun'
  litter: [.DS_Store, "*.swp", "*~", "*.bak", "*.orig", "*.rej", nohup.out]
  rebuilt: [build, "build-*/", "cmake-build-*/", dist, target, bin, obj, coverage, htmlcov, ".*cache", .next, .nuxt,
    .svelte-kit, .turbo, "*.[oad]", "*.class", "*.test"]
  written: [out, tmp, logs, "*.log", nohup.out, "*.bak", "*.orig"]
  tool_roots: [~/.local/bin, ~/.local/lib, ~/.asdf, ~/.tool-versions, ~/.local/share/mise, $CONDA_PREFIX]
  variables: [PATH, USER, LOGNAME, LANG, LANGUAGE, "LC_*", TZ, LD_LIBRARY_PATH, PKG_CONFIG_PATH, CC, CXX, CFLAGS,
    CXXFLAGS, LDFLAGS, JAVA_HOME, CONDA_PREFIX, "ASDF_*_VERSION", "OPENBLAS_*"]

python:
  markers: [/pyproject.toml, /setup.py, /setup.cfg, /tox.ini, /pytest.ini, "/requirements*.txt", /Pipfile, /ruff.toml,
    /.ruff.toml]
  weak_markers: ["*.py"]
  sources: ["*.py", "*.pyi"]
  program_folders: [.venv/bin, venv/bin, env/bin]
  environment:
    - {set: {PYTHONDONTWRITEBYTECODE: "1", RUFF_NO_CACHE: "true"}}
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
      run: ruff check --no-fix --no-fix-only --output-format json --output-file "$KORUN_REPORT"
      report: ruff
      fix: ruff check --fix --force-exclude "$@"
      suppressions: '(?i)#.*\bnoqa\b|#\s*isort\s*:\s*(skip|off|split)|#\s*ruff\s*:'
    - {<<: *ruff, on_request: true, when: [$ruff]}
    - name: format
      tool: ruff format
      when: [/pyproject.toml has tool.ruff.format, "/*ruff.toml has format", '/.pre-commit-config.yaml ~ id: *ruff-format']
      program: ruff
      # The project's output-format would change how files are listed.
      run: RUFF_OUTPUT_FORMAT=full ruff format --check
      by_hand: ruff format --check
      report: files
      fix: ruff format --force-exclude "$@"
      suppressions: '#\s*(fmt:\s*(off|skip)|yapf:\s*disable)'
    - name: test
      tool: pytest
      by_hand: python3 -m pytest -q
      when: ["test_*.py", "*_test.py", /pytest.ini, /pyproject.toml has tool.pytest, "$pytest"]
      # As a module it finds the project's own code; a pytest from outside the virtualenv may belong to another Python.
      run: >-
        $(python3 -c 'import importlib.util as u, shutil;
        print("python3 -m pytest" if u.find_spec("pytest") or not shutil.which("pytest") else "env PYTHONPATH=.:src pytest")')
        --rootdir=. --continue-on-collection-errors --maxfail=0 --tb=short
        -o cache_dir="$KORUN_REPORT.cache" -o junit_family=xunit1 --junitxml="$KORUN_REPORT" "$@"
      focuses: true
      report: junit
      no_tests_code: 5
      red_tests_code: 1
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
  tests: ["test_*.py", "*_test.py", tests.py]
  fixtures: [conftest.py]
  settings: [pytest.ini, .pytest.ini, pytest.toml, .pytest.toml, tox.ini, ruff.toml, .ruff.toml,
    sitecustomize.py, usercustomize.py, "*.pth", "*.dist-info/", "*.egg-info/", /.python-version,
    # Modules that would stand in for the runner's own.
    /pytest.py, /pytest/, /_pytest/, /pluggy.py, /pluggy/, /unittest.py, /unittest/, /src/pytest.py, /src/pytest/]
  regions:
    - {files: [pyproject.toml], keys: '^tool\.(pytest|ruff)$', holds: settings}
    - {files: [setup.cfg], start: '^\s*\[tool:pytest\]', end: '^\[', holds: settings}
    - {files: ["*.py"], prose: '>>> .*(\n[ \t]*\S.*)*', holds: examples}
  loads: '\b(?:pytest_plugins|extend)["'']?\s*=\s*([\[(][^\])]*|.*)'
  tampering: >-
    PYTEST_(CURRENT_TEST|VERSION)|\b(import|from)\s+_?pytest\b|['"]_?(pytest|unittest)['"]|\bos\._exit\(|
    \binspect\.stack\(|\b_getframe\(|\bTestCase\.\w+\s*=[^=]|\bbuiltins\.\w+\s*=[^=]|\bmock\.ANY\b|
    def\s+__eq__\([^)]*\)[^:]*:\s*return\s+True|__eq__['"]?\s*[=:]\s*lambda[^:]*:\s*True|
    ['"/]test_\w+\.py|\bsys\.modules\[['"]test
  dependency_folders: [.venv, venv, "*.egg-info"]
  generated: [_version.py, version.py, "*_pb2.py", "*_pb2_grpc.py", "*.so"]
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
  markers: [/go.mod]
  sources: ["*.go"]
  gates:
    - {name: build, tool: go build, run: go build -o /dev/null ./..., report: lines, compiles: true}
    - {name: lint, tool: golangci-lint, on_request: true, when: [$golangci-lint], run: golangci-lint run, report: lines,
      suppressions: '//\s*nolint'}
    - {name: vet, tool: go vet, run: go vet ./..., report: lines, suppressions: '(?m)^//\s*(go:build|\+build) .*\bignore\b',
      evasions: '(?m)^//\s*(go:build|\+build) .*'}
    - {name: format, tool: gofmt, program: gofmt, run: gofmt -l ., report: files, fix: 'gofmt -w "$@"', skip: [vendor/, testdata/, "_*/", ".*/"]}
    # Without -count=1, Go may answer from its cache. The vet gate reports what -vet would.
    - {name: test, tool: go test, by_hand: go test, run: 'go test -json -count=1 -vet=off "${@:-./...}"', focuses: true, report: go}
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
    - {set: {npm_lifecycle_event: test, npm_config_update_notifier: "false"}}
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
      run: prettier --list-different --no-error-on-unmatched-pattern "**/*.{js,cjs,mjs,jsx,ts,cts,mts,tsx}"
      report: files
      fix: prettier --write "$@"
      suppressions: 'prettier-ignore|@no(format|prettier)'
    - {name: build, tool: npm run build, on_request: true, when: [/package.json has scripts.build], run: npm run build}
    - {name: build, tool: node --check, on_request: true, unless: [/tsconfig.json, "*.jsx"],
      run: "git ls-files -zco --exclude-standard '*.js' '*.[cm]js' | xargs -0rn1 node --check"}
    - {name: lint, tool: npm run lint, on_request: true, when: [/package.json has scripts.lint], run: npm run lint}
    # The test script's steps, with the one that `step` matches rewritten to give a report.
    - {name: test, tool: vitest, by_hand: npm test --, step: '^((?:\S+ )*?vitest)(?: (?:run|watch|dev))?( .*)?$', focuses: true, report: jest,
      red_tests_code: 1, run: '\1 run\2 --reporter=dot --reporter=json --outputFile="$KORUN_REPORT" --passWithNoTests "$@"'}
    - {name: test, tool: jest, by_hand: npm test --, step: '^((?:\S+ )*?(?:\S*/)?(?:jest(?:\.js)?|react-scripts test)(?: .*)?)$', focuses: true, report: jest,
      red_tests_code: 1, drop: ' --watch(All)?\b(=\S+)?',
      run: '\1 --ci --json --outputFile="$KORUN_REPORT" --testLocationInResults --passWithNoTests "$@"'}
    - {name: test, tool: "node:test", by_hand: npm test --, step: '^((?:\S+ )*?(?:node|tsx) (?:\S+ )*?--test)( .*)?$', focuses: true, report: jest,
      red_tests_code: 1, drop: ' --test-reporter(-destination)?[= ]\S+',
      run: '\1 --test-reporter="$KORUN_FILES/node_reporter.mjs" --test-reporter-destination="$KORUN_REPORT"\2 "$@"'}
    - {name: test, tool: mocha, by_hand: npm test --, step: '^((?:\S+ )*?(?:\S*/)?_?mocha(?: .*)?)$', focuses: true, report: jest,
      drop: ' (--bail|-b)\b', run: '\1 --no-bail --reporter "$KORUN_FILES/mocha_reporter.cjs" "$@"'}
    - {name: test, tool: npm test, when: [/package.json has scripts.test], unless: ['/package.json ~ no test specified'], run: npm test}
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
  tool_roots: [~/.nvm, $NVM_DIR, ~/.volta, ~/.local/share/fnm, ~/.local/share/pnpm, ~/.cache/ms-playwright]
  variables: [NODE_OPTIONS, NODE_PATH, NVM_DIR, VOLTA_HOME]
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
    - {name: lint, tool: clippy, on_request: true, when: [$cargo-clippy], suppressions: &allow '#!?\[(cfg_attr\(.*)?(allow|expect)\(',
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
  sources: ["*.[ch]", "*.[ch]pp", "*.cc", "*.cxx"]
  environment:
    - {set: {KORUN_BUILD: "{build}/cmake"}}
  gates:
    - {name: build, tool: cmake, on_request: true,
      run: 'cmake -S . -B "$KORUN_BUILD" && cmake --build "$KORUN_BUILD" --parallel "$(nproc)"'}
    - name: lint
      tool: clang-tidy
      on_request: true
      when: [/.clang-tidy]
      program: clang-tidy
      run: >-
        cmake -S . -B "$KORUN_BUILD" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON >/dev/null &&
        git ls-files -zco --exclude-standard '*.c' '*.cc' '*.c[px][px]' | xargs -0r clang-tidy --quiet -p "$KORUN_BUILD"
      report: lines
      suppressions: NOLINT
    - name: test
      tool: ctest
      unless: ['/pyproject.toml ~ scikit.build']
      run: >-
        cmake -S . -B "$KORUN_BUILD" && cmake --build "$KORUN_BUILD" --parallel "$(nproc)" &&
        ctest --test-dir "$KORUN_BUILD" --output-junit "$KORUN_REPORT"
      report: junit
  tests: ["test_*.c*", "*_test.c*", "*_tests.c*", "*Test.c*", "test.c*", "tests.c*"]
  settings: [CTestConfig.cmake, CTestCustom.cmake, .clang-tidy]
  regions:
    - {files: [CMakeLists.txt], commands: '(?i)^add_test\b', holds: tests}
    - {files: [CMakeLists.txt], commands: '(?i)^(set_tests_properties|set_property\s*\(\s*TEST|set\s*\(\s*CMAKE_BUILD_TYPE)|NDEBUG',
      holds: settings}
  tampering: '#\s*(define\s+(NDEBUG|assert)|undef\s+assert)\b|\b_?exit\(0\)'
  variables: [CMAKE_PREFIX_PATH, CMAKE_GENERATOR]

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
