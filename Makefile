PREFIX ?= /usr/local
BASE ?= HEAD
export PATH := $(CURDIR)/build/venv/bin:$(PATH)

.PHONY: build extension demo check test lint format sanitize fuzz bench package install clean

build:
	@scripts/install-packages build
	@test -f build/release/build.ninja || cmake --preset release
	cmake --build --preset release

extension: build/korun-autopilot.vsix

build/korun-autopilot.vsix: $(wildcard editors/vscode/*.json editors/vscode/src/*) src/ide/ides.json scripts/package-extension
	@scripts/install-packages extension
	scripts/package-extension

demo: build
	@scripts/install-packages python
	@scripts/demo

check: build extension
	@scripts/install-packages python test lint
	cmake --build --preset release --target unit_tests
	scripts/check "$(BASE)"

# One more process than there are cores, as the tests often wait.
test: build extension
	@scripts/install-packages python test
	cmake --build --preset release --target unit_tests
	build/release/unit_tests --gtest_brief=1
	pytest -q -n $$(($$(nproc) + 1)) tests/e2e

lint: build
	@scripts/install-packages python test extension lint
	scripts/lint

format: build
	@scripts/install-packages python test extension lint
	scripts/lint --fix
	build/release/korun reference >docs/reference.md

sanitize: extension
	@scripts/install-packages build python test
	cmake --preset asan && cmake --build --preset asan --target korun unit_tests
	UBSAN_OPTIONS=halt_on_error=1 build/asan/unit_tests --gtest_brief=1
	scripts/sanitized-tests asan tests/e2e
	cmake --preset tsan && cmake --build --preset tsan --target korun
	scripts/sanitized-tests tsan $(patsubst %,tests/e2e/test_%.py,parallel batches fleet serve_access serve_api webhook mcp_server acp_server tools)

fuzz:
	@scripts/install-packages build fuzz
	cmake --preset fuzz && cmake --build --preset fuzz --target fuzz
	scripts/fuzz

bench: build
	@scripts/install-packages python test bench
	bench/all

package: build extension
	@scripts/install-packages package
	cpack --config build/release/CPackConfig.cmake

install: build extension
	cmake --install build/release --prefix "$(PREFIX)" --strip

clean:
	rm -rf build
