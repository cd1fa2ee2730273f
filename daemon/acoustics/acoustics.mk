# Geometry needs Assimp and Embree 3. Without them, or with GEOMETRY=no, meshes are refused.
# Include this after `objects` is defined.

ifndef GEOMETRY
GEOMETRY := $(shell $(CC) $(CPPFLAGS) -E -include assimp/version.h -include embree3/rtcore.h \
	-x c /dev/null >/dev/null 2>&1 && echo yes || echo no)
endif

ifeq ($(GEOMETRY),no)
TRACE_BACKEND := daemon/acoustics/backend/absent.c
else
TRACE_BACKEND := daemon/acoustics/backend/assimp.c daemon/acoustics/backend/embree.c
override LDLIBS += -lassimp -lembree3
endif

# Rewritten only when the choice changes, which then rebuilds the library.
GEOMETRY_CHOICE := $(BUILD)/geometry-choice
$(shell mkdir -p $(BUILD); grep -qsx $(GEOMETRY) $(GEOMETRY_CHOICE) || \
	echo $(GEOMETRY) >$(GEOMETRY_CHOICE))
$(GEOMETRY_CHOICE):
	@mkdir -p $(@D) && echo $(GEOMETRY) >$@

$(call objects,$(TRACE_BACKEND)): $(GEOMETRY_CHOICE)
$(BUILD)/libcore.a: $(call objects,$(TRACE_BACKEND))
