// What a dump says of each thing.

#include "daemon/control/state.h"
#include "daemon/model/curve.h"
#include "protocol/text/score.h"

Atom dump_frames(const Control *control, Frame frames)
{
    return dump_seconds((double)frames / control->rate);
}

static void add(Scribe *scribe, Atom atom)
{
    g_array_append_val(scribe->atoms, atom);
}

// Writes a line of the atoms added so far. What has no name of its own is addressed at the root.
static void write_line(Scribe *scribe, const Thing *thing, KeyId key)
{
    bool is_root = !thing || (kind_is_player(thing->kind) && !thing->name);
    schema_append_address(g_string_truncate(scribe->address, 0), is_root ? KIND_ROOT : thing->kind,
                          is_root ? NULL : thing->name, key);
    g_string_append(scribe->text, "0 ");
    score_append_message(scribe->text, &(Message){scribe->address->str, (int)scribe->atoms->len,
                                                  (Atom *)scribe->atoms->data});
    g_string_append_c(scribe->text, '\n');
    g_array_set_size(scribe->atoms, 0);
}

// One whose section or sound has left the scene has lost its values.
static bool can_be_restored(const Thing *player)
{
    return player && player->sound && thing_is_present(player->sound) &&
           (player->section || settings_find(player->settings, KEY_SOUND));
}

// A reload may have taken away what a message named, and a line with that name would be refused.
static bool is_gone(const Scribe *scribe, KeyId key, const char *name)
{
    g_autofree char *bus = NULL;
    if (key == KEY_CURVE_INPUT && curve_read_input(name, &bus) != INPUT_PARAM && bus)
        return !things_find(scribe->control, KIND_BUS, bus);
    Kind kind = KEYS[key].refers;
    if (kind_is_player(kind))
        return !can_be_restored(things_find(scribe->control, kind, name));
    return kind != KIND_ROOT && !KINDS[kind].is_implicit &&
           !things_find(scribe->control, kind, name);
}

static bool is_void(const Scribe *scribe, const Setting *setting)
{
    return KEYS[setting->key].type == TYPE_NAME && is_gone(scribe, setting->key, setting->words[0]);
}

// As one string, since it may stand among a spawn's other keys.
static void add_list(Scribe *scribe, const Setting *setting)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (int i = 0; i < setting->count; i++)
        if (!is_gone(scribe, setting->key, setting->words[i]))
            g_string_append_printf(list, list->len ? " %s" : "%s", setting->words[i]);
    add(scribe, TEXT_ATOM(g_string_chunk_insert(scribe->lists, list->str)));
}

// Most numbers arrived as floats, and 0.3 reads better than 0.30000001192092896. A place keeps
// every digit, as a float's shortest spelling can be off by a lot far from the origin.
static void add_value(Scribe *scribe, const Setting *setting)
{
    if (KEYS[setting->key].type == TYPE_NAMES)
        return add_list(scribe, setting);
    bool are_floats = !setting->words;
    for (int i = 0; i < setting->count && are_floats; i++)
        are_floats =
            (float)setting->numbers[i] == setting->numbers[i] && fabs(setting->numbers[i]) < 1024;
    setting_append_atoms(setting, are_floats ? ATOM_FLOAT : ATOM_DOUBLE, scribe->atoms);
}

static void write_settings(Scribe *scribe, const Thing *thing)
{
    for (guint i = 0; thing->settings && i < thing->settings->len; i++) {
        const Setting *setting = thing->settings->pdata[i];
        if (is_void(scribe, setting) || setting->key == KEY_GATE)
            continue;
        add_value(scribe, setting);
        if (setting->key == KEY_VALUE)
            add(scribe, INTEGER_ATOM(0)); // and not with the parameter's own glide
        bool is_jump = setting->key == KEY_POSITION && thing->kind == KIND_LISTENER;
        write_line(scribe, thing, is_jump ? KEY_TELEPORT : setting->key);
    }
}

static void write_glides(Scribe *scribe, const Thing *thing)
{
    for (guint i = 0; thing->changes && i < thing->changes->len; i++) {
        const Change *change = &g_array_index(thing->changes, Change, i);
        if (change->glide.end <= MAX(scribe->frame, change->glide.start))
            continue;
        resume_describe_glide(scribe->control, thing, change, scribe->frame, scribe->atoms);
        write_line(scribe, thing, KEY_UNDERWAY);
    }
}

static Atom time_until(const Scribe *scribe, Frame frame)
{
    return dump_frames(scribe->control, MAX(frame - scribe->frame, 1));
}

static void write_timer(Scribe *scribe, const Thing *thing, const Timer *timer, KeyId key)
{
    if (!timer->place)
        return;
    add(scribe, time_until(scribe, timer->frame));
    write_line(scribe, thing, key);
}

static void write_times(Scribe *scribe, const Thing *thing)
{
    if (thing->kind == KIND_TAG) {
        write_timer(scribe, thing, &((const Tag *)thing)->lease, KEY_LEASE);
    } else if (thing->kind == KIND_PARAM) {
        write_timer(scribe, thing, &((const Param *)thing)->stale, KEY_DUE);
    } else if (thing->kind == KIND_SCATTER) {
        const Timer *next = &((const Scatter *)thing)->next;
        write_timer(scribe, thing, next, KEY_DUE);
        if (!next->place)
            write_line(scribe, thing, KEY_STOP);
    } else if (thing->kind == KIND_CLOCK) {
        ClockPlace place = clock_place(scribe->control);
        add(scribe, INTEGER_ATOM(place.bar));
        add(scribe, DOUBLE_ATOM(round(place.beat * 1e8) / 1e8));
        write_line(scribe, thing, KEY_SEEK_CLOCK);
    }
}

