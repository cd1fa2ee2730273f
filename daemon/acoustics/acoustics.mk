# Geometry needs Assimp and Embree 3. Without them, or with GEOMETRY=no, meshes are refused.
# Include this after `objects` and `optional_sources` are defined.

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

$(eval $(call optional_sources,geometry,$(GEOMETRY),$(TRACE_BACKEND)))
