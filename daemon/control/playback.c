// Starting, updating and stopping players.

#include "daemon/control/state.h"

static void add(Control *control, Player *player, Command command)
{
    command.slot = player->emitter;
    batch_add(control, &player->thing, command);
}

static void send_pause(Control *control, Player *player)
{
    bool is_paused = thing_number(control, &player->thing, KEY_PAUSE, 0);
    for (int i = 0; i < player->tag_count; i++)
        is_paused |= thing_number(control, &player->tags[i].tag->thing, KEY_PAUSE, 0) != 0;
    if (is_paused != player->is_paused)
        add(control, player, (Command){COMMAND_PAUSE, is_paused, .frames = 0});
    player->is_paused = is_paused;
}

static void send_point(Control *control, Player *player, Placement placement, KeyId key)
{
    add(control, player,
        (Command){COMMAND_PLACE, placement, .point = thing_point(control, &player->thing, key)});
}

static void send_position(Control *control, Player *player, bool is_jump)
{
    send_point(control, player, is_jump ? PLACE_EMITTER_AT_ONCE : PLACE_EMITTER, KEY_POSITION);
    bool was_placed = player->is_placed;
    if (was_placed != (thing_own(&player->thing, KEY_POSITION) != NULL))
        traits_send_player(control, &player->thing);
    if (is_jump || !was_placed || player->started_at == control->draft.frame)
        tracing_occlude_now(control, player);
}

void player_send(Control *control, Player *player, KeyId key)
{
    if (key == KEY_POSITION || key == KEY_TELEPORT) {
        send_position(control, player, key == KEY_TELEPORT);
    } else if (key == KEY_FORWARD) {
        send_point(control, player, PLACE_EMITTER_FORWARD, KEY_FORWARD);
    } else if (key == KEY_PAUSE) {
        send_pause(control, player);
    } else if (!key_belongs(key, KIND_EMITTER) && key_belongs(key, KIND_AMBIENCE)) {
        traits_send_layer(control, &player->thing);
    } else if (key == KEY_SCATTERED_BY) {
        scatter_adopt(control, player);
        traits_send_player(control, &player->thing);
    } else if (key == KEY_TAGS) {
        player_join_tags(control, player);
        traits_send_player(control, &player->thing);
        send_pause(control, player);
    } else {
        traits_send_player(control, &player->thing);
    }
}

static void send_everything(Control *control, Player *player)
{
    Thing *thing = &player->thing;
    add(control, player, (Command){.type = COMMAND_CLEAR});
    player->is_paused = false;

    g_clear_pointer(&thing->changes, g_array_unref);
    player_send(control, player, KEY_TAGS);

    // A cleared emitter has the defaults of these already.
    const KeyId keys[] = {KEY_GAIN,      KEY_PITCH,    KEY_LOWPASS, KEY_REVERB,
                          KEY_OCCLUSION, KEY_POSITION, KEY_FORWARD};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (thing_given(thing, keys[i]))
            property_send(control, thing, keys[i], AT_ONCE);
    if (thing->kind == KIND_AMBIENCE) {
        traits_send_layer(control, thing);
        property_send(control, thing, KEY_WEIGHT, AT_ONCE);
        property_send(control, thing, KEY_MAX_WEIGHT, AT_ONCE);
    }
    tracing_start_over(control, player);
}

void player_refuse_start(Control *control, const Player *player, const char *cause)
{
    const Thing *thing = &player->thing;
    g_autoptr(GString) address = g_string_new(NULL);
    schema_append_address(address, thing->name ? thing->kind : KIND_ROOT, thing->name,
                          thing->name ? KEY_SPAWN : KEY_PLAY_SOUND);
    control_refuse(control, &control->draft.cause.peer, address->str, cause);
}

static void draw_variation(Control *control, const Thing *thing, Start *start)
{
    double offset = thing_number(control, thing, KEY_OFFSET, 0);
    start->offset = MAX(offset, 0) + control_draw(control, thing, KEY_RANDOM_OFFSET);
    start->share = offset == THE_WORD ? (float)g_rand_double(control->random) : 0;
    start->gain = db_to_gain((float)control_draw(control, thing, KEY_RANDOM_DB));
    start->pitch = (float)control_draw(control, thing, KEY_RANDOM_PITCH);
}

static void join_instances(Control *control, Player *player)
{
    GQueue *instances = &((Sound *)player->thing.sound)->instances;
    player_enqueue(player, NULL);
    guint most = (guint)thing_number(control, &player->thing, KEY_MAX_INSTANCES, 0);
    while (most && instances->length >= most)
        player_dismiss(control, g_queue_peek_head(instances), STOP_BY_RELEASE, END_REPLACED);
    player_enqueue(player, instances);
}

typedef enum { START_AFRESH, START_AGAIN, START_UNLESS_PLAYING } StartMode;

static void note_start(Control *control, Player *player, const Start *start,
                       const Setting *resumption)
{
    player->is_stopping = false;
    player->sample = start->sample;
    player->variation = ((Sound *)player->thing.sound)->last_variation;
    player->started_at = control->draft.frame;

    tracing_note_start(control, player);
    g_clear_pointer(&player->resumption, setting_unref);
    if (resumption)
        resume_adopt(control, player, resumption);
    else
        join_instances(control, player);
}

