# make fuzz [FUZZ='scene server'] [FUZZ_SECONDS=600]: libFuzzer on each parser, and on the server.

FUZZ ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 600
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

.PHONY: fuzz
.SECONDARY: $(call objects,$(wildcard tests/fuzz/fuzz_*.c))

fuzz:
	@$(call install_packages,$(TEST_PACKAGES) libstdc++-12-dev)
	@+$(AGAIN) BUILD=$(BUILD)/fuzz CC=clang-22 CFLAGS='$(FUZZ_FLAGS)' $(FUZZ:%=fuzz-%)

$(BUILD)/tests/fuzz/%: private LDFLAGS += -fsanitize=fuzzer

$(BUILD)/tests/fuzz/fuzz_save: $(call objects,$(addprefix clients/ctl/save/,line.c rewrite.c))

# The words come from the schema, and the first inputs from the examples.
fuzz-%: $(BUILD)/tests/fuzz/fuzz_%
	@mkdir -p $(BUILD)/corpus/$* $(BUILD)/tmp
	@tests/fuzz/seed.sh $* $(BUILD)/corpus/$* >$(BUILD)/$*.dict
	G_SLICE=always-malloc TMPDIR=$(BUILD)/tmp $< $(BUILD)/corpus/$* -dict=$(BUILD)/$*.dict \
		-max_total_time=$(FUZZ_SECONDS) -max_len=$(if $(filter sound,$*),8192,2048) -timeout=10 \
		-artifact_prefix=$(BUILD)/$*- 2>$(BUILD)/$*.log || { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@tail -n 1 $(BUILD)/$*.log
