# Long runs, which CI leaves out. The Makefile includes this.

SOAK_HOURS ?= 24
SOAK_MINUTES ?= 10

.PHONY: soak soak-offline soak-live

soak:
	@$(INSTALL_PACKAGES) $(BUILD_PACKAGES) $(DEMO_PACKAGES) $(TEST_PACKAGES)
	@+$(AGAIN) soak-offline soak-live

soak-offline: $(BUILD)/tests/soak/offline
	G_SLICE=always-malloc $< $(SOAK_HOURS)

soak-live: all $(TEST_TOOLS)
	BUILD=$(BUILD) tests/soak/live.sh $(SOAK_MINUTES)
