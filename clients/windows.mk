# libearfield for 64-bit Windows, built with MinGW and tested under Wine. clients.mk includes this.

WINDOWS_PACKAGES := gcc-mingw-w64-x86-64-win32
TEST_PACKAGES += $(WINDOWS_PACKAGES) wine wine64

MINGW ?= x86_64-w64-mingw32-
WINDOWS := $(BUILD)/windows
# CFLAGS is left out, since it may name a sanitizer or a processor of this machine's.
MINGW_CC = $(MINGW)gcc -std=gnu11 -O2 $(WARNINGS) $(WERROR) -Iclients/c

.PHONY: windows

windows:
	@debian/install-packages $(WINDOWS_PACKAGES)
	@+$(AGAIN) $(WINDOWS)/earfield.dll $(WINDOWS)/libearfield.a

shell programs: $(WINDOWS)/driver.exe $(WINDOWS)/libearfield.a

# As on Linux, its inner names are made local. The DLL then exports what is left.
$(WINDOWS)/earfield.o: $(call libearfield_sources,windows) $(wildcard clients/c/*.h)
	@mkdir -p $(@D)
	$(call brief,compile)$(MINGW_CC) -r -nostdlib -o $@ $(filter %.c,$^) && \
		$(MINGW)objcopy --wildcard --keep-global-symbol='earfield_*' $@

$(WINDOWS)/libearfield.a: AR = $(MINGW)ar
$(WINDOWS)/libearfield.a: $(WINDOWS)/earfield.o

$(WINDOWS)/earfield.dll: $(WINDOWS)/earfield.o
	$(call brief,link)$(MINGW_CC) -shared -o $@ $< -lws2_32 -Wl,--out-implib,$(@D)/libearfield.dll.a

$(WINDOWS)/driver.exe: tests/clients/driver.c $(WINDOWS)/earfield.dll
	$(call brief,link)$(MINGW_CC) -o $@ $< -L$(@D) -learfield

$(BUILD)/tidy/clients/c/platform_windows.c: LANGUAGE_FLAGS = -std=gnu11 --target=x86_64-w64-mingw32 \
	-isystem /usr/share/mingw-w64/include
