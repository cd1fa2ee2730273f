# The benchmarks. The Makefile includes this.

.PHONY: bench

$(BUILD)/bench: $(call objects,$(wildcard tests/bench/*.c)) $(BUILD)/libsupport.a $(BUILD)/libcore.a
	$(LINK) -lcmocka

bench:
	@$(INSTALL_PACKAGES) $(BUILD_PACKAGES) $(DEMO_PACKAGES) $(BENCH_PACKAGES)
	@+$(AGAIN) all $(BUILD)/bench
	@BUILD=$(BUILD) tests/bench/run.sh $(ONLY)
