#include "daemon/control/things/properties.h"

#include "daemon/model/rules.h"

const GlideRow *property_glide_row(const KindRow *row, KeyId key)
{
    for (const GlideRow *glide = row->glides; glide->key; glide++)
        if (glide->key == key_stem(key))
            return glide;
    return NULL;
}

Glide *property_glide(const Thing *thing, KeyId key)
{
    for (guint i = 0; thing->glides && i < thing->glides->len; i++)
        if (g_array_index(thing->glides, KeyGlide, i).key == key)
            return &g_array_index(thing->glides, KeyGlide, i).glide;
    return NULL;
}

static double final_value(const Thing *thing, KeyId key)
{
    const GlideRow *row = property_glide_row(thing->row, key);
    return row && row->value ? row->value(thing, key) : thing_number(thing, key);
}

double property_value(const Thing *thing, KeyId key)
{
    const Glide *glide = thing->is_dormant ? NULL : property_glide(thing, key);
    Frame now = thing_now(thing);
    return glide && now < glide->end ? rule_from_engine(key, glide_at(glide, now))
                                     : final_value(thing, key);
}

bool property_is_inherited(const Thing *player, KeyId key)
{
    return key_belongs(key, player->kind) && (key == KEY_TAGS || !thing_own(player, key));
}

void property_pin(Thing *thing, KeyId key)
{
    if (thing->kind == KIND_SOUND)
        for (const GList *link = thing->members.head; link; link = link->next)
            if (property_is_inherited(link->data, key))
                property_pin(link->data, key);
    Glide *glide = property_glide(thing, key);
    // Without its own value of a parameter it follows the parameter's, whatever glide it once had.
    bool is_outdated = key_stem(key) == KEY_OWN_PARAM && !thing_given(thing, key);
    if (!property_glide_row(thing->row, key) || (glide && !is_outdated))
        return;
    if (!thing->glides)
        thing->glides = g_array_sized_new(FALSE, FALSE, sizeof(KeyGlide), 1);
    KeyGlide held = {key, glide_holding(rule_to_engine(key, final_value(thing, key)))};
    if (glide)
        *glide = held.glide;
    else
        g_array_append_val(thing->glides, held);
}

static void send_move(Thing *thing, KeyId key, Move move)
{
    Timeline *timeline = &thing->tree->timeline;
    const GlideRow *row = property_glide_row(thing->row, key);
    if (row->send)
        row->send(thing, move);
    else
        thing_send(thing, (Command){COMMAND_GLIDE, row->target, .move = move});
    timeline_extend_horizon(timeline, timeline->now + move.frames - move.elapsed);
}

void property_move(Thing *thing, KeyId key, Move move)
{
    Glide *glide = property_glide(thing, key);
    if (glide)
        glide_start(glide, thing_now(thing), move);
    send_move(thing, key,
              glide && thing->is_held ? move_at_once(glide_at(glide, thing->held_at)) : move);
}

// The move that takes a glide up at `now`, once it has been set back to where it began.
static Move rest_of(const Glide *glide, Frame now)
{
    return (Move){glide->to, glide->end - glide->start, glide->shape, glide->partner,
                  now - glide->start};
}

// The engine knows nothing of this: it is given each value as it stands, and later the rest.
void properties_hold(Thing *thing, bool is_held)
{
    if (thing->is_held == is_held)
        return;
    Frame now = thing->tree->timeline.now, pause = now - thing_now(thing);
    thing->is_held = is_held;
    thing->held_at = now;
    for (guint i = 0; thing->glides && i < thing->glides->len; i++) {
        KeyGlide *each = &g_array_index(thing->glides, KeyGlide, i);
        Glide *glide = &each->glide;
        glide->start += pause;
        glide->end += pause;
        if (now >= glide->end || thing->is_dormant)
            continue;
        send_move(thing, each->key, move_at_once(is_held ? glide_at(glide, now) : glide->from));
        if (!is_held)
            send_move(thing, each->key, rest_of(glide, now));
    }
}

void property_move_from(Thing *thing, KeyId key, float from, Move move)
{
    property_pin(thing, key);
    property_move(thing, key, move_at_once(from));
    move.to = rule_to_engine(key, final_value(thing, key));
    property_move(thing, key, move);
}

void property_apply(Thing *thing, KeyId key, Pace pace)
{
    // A new sound is the one change that wakes a player.
    if (thing->is_dormant && key != KEY_SOUND)
        return;
    if (property_glide_row(thing->row, key))
        property_move(thing, key,
                      (Move){rule_to_engine(key, final_value(thing, key)),
                             timeline_frames(&thing->tree->timeline, pace.seconds),
                             KEYS[key].timing == TIMING_SECONDS_SHAPE ? pace.shape : FADE_LINEAR});
    else if (thing->row->apply)
        thing->row->apply(thing, key, pace);
    else
        thing_mark(thing);
}

void properties_send_all(Thing *thing)
{
    Frame now = thing_now(thing);
    for (const GlideRow *row = thing->row->glides; row->key; row++) {
        const Glide *glide = property_glide(thing, row->key);
        if (glide && now < glide->end)
            property_move_from(thing, row->key, glide->from, rest_of(glide, now));
        // A cleared emitter has the defaults already.
        else if (row->target >= EMITTER_GLIDES || thing_given(thing, row->key))
            property_apply(thing, row->key, AT_ONCE);
    }
    property_apply(thing, ALL_KEYS, AT_ONCE);
}

void thing_start(Thing *thing)
{
    thing_forget_all(thing);
    (thing->row->start ? thing->row->start : properties_send_all)(thing);
}

void property_set(Thing *thing, const Setting *setting)
{
    Pace pace = {MAX(setting->seconds, 0), setting->shape};
    if (pace.seconds > 0)
        property_pin(thing, setting->key);
    if (setting->key == KEY_TELEPORT)
        thing_store_numbers(thing, KEY_POSITION, setting->numbers, 3);
    else
        thing_store(thing, setting);
    property_apply(thing, setting->key, pace);
}

void property_send_in_traits(Thing *thing, Move move G_GNUC_UNUSED)
{
    thing_mark(thing);
}

Glide property_as_glide(const Thing *thing, KeyId key)
{
    const Glide *glide = property_glide(thing, key);
    if (!glide || thing_now(thing) >= glide->end)
        return glide_holding(rule_to_engine(key, final_value(thing, key)));
    // One that is held is still bound for its end, from a start that never comes.
    return thing->is_held
               ? (Glide){glide_at(glide, thing->held_at), glide->to, FRAME_NEVER - 1, FRAME_NEVER}
               : *glide;
}

static void add_member(GArray **keys, KeyId key)
{
    if (!KEYS[key].member)
        return;
    if (!*keys)
        *keys = g_array_new(FALSE, FALSE, sizeof(KeyId));
    for (guint i = 0; i < (*keys)->len; i++)
        if (g_array_index(*keys, KeyId, i) == key)
            return;
    g_array_append_val(*keys, key);
}

static void add_members(GArray **keys, const GPtrArray *settings)
{
    for (guint i = 0; settings && i < settings->len; i++)
        add_member(keys, ((const Setting *)settings->pdata[i])->key);
}

GArray *property_members(const Thing *thing, bool with_gliding)
{
    GArray *keys = NULL;
    const Thing *giver = thing;
    do {
        add_members(&keys, giver->section ? giver->section->settings : NULL);
        add_members(&keys, giver->settings);
    } while ((giver = giver->sound));
    for (guint i = 0; with_gliding && thing->glides && i < thing->glides->len; i++)
        add_member(&keys, g_array_index(thing->glides, KeyGlide, i).key);
    return keys;
}
