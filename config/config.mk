# The examples' sounds. The Makefile includes this.

SYNTH_SOURCES := $(wildcard config/synth/*.c)

.PHONY: examples clean-examples
all: examples
examples: config/sounds/.made

$(BUILD)/synth: $(call objects,$(SYNTH_SOURCES))
	$(LINK)

# They depend on the sources rather than the program, so that a second BUILD leaves them alone.
config/sounds/.made: $(wildcard config/synth/*.[ch]) | $(BUILD)/synth
	$(call brief,write)$(BUILD)/synth $(@D)
	@touch $@

clean: clean-examples
clean-examples:
	$(RM) -r config/sounds
