#include "daemon/control/kinds/scatter.h"

#include "daemon/control/kinds/emitter.h"
#include "daemon/control/players/measures.h"
#include "daemon/control/players/playback.h"
#include "daemon/control/players/sounds.h"
#include "daemon/control/players/traits.h"
#include "daemon/control/things/dump_lines.h"
#include "daemon/control/things/listeners.h"
#include "daemon/control/things/properties.h"

typedef struct {
    Thing thing;
    Timer next;
} Scatter;

static Setting *draw_position(const Thing *scatter)
{
    double angle = g_rand_double_range(scatter->tree->random, 0, 2 * M_PI);
    double distance = thing_draw(scatter, KEY_SCATTER_DISTANCE);
    Vec3 local = {distance * sin(angle), thing_draw(scatter, KEY_SCATTER_HEIGHT),
                  distance * cos(angle)};
    Vec3 place = basis_to_world(&scatter->tree->scene->world.axes, local);
    if (!thing_number(scatter, KEY_RELATIVE))
        place = vec3_add(place, listener_place(audience_listener(scatter)));
    return setting_of_numbers(KEY_POSITION, (double[]){place.x, place.y, place.z}, 3);
}

static void drop_one(const Thing *scatter)
{
    g_autoptr(GPtrArray) overrides = settings_new();
    g_ptr_array_add(overrides, draw_position(scatter));
    // A looping one would never end, and they would pile up.
    g_ptr_array_add(overrides, setting_ref(setting_default(KEY_LOOP)));
    for (KeyId key = 0; key < KEY_COUNT; key++) {
        bool is_passed_on = key_belongs(key, KIND_SOUND) && key != KEY_LOOP;
        const Setting *setting = is_passed_on ? thing_own(scatter, key) : NULL;
        if (setting)
            g_ptr_array_add(overrides, setting_ref(setting));
    }
    g_autoptr(GArray) members = property_members(scatter, false);
    for (guint i = 0; members && i < members->len; i++) {
        const Setting *setting = thing_own(scatter, g_array_index(members, KeyId, i));
        if (setting)
            g_ptr_array_add(overrides, setting_ref(setting));
    }
    g_ptr_array_add(overrides, setting_of_word(KEY_SCATTERED_BY, scatter->name));
    player_spawn(scatter->tree, KIND_EMITTER, NULL, thing_own(scatter, KEY_SOUND), overrides, NULL);
}

static bool has_paused_tag(const Thing *thing)
{
    const Setting *names = thing_own(thing, KEY_TAGS);
    for (int i = 0; names && i < names->count; i++) {
        const Thing *tag = things_find(thing->tree, KIND_TAG, names->words[i]);
        if (tag && thing_number(tag, KEY_PAUSE))
            return true;
    }
    return false;
}

// Sounds that cannot end would pile up: those born paused, a live input, and what repeats.
static bool could_end(const Thing *scatter)
{
    return scatter->sound && !sound_is_endless(scatter->sound) && !has_paused_tag(scatter) &&
           !has_paused_tag(scatter->sound) && !traits_bus_is_paused(scatter);
}

static void play_in(Thing *scatter, double seconds)
{
    Timeline *timeline = &scatter->tree->timeline;
    timer_set(timeline, &((Scatter *)scatter)->next,
              timeline->now + timeline_frames(timeline, seconds));
}

static void fire(void *owner)
{
    Thing *scatter = owner;
    if (could_end(scatter) && players_make_room(scatter->tree, 1, 0, NULL))
        drop_one(scatter);
    play_in(scatter, thing_draw(scatter, KEY_INTERVAL));
}

static void create(Thing *scatter)
{
    ((Scatter *)scatter)->next = (Timer){fire, scatter};
}

static void apply(Thing *scatter, KeyId key, Pace pace G_GNUC_UNUSED)
{
    scatter->sound = things_find_named(scatter->tree, thing_own(scatter, KEY_SOUND));
    if (key == KEY_INTERVAL && ((Scatter *)scatter)->next.place)
        play_in(scatter, thing_draw(scatter, KEY_INTERVAL));
    for (const GList *link = scatter->members.head; link && key == KEY_GATE; link = link->next)
        thing_mark(link->data);
}

static void start(Thing *scatter)
{
    apply(scatter, KEY_SOUND, AT_ONCE);
    play_in(scatter, thing_draw(scatter, KEY_INTERVAL));
}

static void stop(Thing *scatter, Frame frames, EndReason reason)
{
    timer_cancel(&((Scatter *)scatter)->next);
    members_stop(scatter, frames, reason);
}

static void leave(Thing *scatter, Frame frames)
{
    timer_cancel(&((Scatter *)scatter)->next);
    members_leave(scatter, frames);
}

static bool act(Thing *scatter, const Request *request)
{
    if (request->key == KEY_PLAY)
        start(scatter);
    if (request->key == KEY_DUE)
        play_in(scatter, request->setting->numbers[0]);
    return request->key == KEY_PLAY || request->key == KEY_DUE;
}

static void dump(Thing *scatter, DumpLines *lines)
{
    const Timer *next = &((Scatter *)scatter)->next;
    dump_timer(lines, scatter, next, KEY_DUE);
    if (!next->place)
        dump_line(lines, scatter, KEY_STOP);
}

const KindRow SCATTER_ROW = {
    KIND_SCATTER,   sizeof(Scatter), .create = create,
    .start = start, .remove = leave, .act = act,
    .stop = stop,   .apply = apply,  .query = emitter_query_shared,
    .dump = dump,
};
