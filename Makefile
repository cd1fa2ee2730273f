# make          build build/earfield and build/earfieldctl

BUILD ?= build
CFLAGS ?= -O2 -g

LIBRARIES := glib-2.0 jack liblo inih sndfile soxr jansson libmysofa
COMPILE_FLAGS = -std=gnu11 -D_GNU_SOURCE -I. -pthread -Wall -Wextra -Wshadow $(WERROR) \
	-fno-math-errno -ffp-contract=fast $(LIBRARY_FLAGS) $(CPPFLAGS) $(CFLAGS)
LIBRARY_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --silence-errors --cflags $(LIBRARIES)))
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $^ -Wl,--as-needed \
	$(shell pkg-config --libs $(LIBRARIES)) -lm $(LDLIBS)

# Each *.simd.c is compiled once for each instruction set.
SIMD_SETS := baseline $(if $(findstring x86_64,$(shell $(CC) -dumpmachine)),avx2 avx512)
SIMD_FLAGS_avx2 := -mavx2 -mfma
SIMD_FLAGS_avx512 := -mavx512f -mavx512dq -mavx512bw -mavx512vl -mfma

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out %.simd.c,$1)) \
	$(foreach set,$(SIMD_SETS),$(patsubst %.simd.c,$(BUILD)/obj/%.$(set).o,$(filter %.simd.c,$1)))

CORE := $(filter-out daemon/host/main.c,$(wildcard protocol/*.c daemon/*/*.c))
TEST_SUPPORT := $(wildcard tests/support/*.c)
TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_*.c))

.PHONY: all unit clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/libcore.a

$(BUILD)/libcore.a: $(call objects,$(CORE))
	$(RM) $@ && $(AR) rcs $@ $^

$(BUILD)/libsupport.a: $(call objects,$(TEST_SUPPORT))
	@mkdir -p $(@D)
	$(RM) $@ && $(AR) rcs $@ $^

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(BUILD)/libsupport.a $(BUILD)/libcore.a
	@mkdir -p $(@D)
	$(LINK) -lcmocka

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) -MMD -MP -c -o $@ $<

define simd_rule
$$(BUILD)/obj/%.$1.o: %.simd.c
	@mkdir -p $$(@D)
	$$(CC) $$(COMPILE_FLAGS) $$(SIMD_FLAGS_$1) -DSIMD_SET=$1 -MMD -MP -c -o $$@ $$<
endef
$(foreach set,$(SIMD_SETS),$(eval $(call simd_rule,$(set))))

unit: $(TESTS)
	@set -e; for test in $^; do $$test; done

clean:
	$(RM) -r $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
