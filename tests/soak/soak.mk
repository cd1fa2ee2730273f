# Long runs, which CI leaves out. The Makefile includes this.

SOAK_HOURS ?= 24
SOAK_MINUTES ?= 10
CHAOS_MINUTES ?= 60

.PHONY: soak soak-offline soak-live soak-chaos

soak:
	@$(call install_packages,$(DEMO_PACKAGES) $(TEST_PACKAGES))
	@+$(AGAIN) soak-offline soak-live soak-chaos

soak-offline: $(BUILD)/tests/soak/offline
	G_SLICE=always-malloc $< $(SOAK_HOURS)

soak-live: all $(TEST_TOOLS)
	BUILD=$(BUILD) tests/soak/live.sh $(SOAK_MINUTES)

soak-chaos: all $(TEST_TOOLS)
	BUILD=$(BUILD) EARFIELD_CHAOS_SECONDS=$$(($(CHAOS_MINUTES) * 60)) tests/chaos/test_chaos.sh
