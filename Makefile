# make            builds build/earfield and build/earfieldctl; V=1 shows each command
# make deps       installs what building, the demo and the tests need (Debian 12 or 13)
# make demo       plays config/demo.ini, or config/NAME.ini with SCENE=NAME
# make test       runs every test; `unit`, `shell` and `sanitized` each run a part
# make cross-test runs the kernel tests on arm64, under emulation
# make lint       checks format, clang-tidy, shellcheck, includes and the generated reference
# make bench      measures speed beside OpenAL Soft; ONLY='static sinc' picks rows
# make bench-docs writes the figures and chart of docs/speed.md afresh
# make soak       churns for 24 simulated hours and ten live minutes, and watches for leaks
# make docs       writes docs/reference.md from the schema
# make pictures   takes the inspector's pictures in docs/ afresh
# make install    installs under PREFIX; docs/installing.md has `uninstall` and `deb` too
# make distcheck  tries a release; docs/contributing.md has `dist` and `freshcheck` too

BUILD ?= build
CFLAGS ?= -O2 -g
JOBS ?= $(shell nproc)

# Debian's packages, by what they are for.
BUILD_PACKAGES := gcc libc6-dev pkg-config libglib2.0-dev libjack-jackd2-dev liblo-dev libinih-dev \
	libsndfile1-dev libflac-dev libogg-dev libvorbis-dev libsoxr-dev libjansson-dev libmysofa-dev \
	libsystemd-dev liblilv-dev libebur128-dev
OPTIONAL_PACKAGES := libavcodec-dev libavformat-dev libassimp-dev libembree-dev
DEMO_PACKAGES := jackd2 $(if $(wildcard $(XDG_RUNTIME_DIR)/pipewire-0),pipewire-jack)
TEST_PACKAGES := libcmocka-dev sox liblo-tools iproute2 sonic-pi-samples assimp-testmodels clang-22 \
	libclang-rt-22-dev systemd netcdf-bin ffmpeg pipewire-bin pipewire-jack \
	lv2-examples swh-lv2 x42-plugins zita-njbridge
BENCH_PACKAGES := libopenal-dev libcmocka-dev sox
LINT_PACKAGES := clang-format clang-tidy shellcheck

# $(call brief,VERB), before a command, prints that verb and the target in its place.
IS_SILENT := $(findstring s,$(firstword -$(MAKEFLAGS)))
brief = $(if $(filter 1,$(V))$(IS_SILENT),,@printf '  %-8s%s\n' $1 $@ && )

LIBRARIES := glib-2.0 jack liblo inih sndfile flac ogg vorbisfile soxr jansson libmysofa libsystemd \
	lilv-0 libebur128
LIBRARY_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null))
# A later GLib would warn of calls whose replacements Debian 12's lacks.
LIBRARY_FLAGS += $(shell pkg-config --exists 'glib-2.0 >= 2.76' 2>/dev/null && \
	echo -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74)
LIBRARY_LINKS := $(shell pkg-config --libs $(LIBRARIES) 2>/dev/null)
LANGUAGE_FLAGS = -std=gnu11 -D_GNU_SOURCE -I. -pthread $(LIBRARY_FLAGS) $(CPPFLAGS)
WARNINGS := -Wall -Wextra -Wshadow -Wno-missing-field-initializers
COMPILE = $(call brief,compile)$(CC) $(LANGUAGE_FLAGS) $(WARNINGS) $(WERROR) -fno-math-errno \
	-ffp-contract=fast $(CFLAGS) -MMD -MP -c
LINK = $(call brief,link)$(CC) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $^ -Wl,--as-needed \
	$(LIBRARY_LINKS) -lm $(LDLIBS)

# Each *.simd.c is compiled once for each instruction set.
SIMD_SETS := baseline $(if $(findstring x86_64,$(shell $(CC) -dumpmachine 2>/dev/null)),avx2 avx512)
SIMD_FLAGS_avx2 := -mavx2 -mfma
SIMD_FLAGS_avx512 := -mavx512f -mavx512dq -mavx512bw -mavx512vl -mfma

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out %.simd.c,$1)) \
	$(foreach set,$(SIMD_SETS),$(patsubst %.simd.c,$(BUILD)/obj/%.$(set).o,$(filter %.simd.c,$1)))

# $(call optional_sources,NAME,CHOICE,SOURCES) adds those to the library. The file that records the
# choice is rewritten only when it changes, which then rebuilds them. If the choice is "no", the
# build ends with the words of WITHOUT_NAME.
define optional_sources
LEFT_OUT += $(if $(filter no,$2),$1)
$$(shell mkdir -p $(BUILD); grep -qsx $2 $(BUILD)/$1-choice || echo $2 >$(BUILD)/$1-choice)
$(BUILD)/$1-choice:
	@mkdir -p $$(@D) && echo $2 >$$@
$(call objects,$3): $(BUILD)/$1-choice
$(BUILD)/libcore.a: $(call objects,$3)
endef

PROTOCOL := $(wildcard protocol/*/*.c)
CORE := $(PROTOCOL) $(filter-out daemon/host/cli/main.c daemon/acoustics/backend/%, \
	$(wildcard daemon/*/*.c daemon/*/*/*.c))

.PHONY: all deps build-deps demo docs clean
.DELETE_ON_ERROR:

all: $(BUILD)/earfield $(BUILD)/earfieldctl
	@$(foreach part,$(LEFT_OUT),echo 'Built without $(WITHOUT_$(part))' >&2;) :

include clients/ctl/ctl.mk
include daemon/acoustics/acoustics.mk
include daemon/samples/codecs/codecs.mk
include config/config.mk
include tests/tests.mk
include tests/bench/bench.mk
include tests/cross/cross.mk
include tests/soak/soak.mk
include clients/clients.mk
include debian/install.mk

$(BUILD)/earfield: $(call objects,daemon/host/cli/main.c) $(BUILD)/libcore.a
	$(LINK)

$(BUILD)/libcore.a: $(call objects,$(CORE))

$(BUILD)/%.a:
	@mkdir -p $(@D)
	$(call brief,archive)$(RM) $@ && $(AR) rcs $@ $^

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -o $@ $<

define simd_rule
$$(BUILD)/obj/%.$1.o: %.simd.c
	@mkdir -p $$(@D)
	$$(COMPILE) $$(SIMD_FLAGS_$1) -DSIMD_SET=$1 -o $$@ $$<
endef
$(foreach set,$(SIMD_SETS),$(eval $(call simd_rule,$(set))))

# $(call install_packages,NEEDED,WANTED) installs those and the build's own. What installs packages
# goes on in a new make, since this one has already looked for libraries.
install_packages = debian/install-packages $(BUILD_PACKAGES) $1 --optional $(OPTIONAL_PACKAGES) $2 \
	$(if $(filter jackd2,$1),&& $(INSTALL_JACK_TOOLS))
# Debian 12's jackd2 has them itself.
INSTALL_JACK_TOOLS := { command -v jack_lsp >/dev/null || debian/install-packages jack-example-tools; }
AGAIN = $(MAKE) --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS))

deps:
	@$(call install_packages,$(DEMO_PACKAGES),$(TEST_PACKAGES) $(BENCH_PACKAGES) $(LINT_PACKAGES))

demo:
	@$(call install_packages,$(DEMO_PACKAGES))
	@+$(AGAIN) all
	@BUILD=$(BUILD) config/demo.sh $(or $(SCENE),$$(grep -qx no $(BUILD)/geometry-choice && echo sweej))

docs: $(BUILD)/earfield
	$< help reference >docs/reference.md

clean:
	$(RM) -r $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