static void write_kind(Scribe *scribe, Kind kind)
{
    FOR_EACH_THING (Thing, thing, scribe->control, kind) {
        if (!thing_is_present(thing))
            continue;
        write_settings(scribe, thing);
        write_glides(scribe, thing);
        write_times(scribe, thing);
    }
}

static void write_spawn(Scribe *scribe, const Player *player, const Bookmark *mark)
{
    const Thing *thing = &player->thing;
    add(scribe, TEXT_ATOM(thing->sound->name));
    for (guint i = 0; thing->settings && i < thing->settings->len; i++) {
        const Setting *setting = thing->settings->pdata[i];
        if (setting->key == KEY_SOUND || !key_belongs(setting->key, thing->kind) ||
            is_void(scribe, setting))
            continue;
        add(scribe, TEXT_ATOM(KEYS[setting->key].name));
        add_value(scribe, setting);
    }
    add(scribe, TEXT_ATOM(KEYS[KEY_RESUME].name));
    resume_describe(scribe->control, player, mark, scribe->atoms);
    write_line(scribe, thing, thing->name ? KEY_SPAWN : KEY_PLAY_SOUND);
}

// The engine may not yet have heard of the latest start or stop.
static bool is_playing(const Player *player, const Bookmark *mark)
{
    bool awaits_stop = player->is_stopping && !mark->progress.stop.left;
    return player->is_live && !mark->has_ended && !awaits_stop;
}

// The timer that started one of these is in the dump too, and would start it a second time.
static bool is_nameless_latecomer(const Scribe *scribe, const Player *player)
{
    uint32_t runs = scribe->control->players.runs;
    return !player->thing.name && runs - player->run < runs - scribe->runs;
}

void scribe_player(Scribe *scribe, uint32_t slot, const Bookmark *mark)
{
    const Player *player = players_at(scribe->control, slot);
    if (!can_be_restored((const Thing *)player) || is_nameless_latecomer(scribe, player))
        return;
    const Thing *thing = &player->thing;
    if (player->starts_over)
        return write_settings(scribe, thing);
    Bookmark unbegun = {.progress.seconds =
                            MAX(thing_number(scribe->control, thing, KEY_OFFSET, 0), 0)};
    if (mark->run != player->run || (!mark->has_begun && !mark->has_ended))
        mark = &unbegun;
    bool plays = is_playing(player, mark);
    // One that has ended is kept for `play`, if it has a name.
    if (!plays && !thing->name)
        return;
    if (settings_find(thing->settings, KEY_SOUND)) {
        write_spawn(scribe, player, plays ? mark : &unbegun);
    } else {
        write_settings(scribe, thing);
        if (plays) {
            resume_describe(scribe->control, player, mark, scribe->atoms);
            write_line(scribe, thing, KEY_RESUME);
        }
    }
    if (plays)
        write_glides(scribe, thing);
    else
        write_line(scribe, thing, KEY_KILL);
}

void scribe_things(Scribe *scribe)
{
    for (const Kind *kind = STAGING_ORDER; *kind != KIND_COUNT; kind++)
        if (!kind_is_player(*kind))
            write_kind(scribe, *kind);
}

static void write_at(Scribe *scribe, const Message *message, Due due, const Thing *cue)
{
    bool is_next = due.frame == FRAME_NEVER ||
                   due.beat == clock_next(scribe->control, scribe->frame, due.is_bar);
    add(scribe, is_next ? TEXT_ATOM(due.is_bar ? "bar" : "beat") : time_until(scribe, due.frame));
    add(scribe, TEXT_ATOM(message->address));
    g_array_append_vals(scribe->atoms, message->atoms, message->count);
    write_line(scribe, cue && thing_is_present(cue) ? cue : NULL, KEY_AT);
}

// /at takes only the server's own addresses, so a sensor's message becomes its parameters'.
static void write_later(const Message *message, Due due, const Cause *cause, void *data)
{
    Scribe *scribe = data;
    if (address_is_ours(message->address))
        return write_at(scribe, message, due, cause->cue);
    const GPtrArray *params = foreign_params(scribe->control, message->address);
    for (guint i = 0; params && i < params->len; i++) {
        g_autofree Message *own =
            foreign_translate(scribe->control, params->pdata[i], message, NULL);
        if (own && foreign_is_for(params->pdata[i], message))
            write_at(scribe, own, due, NULL);
    }
}

void scribe_ending(Scribe *scribe)
{
    FOR_EACH_THING (Thing, scatter, scribe->control, KIND_SCATTER) {
        const Setting *gate = settings_find(scatter->settings, KEY_GATE);
        if (gate && thing_is_present(scatter) && !is_void(scribe, gate)) {
            add_value(scribe, gate);
            write_line(scribe, scatter, KEY_GATE);
        }
    }
    schedule_visit(&scribe->control->schedule, write_later, scribe);
}
