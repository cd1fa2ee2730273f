#include "daemon/acoustics/mesh.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/acoustics/backend.h"

static void clear_part(void *data)
{
    Part *part = data;
    g_free(part->object);
    g_free(part->material);
}

static Mesh *mesh_new(void)
{
    Mesh *mesh = g_atomic_rc_box_new0(Mesh);
    // The terminator is padding: Embree reads the last vertex as four floats.
    mesh->vertices = g_array_new(TRUE, FALSE, sizeof(Vertex));
    mesh->triangles = g_array_new(TRUE, FALSE, sizeof(Triangle));
    mesh->parts = g_array_new(FALSE, FALSE, sizeof(Part));
    g_array_set_clear_func(mesh->parts, clear_part);
    mesh->bounds = box_empty();
    return mesh;
}

static void clear_mesh(gpointer data)
{
    Mesh *mesh = data;
    if (mesh->index)
        backend_index_free(mesh->index);
    g_array_unref(mesh->vertices);
    g_array_unref(mesh->triangles);
    g_array_unref(mesh->parts);
}

void mesh_free(Mesh *mesh)
{
    if (mesh)
        g_atomic_rc_box_release_full(mesh, clear_mesh);
}

static bool check_file(const char *path, GError **error)
{
    struct stat file;
    if (stat(path, &file) != 0 || access(path, R_OK) != 0)
        return refuse(error, "%s", g_strerror(errno));
    if (!S_ISREG(file.st_mode))
        return refuse(error, "%s",
                      S_ISDIR(file.st_mode) ? "a folder, not a mesh file" : "not an ordinary file");
    if (file.st_size == 0)
        return refuse(error, "the file is empty");
    if (file.st_size > (off_t)MESH_MEBIBYTES_MAX << 20)
        return refuse(
            error, "larger than the limit of %d MiB; export the collision mesh, without textures",
            MESH_MEBIBYTES_MAX);
    return true;
}

static bool read_triangles(Mesh *mesh, const char *path, const Space *space, GError **error)
{
    return backend_is_present(error) && check_file(path, error) &&
           backend_import(mesh, path, space, error) &&
           (mesh->triangles->len > 0 || refuse(error, "the mesh has no triangles"));
}

static Mesh *open_mesh(const char *path, const Space *space, bool for_rays, GError **error)
{
    g_autoptr(Mesh) mesh = mesh_new();
    bool read = read_triangles(mesh, path, space, error);
    if (read && for_rays)
        mesh->index = backend_index_new(mesh, error);
    if (for_rays ? mesh->index != NULL : read)
        return g_steal_pointer(&mesh);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

Mesh *mesh_load(const char *path, const Space *space, GError **error)
{
    return open_mesh(path, space, true, error);
}

bool mesh_check(const char *path, const Space *space, GError **error)
{
    g_autoptr(Mesh) mesh = open_mesh(path, space, false, error);
    return mesh;
}

const Part *mesh_part_of(const Mesh *mesh, uint32_t triangle)
{
    unsigned low = 0, high = mesh->parts->len;
    while (high - low > 1) {
        unsigned middle = (low + high) / 2;
        if (g_array_index(mesh->parts, Part, middle).first_triangle <= triangle)
            low = middle;
        else
            high = middle;
    }
    return &g_array_index(mesh->parts, Part, low);
}
