#include "daemon/control/query/health.h"

#include "daemon/control/level/geometry.h"
#include "daemon/control/players/sounds.h"
#include "daemon/control/things/values.h"

// A disk that has gone takes thousands of files with it, and the text must fit a packet.
enum { FAULTS_NAMED_MAX = 12 };

static void add_meshes(const Tree *tree, GPtrArray *faults)
{
    FOR_EACH_THING (Geometry, geometry, tree, KIND_GEOMETRY)
        if (geometry_lacks_mesh(geometry))
            g_ptr_array_add(faults,
                            g_strdup_printf("%s: this mesh cannot be read",
                                            thing_get(&geometry->thing, KEY_MESH)->words[0]));
}

char *health_text(Tree *tree)
{
    const Host *host = &tree->replies.host;
    g_autoptr(GPtrArray) faults = g_ptr_array_new_with_free_func(g_free);
    if (host->add_faults)
        host->add_faults(host->context, faults);
    if (engine_voice_counts(tree->engine).shed)
        g_ptr_array_add(faults, g_strdup("voices are shed, as the processor cannot mix them all"));
    if (tree->refused_edit)
        g_ptr_array_add(faults, g_strdup_printf("the last edit of %s was refused: %s",
                                                tree->scene->path, tree->refused_edit));
    sounds_add_faults(tree, faults, FAULTS_NAMED_MAX + 1);
    add_meshes(tree, faults);

    GString *text = g_string_new(faults->len ? "" : HEALTH_OK);
    for (guint i = 0; i < MIN(faults->len, FAULTS_NAMED_MAX + 1); i++) {
        g_autoptr(GString) fault =
            g_string_new(i < FAULTS_NAMED_MAX ? faults->pdata[i] : "and more: see the log");
        g_string_replace(fault, HEALTH_SEPARATOR, ", ", 0);
        g_string_append_printf(text, "%s%s", i ? HEALTH_SEPARATOR : "", fault->str);
    }
    return g_string_free(text, FALSE);
}
