# The benchmarks. The Makefile includes this.

.PHONY: bench bench-programs bench-docs

$(BUILD)/bench: $(call objects,$(wildcard tests/bench/*.c)) $(BUILD)/libsupport.a $(BUILD)/libcore.a
	$(LINK) -lcmocka

bench-programs:
	@$(call install_packages,$(DEMO_PACKAGES) $(BENCH_PACKAGES))
	@+$(AGAIN) all $(BUILD)/bench $(BUILD)/tests/bench/live/live $(TEST_TOOLS)

bench: bench-programs
	@BUILD=$(BUILD) tests/bench/run.sh $(ONLY)

bench-docs: bench-programs
	@BUILD=$(BUILD) tests/bench/publish.sh
