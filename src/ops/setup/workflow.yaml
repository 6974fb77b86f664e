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
commands:
  gofmt: test -z "$(gofmt -l . | grep -v ^vendor/ | tee /dev/stderr)"
  go test: go test ./...
