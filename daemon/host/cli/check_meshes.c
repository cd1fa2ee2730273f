#include "daemon/host/cli/check_meshes.h"

#include <stdio.h>

#include "daemon/acoustics/material.h"
#include "daemon/acoustics/mesh.h"
#include "protocol/text/printable.h"

enum { NAMES_SHOWN_MAX = 8 };

// The faces that one material has matched.
typedef struct {
    unsigned triangles;
    GPtrArray *names; // the first few
} Tally;

static void count_part(Tally *tally, const Mesh *mesh, guint index)
{
    const Part *part = &g_array_index(mesh->parts, Part, index);
    guint end = index + 1 < mesh->parts->len ? part[1].first_triangle : mesh->triangles->len;
    char *name = *part->material ? part->material : part->object;
    tally->triangles += end - part->first_triangle;
    if (!tally->names)
        tally->names = g_ptr_array_new();
    if (tally->names->len <= NAMES_SHOWN_MAX &&
        !g_ptr_array_find_with_equal_func(tally->names, name, g_str_equal, NULL))
        g_ptr_array_add(tally->names, name);
}

static void print_tally(const char *label, Tally *tally)
{
    if (!tally->names)
        return;
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "  %s: %u triangles, of", label, tally->triangles);
    for (guint i = 0; i < tally->names->len; i++)
        g_string_append_printf(line, "%s %s", i ? "," : "",
                               i < NAMES_SHOWN_MAX ? (char *)tally->names->pdata[i] : "and more");

    puts(make_printable(line->str));
    g_ptr_array_unref(tally->names);
}

static void print_materials(const Scene *scene, const Section *geometry, const Mesh *mesh)
{
    const GPtrArray *materials = scene->sections[KIND_MATERIAL];
    Matcher matcher = matcher_new();
    for (guint i = 0; i < materials->len; i++)
        matcher_add(
            &matcher,
            (const char *const *)section_get(materials->pdata[i], KEY_MATERIAL_MATCH)->words);
    // The first is for the faces that match none.
    g_autofree Tally *tallies = g_new0(Tally, materials->len + 1);
    for (guint i = 0; i < mesh->parts->len; i++)
        count_part(&tallies[1 + matcher_first(&matcher, &g_array_index(mesh->parts, Part, i))],
                   mesh, i);
    matcher_clear(&matcher);

    printf("[geometry %s] is made of\n", geometry->name);
    for (guint i = 0; i < materials->len; i++)
        print_tally(((const Section *)materials->pdata[i])->name, &tallies[1 + i]);
    const Setting *own = section_get(geometry, KEY_MATERIAL);
    g_autofree char *rest =
        g_strconcat("no match", own ? ", so " : NULL, own ? own->words[0] : NULL, NULL);
    print_tally(rest, tallies);
}

void check_meshes(const Scene *scene, Faults *faults)
{
    Space space = {scene->world.axes, scene->world.units_per_metre};
    for (guint i = 0; i < scene->sections[KIND_GEOMETRY]->len; i++) {
        const Section *geometry = scene->sections[KIND_GEOMETRY]->pdata[i];
        const Setting *file = section_get(geometry, KEY_MESH);
        GError *error = NULL;
        // The reader has reported any file that is missing.
        if (!file || !g_file_test(file->words[0], G_FILE_TEST_EXISTS))
            continue;
        g_autoptr(Mesh) mesh = mesh_read(file->words[0], &space, &error);
        if (mesh)
            print_materials(scene, geometry, mesh);
        else
            faults_take(faults, file->line, "", &error);
    }
}
