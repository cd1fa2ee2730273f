# Tests and linters. The Makefile includes this.

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_*.c))
SHELL_TESTS := $(wildcard tests/*/test_*.sh)
TEST_TOOLS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/tools/*.c))
SUPPORT := $(wildcard tests/support/*.c)

.PHONY: test programs unit shell sanitized lint lint-all
.SECONDARY: $(call objects,$(wildcard tests/*/test_*.c tests/tools/*.c))

$(BUILD)/libsupport.a: $(call objects,$(SUPPORT))

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(BUILD)/libsupport.a $(BUILD)/libcore.a
	@mkdir -p $(@D)
	$(LINK) -lcmocka

test:
	@$(INSTALL_PACKAGES) $(BUILD_PACKAGES) $(DEMO_PACKAGES) $(TEST_PACKAGES)
	@+$(AGAIN) programs
	@+$(AGAIN) unit
	@+$(AGAIN) shell
	@+$(AGAIN) sanitized

programs: all $(UNIT_TESTS) $(TEST_TOOLS)

unit: $(UNIT_TESTS)
	@BUILD=$(BUILD) tests/run-tests $(JOBS) $(UNIT_TESTS)

shell: all $(TEST_TOOLS)
	@BUILD=$(BUILD) tests/run-tests 1 $(SHELL_TESTS)

# Each sanitizer has a build of its own, and runs the tests that can tell it something.
SANITIZERS := address realtime thread
SANITIZE_address := address,undefined -fno-sanitize-recover=all
SANITIZE_realtime := realtime
SANITIZE_thread := thread
SANITIZED_address := $(wildcard tests/protocol/test_*.c tests/engine/test_*.c tests/load/test_*.c)
SANITIZED_realtime := $(wildcard tests/engine/test_*.c tests/live/test_core.sh)
SANITIZED_thread := $(wildcard tests/threads/test_*.c tests/live/test_core.sh tests/live/test_reload.sh)

sanitized:
	@+set -e; for name in $(SANITIZERS); do $(MAKE) --no-print-directory sanitized-$$name; done

sanitized-%:
	@+$(MAKE) --no-print-directory BUILD=$(BUILD)/$* CC=clang-22 \
		CFLAGS='-O1 -g -fsanitize=$(SANITIZE_$*)' all \
		$(patsubst %.c,$(BUILD)/$*/%,$(filter %.c,$(SANITIZED_$*)) $(wildcard tests/tools/*.c))
	@BUILD=$(BUILD)/$* tests/run-tests $(JOBS) $(patsubst %.c,$(BUILD)/$*/%,$(SANITIZED_$*))

.PHONY: mutants
mutants:
	@$(INSTALL_PACKAGES) $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@BUILD=$(BUILD) JOBS=$(JOBS) tests/mutants/run.sh

C_FILES = $(shell find daemon protocol clients config tests -name '*.[ch]')
SHELL_FILES = $(shell grep -rlIE '^\#! ?/(usr/)?bin/(env )?(ba)?sh|^\# shellcheck shell' \
	.ci clients config debian systemd tests 2>/dev/null)

lint:
	@$(INSTALL_PACKAGES) $(BUILD_PACKAGES) $(TEST_PACKAGES) $(BENCH_PACKAGES) $(LINT_PACKAGES)
	@+$(AGAIN) lint-all

lint-all: $(BUILD)/earfield $(patsubst %,$(BUILD)/tidy/%,$(filter %.c,$(C_FILES)))
	@clang-format --dry-run --Werror $(C_FILES)
	shellcheck -x $(SHELL_FILES)
	tests/check-floors
	$(BUILD)/earfield help reference | diff -u docs/reference.md - || \
		{ echo 'docs/reference.md is out of date: run `make docs`'; exit 1; }

$(BUILD)/tidy/%.c: %.c .clang-tidy $(filter %.h,$(C_FILES))
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE_FLAGS) -DSIMD_SET=baseline >$@.log 2>&1 || \
		{ cat $@.log; exit 1; }
	@touch $@

include tests/fuzz/fuzz.mk
