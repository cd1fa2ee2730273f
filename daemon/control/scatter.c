#include "daemon/control/state.h"

static Setting *draw_position(Control *control, const Thing *scatter)
{
    double angle = g_rand_double_range(control->random, 0, 2 * M_PI);
    double distance = control_draw(control, scatter, KEY_SCATTER_DISTANCE);
    Vec3 local = {distance * sin(angle), control_draw(control, scatter, KEY_SCATTER_HEIGHT),
                  distance * cos(angle)};
    Vec3 place = basis_to_world(&control->scene->world.axes, local);
    if (!thing_number(control, scatter, KEY_RELATIVE, 0))
        place = vec3_add(
            place, thing_point(control, things_find(control, KIND_LISTENER, NULL), KEY_POSITION));
    double numbers[3];
    vec3_store(numbers, place);
    return setting_of_numbers(KEY_POSITION, numbers, 3);
}

static void drop_one(Control *control, const Thing *scatter)
{
    g_autoptr(GPtrArray) overrides = settings_new();
    g_ptr_array_add(overrides, draw_position(control, scatter));
    // A looping one would never end, and they would pile up.
    g_ptr_array_add(overrides, setting_ref(setting_default(KEY_LOOP)));
    for (KeyId key = 0; key < KEY_COUNT; key++) {
        bool is_passed_on = key_belongs(key, KIND_SOUND) && key != KEY_LOOP;
        const Setting *setting = is_passed_on ? thing_own(scatter, key) : NULL;
        if (setting)
            g_ptr_array_add(overrides, setting_ref(setting));
    }
    g_ptr_array_add(overrides, setting_of_word(KEY_SCATTERED_BY, scatter->name));
    player_spawn(control, KIND_EMITTER, NULL, thing_own(scatter, KEY_SOUND), overrides);
}

void scatter_adopt(Control *control, Player *player)
{
    player->scatter = things_find_named(control, thing_own(&player->thing, KEY_SCATTERED_BY));
    const Setting *gate = player->scatter ? thing_own(player->scatter, KEY_GATE) : NULL;
    if (gate)
        thing_store(&player->thing, gate);
    else
        thing_forget(&player->thing, KEY_GATE);
}

static bool has_paused_tag(const Control *control, const Thing *thing)
{
    const Setting *names = thing_own(thing, KEY_TAGS);
    for (int i = 0; names && i < names->count; i++) {
        const Thing *tag = things_find(control, KIND_TAG, names->words[i]);
        if (tag && thing_number(control, tag, KEY_PAUSE, 0))
            return true;
    }
    return false;
}

// Sounds that cannot end would pile up: those born paused, and a live input.
static bool could_end(const Control *control, const Thing *scatter)
{
    return scatter->sound && !thing_own(scatter->sound, KEY_INPUT) &&
           !has_paused_tag(control, scatter) && !has_paused_tag(control, scatter->sound);
}

static void fire(Control *control, void *owner)
{
    Scatter *scatter = owner;
    if (could_end(control, &scatter->thing) && players_make_room(control, 1, 0, NULL))
        drop_one(control, &scatter->thing);
    scatter_play(control, scatter);
}

void scatter_play(Control *control, Scatter *scatter)
{
    scatter_play_in(control, scatter, control_draw(control, &scatter->thing, KEY_INTERVAL));
}

void scatter_play_in(Control *control, Scatter *scatter, double seconds)
{
    timer_set(control, &scatter->next, control->draft.frame + control_frames(control, seconds),
              fire, scatter);
}

void scatter_stop(Control *control, Scatter *scatter, Frame frames, EndReason reason)
{
    timer_cancel(&scatter->next);
    FOR_EACH_THING (Player, player, control, KIND_EMITTER)
        if (player->scatter == &scatter->thing)
            player_stop(control, player, frames, reason);
}

void scatter_follow_settings(Control *control, Scatter *scatter, KeyId key)
{
    scatter->thing.sound = things_find_named(control, thing_own(&scatter->thing, KEY_SOUND));
    if (key == KEY_COUNT || (key == KEY_INTERVAL && scatter->next.place))
        scatter_play(control, scatter);
    if (key != KEY_GATE)
        return;
    FOR_EACH_THING (Player, player, control, KIND_EMITTER)
        if (player->scatter == &scatter->thing)
            property_send(control, &player->thing, KEY_SCATTERED_BY, AT_ONCE);
}
