// The back end of a build without Assimp and Embree.
#include "daemon/acoustics/backend.h"

bool backend_is_present(GError **error)
{
    (void)refuse(error, "this earfield was built without geometry; install Assimp and Embree 3 "
                        "(libassimp-dev, libembree-dev) and build it again");
    return false;
}

// No mesh can exist, so nothing below is reached.

bool backend_import(Mesh *mesh G_GNUC_UNUSED, const char *path G_GNUC_UNUSED,
                    const Space *space G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    abort();
}

RayIndex *backend_index_new(const Mesh *mesh G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    abort();
}

void backend_index_free(RayIndex *index G_GNUC_UNUSED)
{
    abort();
}

bool backend_nearest(const RayIndex *index G_GNUC_UNUSED, const Ray *ray G_GNUC_UNUSED,
                     RayHit *hit G_GNUC_UNUSED)
{
    abort();
}

bool backend_blocks(const RayIndex *index G_GNUC_UNUSED, const Ray *ray G_GNUC_UNUSED)
{
    abort();
}

unsigned backend_shorten(const RayIndex *index G_GNUC_UNUSED, Bundle *bundle G_GNUC_UNUSED)
{
    abort();
}

void backend_visit(const RayIndex *index G_GNUC_UNUSED, Vec3 point G_GNUC_UNUSED,
                   double radius G_GNUC_UNUSED,
                   void (*visit)(void *data, uint32_t triangle) G_GNUC_UNUSED,
                   void *data G_GNUC_UNUSED)
{
    abort();
}
