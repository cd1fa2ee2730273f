# earfieldctl, with its inspector's page built in. Include this after `objects` is defined.

# Debian's Node would displace one from elsewhere, so it is asked for only where there is none.
NODE_PACKAGES = $(if $(shell command -v node),,nodejs) $(if $(shell command -v npm),,npm)
BUILD_PACKAGES += libmicrohttpd-dev libncurses-dev
TEST_PACKAGES += chromium firefox-esr curl jq tmux $(NODE_PACKAGES)
LINT_PACKAGES += $(NODE_PACKAGES)

CTL_LIBRARIES := libmicrohttpd ncursesw
LIBRARY_FLAGS += $(patsubst -I%,-isystem %,\
	$(shell pkg-config --cflags-only-I $(CTL_LIBRARIES) 2>/dev/null))
CTL_LINKS := $(shell pkg-config --libs $(CTL_LIBRARIES) 2>/dev/null)

CTL_SOURCES := $(wildcard clients/ctl/*.c clients/ctl/*/*.c)
PAGE := clients/ctl/web/page

$(BUILD)/earfieldctl: $(call objects,$(CTL_SOURCES) $(PROTOCOL)) $(BUILD)/obj/page.o
	$(LINK) $(CTL_LINKS)

$(BUILD)/tests/inspector/test_saving: $(call objects,clients/ctl/snapshot.c \
	$(addprefix clients/ctl/save/,change.c line.c rewrite.c)) | examples

# The folder is there for the file that has been removed from it.
$(BUILD)/page.c: clients/ctl/web/embed.sh $(PAGE) $(wildcard $(PAGE)/*)
	@mkdir -p $(@D)
	$(call brief,write)$< $(PAGE)/* >$@

$(BUILD)/obj/page.o: $(BUILD)/page.c
	@mkdir -p $(@D)
	$(COMPILE) -o $@ $<

# npm's packages lie in the build folder, where the linters' searches of tests/ do not go.
NODE_MODULES := tests/inspector/node_modules

$(NODE_MODULES)/.package-lock.json: tests/inspector/package.json tests/inspector/package-lock.json
	@mkdir -p $(BUILD)/npm
	cp $^ $(BUILD)/npm
	cd $(BUILD)/npm && npm ci --ignore-scripts --no-audit --no-fund
	ln -sfnr $(BUILD)/npm/node_modules $(NODE_MODULES)

.PHONY: lint-web pictures
shell lint-web pictures: $(NODE_MODULES)/.package-lock.json
lint-all: lint-web

lint-web:
	$(NODE_MODULES)/.bin/prettier --print-width 100 --log-level warn --check \
		$(PAGE)/*.js $(PAGE)/*.css $(PAGE)/*.html tests/inspector/*.js
	$(NODE_MODULES)/.bin/tsc -p tests/inspector
	$(NODE_MODULES)/.bin/eslint -c tests/inspector/eslint.config.js $(PAGE) tests/inspector/*.js

pictures: all
	BUILD=$(BUILD) tests/inspector/pictures.sh
