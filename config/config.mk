# The examples' sounds, and the scores of those that move. The Makefile includes this.

SYNTH_SOURCES := $(wildcard config/synth/*.c)
ROUTE_SCORES := $(patsubst %.route,%.score,$(wildcard config/*.route))

.PHONY: examples clean-examples
all: examples
examples: config/sounds/.made $(ROUTE_SCORES)

$(BUILD)/synth: $(call objects,$(SYNTH_SOURCES))
	$(LINK)

# They depend on the sources rather than the program, so that a second BUILD leaves them alone.
config/sounds/.made: $(wildcard config/synth/*.[ch]) | $(BUILD)/synth
	$(call brief,write)$(BUILD)/synth $(@D)
	@touch $@

config/%.score: config/%.route config/route.awk
	$(call brief,write)LC_ALL=C awk -f config/route.awk $< >$@

clean: clean-examples
clean-examples:
	$(RM) -r config/sounds $(ROUTE_SCORES)
