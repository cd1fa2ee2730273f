// Any scene that can be read can be saved into: with no change it stays as it is, and a new gain
// for each bus is what it then says.

#include "clients/ctl/save/rewrite.h"
#include "tests/fuzz/input.h"

static int own_line(const Setting *setting)
{
    return setting && !setting->is_shared ? setting->line : 0;
}

// As the server would tell of it.
static Change change_gain(const Section *bus)
{
    Change change = {
        "/bus", KIND_BUS, bus->name, KEY_GAIN, "gain", "0.1", .section_end = bus->line};
    for (guint i = 0; i < bus->settings->len; i++) {
        const Setting *setting = bus->settings->pdata[i];
        change.section_end = MAX(change.section_end, own_line(setting));
        if (key_family(setting->key) == KEY_GAIN)
            change.line = own_line(setting);
    }
    return change;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (may_name_a_folder(bytes, size))
        return -1;
    g_autoptr(Scene) scene = input_as_scene(bytes, size);
    if (!scene)
        return 0;
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(Change));
    g_autoptr(GPtrArray) report = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *same = rewrite_scene(scene->text, changes, report);
    g_assert_cmpstr(same, ==, scene->text);

    const GPtrArray *buses = scene->sections[KIND_BUS];
    for (guint i = 0; i < buses->len; i++) {
        Change change = change_gain(buses->pdata[i]);
        g_array_append_val(changes, change);
    }
    g_autofree char *text = rewrite_scene(scene->text, changes, report);
    g_autoptr(Scene) saved = input_as_scene((const uint8_t *)text, strlen(text));
    g_assert(saved && saved->sections[KIND_BUS]->len == buses->len);
    for (guint i = 0; i < buses->len; i++) {
        const Section *bus = saved->sections[KIND_BUS]->pdata[i];
        const Setting *db = settings_find(bus->settings, KEY_DB);
        g_assert(db ? db->numbers[0] == -20 : section_get(bus, KEY_GAIN)->numbers[0] == 0.1);
    }
    return 0;
}
