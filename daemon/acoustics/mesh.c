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

Mesh *mesh_ref(const Mesh *mesh)
{
    return g_atomic_rc_box_acquire((Mesh *)mesh);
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

Mesh *mesh_read(const char *path, const Space *space, GError **error)
{
    return open_mesh(path, space, false, error);
}

static void copy_into(Mesh *mesh, const Mesh *base)
{
    g_array_append_vals(mesh->vertices, base->vertices->data, base->vertices->len);
    g_array_append_vals(mesh->triangles, base->triangles->data, base->triangles->len);
    for (guint i = 0; i < base->parts->len; i++) {
        const Part *part = &g_array_index(base->parts, Part, i);
        Part copy = {part->first_triangle, g_strdup(part->object), g_strdup(part->material)};
        g_array_append_val(mesh->parts, copy);
    }
    mesh->bounds = base->bounds;
}

Mesh *mesh_extended(const Mesh *base, const char *name, const Vertex *corners, size_t count)
{
    g_autoptr(Mesh) mesh = mesh_new();
    if (base)
        copy_into(mesh, base);
    if (!base || g_array_index(mesh->parts, Part, mesh->parts->len - 1).material)
        g_array_append_vals(mesh->parts, &(Part){mesh->triangles->len, g_strdup(name)}, 1);
    for (uint32_t first = mesh->vertices->len, i = first; i < first + count; i += 3)
        g_array_append_vals(mesh->triangles, &(Triangle){{i, i + 1, i + 2}}, 1);
    g_array_append_vals(mesh->vertices, corners, count);
    for (const Vertex *v = corners; v < corners + count; v++)
        mesh->bounds = box_including(mesh->bounds, (Vec3){v->x, v->y, v->z});
    mesh->index = backend_index_new(mesh, NULL);
    return mesh->index ? g_steal_pointer(&mesh) : NULL;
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
