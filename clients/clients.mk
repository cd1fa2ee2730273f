# libearfield, and what the other clients' tests and linters need. The Makefile includes this.

CLIENT_PACKAGES := lua5.1 lua5.4 luajit lua-socket python3-liblo mono-mcs
TEST_PACKAGES += $(CLIENT_PACKAGES) libmono-system-numerics4.0-cil puredata-core love g++ \
	python3-pip python3-setuptools python3-wheel
BENCH_PACKAGES += $(CLIENT_PACKAGES) puredata-core liblo-tools
LINT_PACKAGES += lua-check mypy flake8 mono-mcs

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
OBJCOPY ?= objcopy
LIBEARFIELD_VERSION := $(shell sed -n 's/.*EARFIELD_VERSION "\(.*\)"/\1/p' protocol/error.h)
LIBEARFIELD_SONAME := libearfield.so.0
libearfield_sources = clients/c/platform_$1.c \
	$(filter-out clients/c/platform_%,$(wildcard clients/c/*.c))
LIBEARFIELD_OBJECTS := $(call objects,$(call libearfield_sources,posix))

.PHONY: lint-clients

all: $(BUILD)/libearfield.a $(BUILD)/libearfield.so $(BUILD)/earfield.pc
shell programs: $(BUILD)/clients/driver $(BUILD)/clients/orbit $(BUILD)/clients/godot
lint-all: lint-clients

# Symbols cannot be made local in objects that await link-time optimisation.
$(LIBEARFIELD_OBJECTS): COMPILE += -fPIC -fvisibility=hidden -fno-lto

# One object with its inner names made local, so that they cannot clash with a game's.
$(BUILD)/obj/libearfield.o: $(LIBEARFIELD_OBJECTS)
	$(call brief,link)$(LD) -r -o $@ $^ && $(OBJCOPY) --localize-hidden $@

$(BUILD)/libearfield.a: $(BUILD)/obj/libearfield.o

$(BUILD)/$(LIBEARFIELD_SONAME): $(LIBEARFIELD_OBJECTS)
	$(call brief,link)$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F) -o $@ $^

$(BUILD)/libearfield.so: $(BUILD)/$(LIBEARFIELD_SONAME)
	$(call brief,link)ln -sf $(<F) $@

# $(call libearfield_pc,PREFIX,LIBDIR) prints the pkg-config file for that place.
libearfield_pc = sed -e 's|@PREFIX@|$1|' -e 's|@LIBDIR@|$2|' \
	-e 's|@VERSION@|$(LIBEARFIELD_VERSION)|' clients/c/earfield.pc.in

$(BUILD)/earfield.pc: clients/c/earfield.pc.in protocol/error.h
	@mkdir -p $(@D)
	$(call brief,write)$(call libearfield_pc,$(PREFIX),$(LIBDIR)) >$@

# These include <earfield.h>, as a game does.
LANGUAGE_FLAGS += -Iclients/c

$(BUILD)/clients/driver: $(call objects,tests/clients/driver.c)
$(BUILD)/clients/orbit: $(call objects,clients/c/example/orbit.c)
$(BUILD)/clients/driver $(BUILD)/clients/orbit: $(BUILD)/libearfield.a
	@mkdir -p $(@D)
	$(call brief,link)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(BUILD)/libearfield.a -lm

# Debian 12 and 13 have only Godot 3, so Godot 4 comes from unstable, with libraries of its own. That
# is 530 MB, which all checkouts share.
GODOT_ROOT ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/earfield/godot

$(GODOT_ROOT):
	$(call brief,fetch)tests/unpack-packages --suite unstable $$(dpkg --print-architecture) $@ godot

$(BUILD)/clients/godot: | $(GODOT_ROOT)
	@mkdir -p $(@D)
	$(call brief,link)ln -sfn $(GODOT_ROOT) $@

include clients/windows.mk

lint-clients: $(BUILD)/clients/godot
	BUILD=$(BUILD) tests/clients/lint-gdscript
	luacheck --quiet --config clients/lua/.luacheckrc clients/lua tests/clients
	flake8 --max-line-length 100 clients/python tests/clients
	MYPYPATH=clients/python mypy --strict --cache-dir $(BUILD)/mypy clients/python tests/clients
	@mkdir -p $(BUILD)/clients
	mcs -warn:4 -warnaserror -target:library -out:$(BUILD)/clients/Earfield.dll \
		clients/unity/Runtime/Core/*.cs
