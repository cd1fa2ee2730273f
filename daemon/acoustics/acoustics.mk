# Geometry needs Assimp, and Embree 3 or 4. Without them, or with GEOMETRY=no, meshes are refused.
# Include this after `objects` and `optional_sources` are defined.

has_header = $(shell $(CC) $(CPPFLAGS) -E -include $1 -x c /dev/null >/dev/null 2>&1 && echo yes)
# backend/embree.c chooses its header in the same order.
EMBREE := $(firstword $(foreach name,embree4 embree3,$(if $(call has_header,$(name)/rtcore.h),$(name))))

ifndef GEOMETRY
GEOMETRY := $(or $(and $(EMBREE),$(call has_header,assimp/version.h)),no)
endif

ifeq ($(GEOMETRY),no)
TRACE_BACKEND := daemon/acoustics/backend/absent.c
else
TRACE_BACKEND := daemon/acoustics/backend/assimp.c daemon/acoustics/backend/embree.c
override LDLIBS += -lassimp -l$(or $(EMBREE),embree4)
endif

WITHOUT_geometry := geometry, so meshes are refused. It needs libassimp-dev and libembree-dev.
$(eval $(call optional_sources,geometry,$(GEOMETRY),$(TRACE_BACKEND)))

.PHONY: acoustics-picture
pictures: acoustics-picture
acoustics-picture: $(BUILD)/earfield examples
	BUILD=$(BUILD) tests/acoustics/picture.sh >$(BUILD)/acoustics.svg
	mv $(BUILD)/acoustics.svg docs/acoustics.svg
