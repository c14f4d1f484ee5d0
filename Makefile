# A front for CMake; docs/building.md has the options.
BUILD   ?= build
PREFIX  ?= /usr/local
OPTIONS ?=
TESTS   ?=
JOBS    ?= $(shell nproc)

all: configure
	cmake --build "$(BUILD)" --parallel $(JOBS) --target product

demo: packages
	@$(MAKE) --no-print-directory all
	cmake --build "$(BUILD)" --parallel $(JOBS) --target demo
	@examples/demo/run "$(BUILD)"

test: packages
	@$(MAKE) --no-print-directory configure
	cmake --build "$(BUILD)" --parallel $(JOBS)
	ctest --test-dir "$(BUILD)" --parallel $(JOBS) --output-on-failure --no-tests=error $(TESTS)

test-device: configure
	cmake --build "$(BUILD)" --parallel $(JOBS) --target product host-tests tasks-tests sparse-tests
	tests/on-device "$(DEVICE)" "$(BUILD)"

install: all
	cmake --install "$(BUILD)" --prefix "$(PREFIX)"

uninstall:
	@cmake -DBUILD="$(BUILD)" -DPREFIX="$(PREFIX)" -P cmake/uninstall.cmake

package: packages
	@$(MAKE) --no-print-directory all
	scripts/package "$(BUILD)"

abi: all
	scripts/abi compare "$(BUILD)"

abi-baseline: all
	scripts/abi store "$(BUILD)"

packages:
	@scripts/install-packages build

configure:
	@CMAKE_GENERATOR=Ninja cmake -S . -B "$(BUILD)" --log-level=WARNING $(OPTIONS) || \
	    { echo "If a tool or library is missing, 'make packages' installs it." >&2; exit 1; }

clean:
	rm -rf "$(BUILD)"

.PHONY: all demo test test-device install uninstall package abi abi-baseline packages configure clean
