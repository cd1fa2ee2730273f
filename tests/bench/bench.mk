# The benchmarks. The Makefile includes this.

BENCH_SOURCES := $(filter-out tests/bench/live% tests/bench/control%,$(wildcard tests/bench/*.c))

.PHONY: bench

$(BUILD)/bench: $(call objects,$(BENCH_SOURCES)) $(BUILD)/libsupport.a $(BUILD)/libcore.a
	$(LINK) -lcmocka

bench:
	@$(INSTALL_PACKAGES) $(BUILD_PACKAGES) $(DEMO_PACKAGES) $(BENCH_PACKAGES)
	@+$(AGAIN) all $(BUILD)/bench
	@BUILD=$(BUILD) tests/bench/run.sh $(ONLY)
