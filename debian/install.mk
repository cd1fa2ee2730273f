# Installing, the source tarball and the Debian packages. Include this after clients.mk, which has
# PREFIX, LIBDIR and the version.

TEST_PACKAGES += bash-completion man-db git
DEB_PACKAGES := build-essential debhelper fakeroot lintian git

# Under any other prefix, nothing is written outside it.
SYSTEM_PREFIX := $(filter /usr /usr/local,$(PREFIX:/=))

BINDIR = $(PREFIX)/bin
INCLUDEDIR = $(PREFIX)/include
DATADIR = $(PREFIX)/share
SYSCONFDIR = $(if $(SYSTEM_PREFIX),,$(PREFIX))/etc
MANDIR = $(DATADIR)/man
DOCDIR = $(DATADIR)/doc/earfield
PKGCONFIGDIR = $(LIBDIR)/pkgconfig
COMPLETIONDIR = $(DATADIR)/bash-completion/completions
UNITDIR = $(PREFIX)/lib/systemd/system
# Of the two, systemd searches only share/ under ~/.local.
USERUNITDIR = $(if $(SYSTEM_PREFIX),$(PREFIX)/lib,$(DATADIR))/systemd/user
SYSUSERSDIR = $(PREFIX)/lib/sysusers.d
LDCONFIG = $(if $(DESTDIR),,$(if $(SYSTEM_PREFIX),ldconfig))

DIRECTORIES := PREFIX BINDIR LIBDIR INCLUDEDIR DATADIR SYSCONFDIR MANDIR DOCDIR PKGCONFIGDIR \
	COMPLETIONDIR UNITDIR USERUNITDIR SYSUSERSDIR
MAN_PAGES := $(addprefix $(BUILD)/man/,earfield.1 earfieldctl.1 earfield.7)
RELEASE := earfield-$(LIBEARFIELD_VERSION)
TARBALL := $(BUILD)/$(RELEASE).tar.gz

quoted = '$(subst ','\'',$1)'
INSTALL_FILES = $(foreach name,BUILD DESTDIR $(DIRECTORIES),$(name)=$(call quoted,$($(name)))) \
	debian/install-files

.PHONY: install uninstall dist deb distcheck upgradecheck freshcheck

all: $(MAN_PAGES)

install: all
	@$(INSTALL_FILES) install $(DIRECTORIES)
	$(LDCONFIG)

uninstall:
	@$(INSTALL_FILES) uninstall $(DIRECTORIES)
	$(LDCONFIG)

$(BUILD)/man/%.1: docs/man/%.1.in $(BUILD)/% docs/man/help.awk docs/man/roff.awk
	@mkdir -p $(@D)
	$(call man_page,help) -v program=$(BUILD)/$* $< >$@

$(BUILD)/man/earfield.7: docs/man/earfield.7.in $(BUILD)/earfield docs/man/reference.awk \
		docs/man/roff.awk
	@mkdir -p $(@D)
	$(call man_page,reference) -v program=$(BUILD)/earfield $< >$@

man_page = $(call brief,write)LC_ALL=C awk -f docs/man/roff.awk -f docs/man/$1.awk \
	-v version=$(LIBEARFIELD_VERSION)

dist:
	@mkdir -p $(BUILD)
	debian/make-tarball $(RELEASE) $(TARBALL)

# Built from the tarball, so that neither this tree's objects nor its make variables get in.
deb:
	@$(call install_packages,$(DEB_PACKAGES))
	@+$(AGAIN) dist
	$(RM) -r $(BUILD)/deb
	mkdir $(BUILD)/deb
	tar -xf $(TARBALL) -C $(BUILD)/deb
	cd $(BUILD)/deb/$(RELEASE) && env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin \
		DEB_BUILD_OPTIONS="$$DEB_BUILD_OPTIONS" dpkg-buildpackage --no-sign -J$(JOBS)
	$(RM) -r $(BUILD)/deb/$(RELEASE)
	lintian --fail-on error,warning $(BUILD)/deb/*.changes

distcheck: upgradecheck
	BUILD=$(BUILD) JOBS=$(JOBS) tests/install/distcheck.sh

# The last release's sources and packages, made from the commit that tests/stored names.
LAST_STORED := $(lastword $(shell ls -v tests/stored/*/commit))
RELEASED := $(BUILD)/released/$(notdir $(LAST_STORED:/commit=))

$(RELEASED)/made: $(LAST_STORED)
	$(RM) -r $(@D)
	git clone -q --no-checkout . $(@D)
	git -C $(@D) checkout -q $$(cat $<)
	$(MAKE) -C $(@D) BUILD=build deb
	$(MAKE) -C $(@D) BUILD=build examples
	touch $@

upgradecheck: deb $(RELEASED)/made
	@$(call install_packages,$(DEMO_PACKAGES) $(TEST_PACKAGES) debootstrap)
	@+$(AGAIN) all $(TEST_TOOLS)
	cd $(RELEASED) && BUILD=$(abspath $(BUILD)) tests/run-tests 1 tests/examples/test_manual.sh
	$(RM) -r $(BUILD)/upgrade
	mkdir -p $(BUILD)/upgrade/old $(BUILD)/upgrade/new
	cp $(RELEASED)/build/deb/*.deb $(BUILD)/upgrade/old
	cp $(BUILD)/deb/*.deb $(BUILD)/upgrade/new
	cp --parents tests/install/upgrade.sh tests/live/lib.sh $(BUILD)/upgrade
	tests/install/in-root $(THIS_SUITE) $(BUILD)/upgrade tests/install/upgrade.sh

THIS_SUITE = $(shell . /etc/os-release && echo $$VERSION_CODENAME)
SUITES ?= bookworm trixie
GOALS ?= demo test

# The root has a network in common with this system, so the demo is kept off the usual ports.
freshcheck: dist
	@$(call install_packages,debootstrap)
	$(RM) -r $(BUILD)/$(RELEASE)
	tar -xf $(TARBALL) -C $(BUILD)
	set -e; for suite in $(SUITES); do \
		tests/install/in-root $$suite $(BUILD)/$(RELEASE) \
			env DEMO_PORT=0 DEMO_WEB=127.0.0.1:0 make $(GOALS) </dev/null; \
	done
