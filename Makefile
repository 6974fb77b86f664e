PREFIX ?= /usr/local
export PATH := $(CURDIR)/build/venv/bin:$(PATH)

.PHONY: build demo test lint format install clean

build:
	@scripts/install-packages build
	@test -f build/release/build.ninja || cmake --preset release
	cmake --build --preset release

demo: build
	@scripts/install-packages python
	@scripts/demo

test: build
	@scripts/install-packages python test
	cmake --build --preset release --target unit_tests
	build/release/unit_tests --gtest_brief=1
	pytest -q -n auto tests/e2e

lint: build
	@scripts/install-packages python test lint
	scripts/lint

format:
	@scripts/install-packages python test lint
	scripts/lint --fix

install: build
	cmake --install build/release --prefix "$(PREFIX)" --strip

clean:
	rm -rf build
