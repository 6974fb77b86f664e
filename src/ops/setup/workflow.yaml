# What a GitHub runner needs for each toolchain, and the commands for gates whose own suit only korun.
setup:
  python:
    - {uses: actions/setup-python@v5, with: {python-version: "3.x"}}
    - name: Install Python packages
      run: |
        python3 -m pip install pytest ruff
        for list in requirements*.txt; do if [ -f "$list" ]; then python3 -m pip install -r "$list"; fi; done
        if [ -f setup.py ] || grep -qs '^\[project\]' pyproject.toml; then python3 -m pip install -e '.[dev,test]'; fi
  go:
    - {uses: actions/setup-go@v5, with: {go-version: stable}}
  js:
    - {uses: actions/setup-node@v4, with: {node-version: lts/*}}
    - name: Install npm packages
      run: |
        if [ -f package-lock.json ]; then npm ci; else npm install; fi
        echo "$PWD/node_modules/.bin" >> "$GITHUB_PATH"
  rust:
    - {name: Fetch crates, run: cargo fetch}
  task:
    - {uses: arduino/setup-task@v2}
verify:
  # The package is built for Debian 12, and the sandbox needs namespaces.
  container: {image: "buildpack-deps:bookworm", options: --privileged}
  first:
    - {uses: actions/checkout@v4, with: {fetch-depth: 0, persist-credentials: false}}
    - name: Install korun
      env: {KORUN_DEB: "${{ vars.KORUN_DEB }}"}
      run: |
        curl -fsSL -o /tmp/korun.deb "${KORUN_DEB:?set this repository variable to the address of the .deb of korun}"
        apt-get update && apt-get install -y /tmp/korun.deb
        git config --global --add safe.directory "$GITHUB_WORKSPACE"
  last:
    name: korun verify
    env: {BASE: "${{ github.event.pull_request.base.sha }}", TICKET: "${{ github.event.pull_request.title }}"}
    run: |
      if [ -f koru.yaml ]; then korun trust; fi
      code=0
      korun verify "$BASE..HEAD" --ticket="$TICKET" --format markdown >> "$GITHUB_STEP_SUMMARY" || code=$?
      if [ "$code" = 3 ]; then echo "::warning::A person must read this change. The summary says where."; code=0; fi
      exit "$code"
commands:
  gofmt: test -z "$(gofmt -l . | grep -v ^vendor/ | tee /dev/stderr)"
  go test: go test ./...