static void start(Control *control, Player *player, StartMode mode, const Setting *resumption)
{
    Start start = {.is_update = mode == START_UNLESS_PLAYING,
                   .is_recurring = control->draft.cause.is_recurring || player->scatter};
    g_autoptr(GError) error = NULL;
    if (!sound_choose(control, &player->thing, resume_variation(resumption), &start, &error)) {
        player_refuse_start(control, player, error->message);
        if (!player->is_live)
            player_retire(control, player);
        else if (mode == START_AFRESH) // its values are no longer those of what it plays
            player_dismiss(control, player, 0, END_FAILED);
        return;
    }
    draw_variation(control, &player->thing, &start);
    resume_draws(resumption, &start);
    player->run = start.run = ++control->players.runs;
    player->live_from = player->is_live ? player->live_from : control->draft.asked;
    player->is_live = true;
    player->is_recurring = start.is_recurring;
    if (mode == START_AFRESH)
        send_everything(control, player);
    if (!start.is_update)
        note_start(control, player, &start, resumption);
    batch_anchor(control, &player->thing);
    add(control, player, (Command){COMMAND_START, .start = start});
    if (resumption)
        resume_send(control, player);
}

void player_resume(Control *control, Player *player, const Setting *resumption)
{
    const Thing *sound = things_find_named(control, thing_own(&player->thing, KEY_SOUND));
    if (sound)
        player->thing.sound = sound;
    start(control, player, START_AFRESH, resumption);
}

void player_restart(Control *control, Player *player)
{
    player_resume(control, player, NULL);
}

void player_retrigger(Control *control, Player *player)
{
    // One that is stopping has not been kept up with its sound's values.
    bool is_current = player->is_live && !player->is_stopping;
    start(control, player, is_current ? START_AGAIN : START_AFRESH, NULL);
}

void player_play(Control *control, Player *player)
{
    thing_forget(&player->thing, KEY_PAUSE);
    property_send(control, &player->thing, KEY_PAUSE, AT_ONCE);
    player_retrigger(control, player);
}

void player_change_sound(Control *control, Player *player, const Setting *sound)
{
    const Thing *wanted = things_find_named(control, sound);
    if (!wanted || wanted == player->thing.sound)
        return;
    thing_store(&player->thing, sound);
    player->thing.sound = wanted;
    if (player->is_live && !player->is_stopping)
        start(control, player, START_AFRESH, NULL);
}

// The engine may have finished a one-shot that is still thought to be playing, so it has the last
// word on whether this is an update.
static void update(Control *control, Player *player, const GPtrArray *overrides)
{
    for (guint i = 0; i < overrides->len; i++) {
        const Setting *setting = overrides->pdata[i];
        if (!setting_equal(setting, thing_own(&player->thing, setting->key)))
            property_set(control, &player->thing, setting);
    }
    start(control, player, START_UNLESS_PLAYING, NULL);
}

Player *player_spawn(Control *control, Kind kind, const char *name, const Setting *sound_name,
                     const GPtrArray *overrides)
{
    const Thing *sound = things_find_named(control, sound_name);
    Player *player = name ? things_find(control, kind, name) : NULL;
    bool has_room = registry_room(&control->things[KIND_EMITTER]) > 0 &&
                    registry_room(&control->things[kind]) > 0;
    if (!sound || (!player && !has_room))
        return NULL;
    const Setting *resumption = settings_find(overrides, KEY_RESUME);
    if (player && player->is_live && !player->is_stopping && player->thing.sound == sound &&
        !resumption) {
        update(control, player, overrides);
        return player;
    }
    if (!player)
        player = player_new(control, kind, name);
    thing_forget_all(&player->thing);
    g_autoptr(Setting) own_sound = setting_of_word(KEY_SOUND, sound->name);
    thing_store(&player->thing, own_sound);
    for (guint i = 0; i < overrides->len; i++)
        if (overrides->pdata[i] != resumption)
            thing_store(&player->thing, overrides->pdata[i]);
    scatter_adopt(control, player);
    player_resume(control, player, resumption);
    if (!name)
        control->players.last_played = player;
    return player;
}

void player_stop(Control *control, Player *player, Frame frames, EndReason reason)
{
    if (!player_is_live_at(player, control->draft.asked))
        return;
    player->is_stopping = true;
    player_enqueue(player, NULL);
    add(control, player, (Command){COMMAND_STOP, reason, .frames = frames});
}

void player_dismiss(Control *control, Player *player, Frame frames, EndReason reason)
{
    player->live_from = 0;
    player_stop(control, player, frames, reason);
}

void player_seek(Control *control, Player *player, double seconds)
{
    if (player->is_live)
        add(control, player, (Command){COMMAND_SEEK, .number = seconds});
}

static bool inherits(const Player *player, KeyId key)
{
    return key_belongs(key, player->thing.kind) &&
           (key == KEY_TAGS || !thing_own(&player->thing, key));
}

void players_pin(Control *control, Sound *sound, KeyId key)
{
    for (const GList *link = sound->instances.head; link; link = link->next)
        if (inherits(link->data, key))
            property_pin(control, link->data, key);
}

void players_inherit(Control *control, Sound *sound, KeyId key, Pace pace)
{
    if (key == KEY_STREAM)
        sound_forget_samples(sound);
    for (const GList *link = sound->instances.head; link && key != KEY_COUNT; link = link->next) {
        Thing *player = link->data;
        // One may have been given its own value since the sound's was sent ahead to it.
        if (inherits(link->data, key) ||
            (batch_has_overtaken(control, player) && key_belongs(key, player->kind)))
            property_send(control, player, key, pace);
    }
}
