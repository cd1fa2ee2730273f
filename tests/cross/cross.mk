# The kernel tests on arm64, under emulation. The Makefile includes this.

CROSS_PACKAGES := gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
CROSS_LIBRARIES := libcmocka-dev libcmocka0 libglib2.0-dev libglib2.0-0 libpcre2-8-0 \
	libmysofa-dev libmysofa1 zlib1g libebur128-dev lv2-dev liblilv-dev liblilv-0-0 libserd-0-0 \
	libsord-0-0 libsratom-0-0
CROSS_BUILD := $(BUILD)/arm64
CROSS_ROOT := $(abspath $(CROSS_BUILD)/root)
CROSS_LIB := $(CROSS_ROOT)/usr/lib/aarch64-linux-gnu
CROSS_PATH := $(CROSS_LIB):$(CROSS_ROOT)/lib/aarch64-linux-gnu
CROSS_TESTS := $(patsubst %.c,$(CROSS_BUILD)/%,$(wildcard tests/dsp/test_*.c))

.PHONY: cross-test

$(CROSS_ROOT):
	tests/unpack-packages arm64 $@ $(CROSS_LIBRARIES)

# The engine is compiled too, though these tests do not run it.
cross-test: | $(CROSS_ROOT)
	@$(call install_packages,$(CROSS_PACKAGES))
	@+$(AGAIN) BUILD=$(CROSS_BUILD) CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar \
		CORE='$(wildcard daemon/base/*.c daemon/dsp/*.c daemon/dsp/*/*.c daemon/engine/*.c \
			daemon/engine/*/*.c daemon/model/*.c protocol/text/name.c)' \
		SUPPORT=tests/support/signal.c GEOMETRY=no FFMPEG=no \
		LIBRARY_FLAGS='$(addprefix -isystem ,$(CROSS_ROOT)/usr/include \
			$(CROSS_ROOT)/usr/include/lilv-0 $(CROSS_ROOT)/usr/include/glib-2.0 $(CROSS_LIB)/glib-2.0/include)' \
		LIBRARY_LINKS='-L$(CROSS_LIB) -Wl,-rpath-link,$(CROSS_PATH) -lglib-2.0 -lmysofa -llilv-0' \
		$(CROSS_TESTS)
	@EMULATOR='qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=$(CROSS_PATH)' \
		tests/run-tests $(JOBS) $(CROSS_TESTS)
