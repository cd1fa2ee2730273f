#include "clients/ctl/top/panels.h"

#include <math.h>
#include <string.h>

static const double METER_FLOOR_DB = -60, HOT_DB = -6, SILENCE_DB = -96, DEEPEST_DB = 24;

// Takes over the row's texts.
static void add_row(Panel *panel, Row row)
{
    g_array_append_val(panel->rows, row);
}

static void clear_row(gpointer data)
{
    Row *row = data;
    g_free(row->label);
    g_free(row->note);
    g_free(row->value);
}

static void add_meter(Panel *panel, const char *label, char *note, double db, Ink ink)
{
    char *value = db <= SILENCE_DB ? g_strdup("-inf") : g_strdup_printf("%.1f", db);
    add_row(panel, (Row){g_strdup(label), note, value, 1 - db / METER_FLOOR_DB, ink});
}

static void add_fraction(Panel *panel, const char *label, char *note, double fraction, Ink ink)
{
    add_row(panel, (Row){g_strdup(label), note, g_strdup_printf("%.2f", fraction), fraction, ink});
}

// What holds it back, then its effects.
static char *note_on_bus(const Entry *bus)
{
    GString *note = g_string_new(entry_number(bus, KEY_MUTE)    ? "muted"
                                 : entry_number(bus, KEY_PAUSE) ? "paused"
                                                                : "");
    if (note->len == 0 && fabs(entry_number(bus, KEY_DB)) >= 0.05)
        g_string_printf(note, "%+.1f dB", entry_number(bus, KEY_DB));
    const Message *effects = entry_reply(bus, KEY_EFFECTS);
    for (int i = 0; *reply_text(effects, i); i++)
        g_string_append_printf(note, "%s%s",
                               i           ? " > "
                               : note->len ? ", "
                                           : "",
                               reply_text(effects, i));
    return g_string_free(note, FALSE);
}

static void add_bus(Panel *panel, const Entry *bus)
{
    double level = entry_number(bus, KEY_METER);
    char *note = note_on_bus(bus);
    add_meter(panel, bus->name, note, level,
              level >= 0       ? INK_BAD
              : level > HOT_DB ? INK_WARNING
                               : INK_GOOD);
}

static void add_reduction(Panel *panel, const char *label, char *note, const Entry *entry)
{
    double db = entry_number(entry, KEY_REDUCTION);
    char *value = entry_reply(entry, KEY_REDUCTION) ? g_strdup_printf("%.1f", db) : g_strdup("");
    add_row(panel, (Row){g_strdup(label), note, value, db / DEEPEST_DB, INK_WARNING});
}

static void add_effect(Panel *panel, const Entry *effect)
{
    const char *type = entry_text(effect, KEY_EFFECT_TYPE);
    double mix = entry_number(effect, KEY_MIX);
    add_reduction(panel, effect->name,
                  mix < 1 ? g_strdup_printf("%s, mix %.2f", type, mix) : g_strdup(type), effect);
}

static void add_limiter(Panel *panel, const Entry *output)
{
    add_reduction(panel, "limiter",
                  g_str_equal(output->name, MAIN_NAME) ? NULL : g_strdup(output->name), output);
}

static void add_zone(Panel *panel, const Entry *zone)
{
    add_fraction(panel, zone->name, zone->kind == KIND_REVERB ? g_strdup("reverb") : NULL,
                 entry_number(zone, KEY_SHARE), INK_SHARE);
}

static void add_fade(Panel *panel, const Entry *tag)
{
    const char *state = entry_text(tag, KEY_TAG_STATE);
    if (strcmp(state, "idle") != 0)
        add_fraction(panel, tag->name, g_strdup(state), entry_number(tag, KEY_GAIN), INK_FADE);
}

static void add_each(Panel *panel, const Snapshot *things, Kind kind,
                     void (*add)(Panel *, const Entry *))
{
    const GPtrArray *entries = snapshot_entries(things, kind);
    for (guint i = 0; i < entries->len; i++)
        add(panel, entries->pdata[i]);
}

static void add_loudest(Panel *panel, const GPtrArray *replies)
{
    for (guint i = 0; i < replies->len; i++) {
        const Message *reply = replies->pdata[i];
        const char *id = reply_text(reply, 2), *sound = reply_text(reply, 3);
        add_meter(panel, *id ? id : "/play", strcmp(id, sound) != 0 ? g_strdup(sound) : NULL,
                  20 * log10(reply_number(reply, 1)), INK_GOOD);
    }
}

static void add_notices(Panel *panel, const GQueue *notices)
{
    for (const GList *link = notices->head; link; link = link->next) {
        const Notice *notice = link->data;
        g_autofree char *count = g_strdup_printf("x%d ", notice->repeats);
        char *line =
            g_strconcat(notice->time, " ", notice->repeats > 1 ? count : "", notice->text, NULL);
        add_row(panel, (Row){.label = line, .ink = INK_BAD});
    }
}

// So that those which are heard stay in sight when there is no room for all.
static int compare_heard_first(gconstpointer a, gconstpointer b)
{
    return (((const Row *)b)->bar > 0) - (((const Row *)a)->bar > 0);
}

void panels_fill(Panel panels[PANEL_COUNT], const Monitor *monitor)
{
    static const Panel empty[PANEL_COUNT] = {
        [PANEL_BUSES] = {"Buses", "dBFS", "none"},
        [PANEL_EFFECTS] = {"Effects", "reduction, dB", "none"},
        [PANEL_AMBIENCES] = {"Ambiences", "level", "none"},
        [PANEL_FADES] = {"Fades", "gain", "none under way"},
        [PANEL_LOUDEST] = {"Loudest", "dB", "silence"},
        [PANEL_ERRORS] = {"Errors", "", "none since top began", .is_prose = true},
    };
    for (PanelId id = 0; id < PANEL_COUNT; id++) {
        panels[id] = empty[id];
        panels[id].rows = g_array_new(FALSE, FALSE, sizeof(Row));
        g_array_set_clear_func(panels[id].rows, clear_row);
    }
    const Snapshot *things = monitor->shown.things;
    add_each(&panels[PANEL_BUSES], things, KIND_BUS, add_bus);
    add_each(&panels[PANEL_EFFECTS], things, KIND_OUTPUT, add_limiter);
    add_each(&panels[PANEL_EFFECTS], things, KIND_EFFECT, add_effect);
    add_each(&panels[PANEL_AMBIENCES], things, KIND_AMBIENCE, add_zone);
    add_each(&panels[PANEL_AMBIENCES], things, KIND_REVERB, add_zone);
    g_array_sort(panels[PANEL_AMBIENCES].rows, compare_heard_first);
    add_each(&panels[PANEL_FADES], things, KIND_TAG, add_fade);
    add_loudest(&panels[PANEL_LOUDEST], monitor->shown.loudest);
    add_notices(&panels[PANEL_ERRORS], &monitor->notices);
}

void panels_clear(Panel panels[PANEL_COUNT])
{
    for (PanelId id = 0; id < PANEL_COUNT; id++)
        g_array_unref(panels[id].rows);
}
