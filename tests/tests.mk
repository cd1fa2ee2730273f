# Tests and linters. The Makefile includes this.

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_*.c))
SHELL_TESTS := $(wildcard tests/*/test_*.sh)
TEST_TOOLS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/tools/*.c))
SUPPORT := $(wildcard tests/support/*.c)

.PHONY: test test-tools programs test-programs wanted-programs unit shell sanitized lint lint-all
.SECONDARY: $(call objects,$(wildcard tests/*/test_*.c tests/tools/*.c))

$(BUILD)/libsupport.a: $(call objects,$(SUPPORT))

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(BUILD)/libsupport.a $(BUILD)/libcore.a
	@mkdir -p $(@D)
	$(LINK) -lcmocka

# An LV2 plug-in of the tests' own.
PROBE := $(BUILD)/tests/plugins/lv2/probe.lv2/probe.so
$(PROBE): tests/plugins/probe.c tests/plugins/manifest.ttl
	@mkdir -p $(@D)
	@cp tests/plugins/manifest.ttl $(@D)
	$(call brief,compile)$(CC) $(WARNINGS) $(WERROR) -O2 -shared -fPIC -o $@ $<

$(BUILD)/tests/plugins/test_plugins $(TEST_TOOLS): | $(PROBE)

# Each sanitizer has a build of its own, and runs the tests that can tell it something.
SANITIZERS := address realtime thread
SANITIZE_address := address,undefined -fno-sanitize-recover=all
SANITIZE_realtime := realtime
SANITIZE_thread := thread
LINKS_thread := tests/threads/glib_counts.c \
	-Wl,--wrap=g_atomic_rc_box_release_full,--wrap=g_atomic_rc_box_release
SANITIZED_address := $(wildcard tests/protocol/test_*.c tests/engine/test_*.c tests/samples/test_*.c \
	tests/host/test_relay.c)
SANITIZED_realtime := $(wildcard tests/engine/test_*.c tests/host/test_relay.c tests/live/test_core.sh)
SANITIZED_thread := $(wildcard tests/threads/test_*.c tests/live/test_core.sh tests/live/test_reload.sh \
	tests/live/test_rooms.sh)

# $(call sanitized_tests,SANITIZER), as run-tests takes them.
sanitized_tests = $(patsubst %.sh,%.sh@$(BUILD)/$1,$(SANITIZED_$1:%.c=$(BUILD)/$1/%))
SANITIZED_TESTS := $(foreach name,$(SANITIZERS),$(call sanitized_tests,$(name)))
SANITIZED_PROGRAMS := $(SANITIZERS:%=programs-%)

# Most scripts spend most of their time waiting for audio, so there are more tests than cores.
TEST_JOBS ?= $(shell echo $$((3 * $(JOBS))))
RUN_TESTS = BUILD=$(BUILD) tests/run-tests $(TEST_JOBS)

test:
	@$(call install_packages,$(DEMO_PACKAGES) $(TEST_PACKAGES))
	@+$(AGAIN) test-programs
	@$(RUN_TESTS) $(SHELL_TESTS) $(SANITIZED_TESTS) $(UNIT_TESTS)

test-tools: $(TEST_TOOLS)

programs: all $(UNIT_TESTS) $(TEST_TOOLS)

test-programs: programs $(SANITIZED_PROGRAMS) $(NODE_MODULES)/.package-lock.json
	@:

# All builds share the examples' sounds, which only one of them may make.
programs-%: examples
	@+$(MAKE) --no-print-directory BUILD=$(BUILD)/$* CC=clang-22 \
		CFLAGS='-O1 -g -fsanitize=$(SANITIZE_$*)' LDFLAGS='$(LINKS_$*)' \
		WANTED='$(SANITIZED_$*)' wanted-programs

wanted-programs: $(patsubst %.c,$(BUILD)/%,$(filter %.c,$(WANTED))) \
		$(if $(filter %.sh,$(WANTED)),$(BUILD)/earfield $(BUILD)/earfieldctl $(TEST_TOOLS))
	@:

unit: $(UNIT_TESTS)
	@$(RUN_TESTS) $(UNIT_TESTS)

shell: all $(TEST_TOOLS)
	@$(RUN_TESTS) $(SHELL_TESTS)

sanitized: $(SANITIZED_PROGRAMS)
	@$(RUN_TESTS) $(SANITIZED_TESTS)

sanitized-%: programs-%
	@$(RUN_TESTS) $(call sanitized_tests,$*)

.PHONY: mutants
mutants:
	@$(call install_packages,$(TEST_PACKAGES))
	@BUILD=$(BUILD) JOBS=$(JOBS) tests/mutants/run.sh

C_FILES = $(shell find daemon protocol clients config tests -name '*.[ch]')
SHELL_FILES = $(shell grep -rlIE '^\#! ?/(usr/)?bin/(env )?(ba)?sh|^\# shellcheck shell' \
	.ci clients config debian systemd tests 2>/dev/null)

lint:
	@$(call install_packages,$(TEST_PACKAGES) $(BENCH_PACKAGES) $(LINT_PACKAGES))
	@+$(AGAIN) lint-all

lint-all: $(BUILD)/earfield $(patsubst %,$(BUILD)/tidy/%,$(filter %.c,$(C_FILES)))
	@clang-format --dry-run --Werror $(C_FILES)
	shellcheck -x $(SHELL_FILES)
	tests/check-layout
	tests/check-links
	$(BUILD)/earfield help reference | diff -u docs/reference.md - || \
		{ echo 'docs/reference.md is out of date: run `make docs`'; exit 1; }

$(BUILD)/tidy/%.c: %.c .clang-tidy $(filter %.h,$(C_FILES))
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE_FLAGS) -DSIMD_SET=baseline >$@.log 2>&1 || \
		{ cat $@.log; exit 1; }
	@touch $@

include tests/fuzz/fuzz.mk
