#include "daemon/control/state.h"

// Some 2,000 emitters start on one frame. Many more would make that period late.
enum { COMMANDS_PER_BATCH = 16384 };

const Kind STAGING_ORDER[] = {
    KIND_WORLD, KIND_LISTENER, KIND_SPEAKER, KIND_TAG,      KIND_PARAM,    KIND_CURVE,
    KIND_BUS,   KIND_REVERB,   KIND_TRACER,  KIND_GEOMETRY, KIND_DETECTOR, KIND_CLOCK,
    KIND_SOUND, KIND_AMBIENCE, KIND_EMITTER, KIND_SCATTER,  KIND_COUNT,
};

static Thing *make_thing(Control *control, const Section *section)
{
    static const size_t sizes[KIND_COUNT] = {
        [KIND_SOUND] = sizeof(Sound), [KIND_SCATTER] = sizeof(Scatter),   [KIND_TAG] = sizeof(Tag),
        [KIND_PARAM] = sizeof(Param), [KIND_GEOMETRY] = sizeof(Geometry),
    };
    if (kind_is_player(section->kind))
        return &player_new(control, section->kind, section->name)->thing;
    return thing_new(control, section->kind, section->name,
                     MAX(sizes[section->kind], sizeof(Thing)));
}

void staging_bind(Control *control)
{
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        const Registry *registry = &control->things[kind];
        FOR_EACH_THING (Thing, thing, control, kind)
            thing->section = NULL;
        const GPtrArray *sections = control->scene->sections[kind];
        for (guint i = 0; i < sections->len; i++) {
            const Section *section = sections->pdata[i];
            Thing *thing = section->name ? g_hash_table_lookup(registry->by_name, section->name)
                                         : things_next(control, kind, NULL);
            (thing ? thing : make_thing(control, section))->section = section;
        }
    }
}

void staging_introduce(Control *control, Thing *thing)
{
    if (kind_is_player(thing->kind)) {
        player_restart(control, (Player *)thing);
        batch_commit_past(control, COMMANDS_PER_BATCH);
    } else {
        properties_send_all(control, thing);
    }
}

static void start_from_the_top(Control *control)
{
    for (const Kind *kind = STAGING_ORDER; *kind != KIND_COUNT; kind++) {
        FOR_EACH_THING (Thing, thing, control, *kind) {
            // What is being cut off keeps its values, so that it does not jump as it fades.
            if (kind_is_player(*kind) && !thing->section)
                continue;
            thing_forget_all(thing);
            implicit_cancel_timers(thing);
            if (thing_is_present(thing))
                staging_introduce(control, thing);
        }
    }
    foreign_clear(&control->foreign);
    clock_start(control);
}

bool staging_open(Control *control, GError **error)
{
    staging_bind(control);
    sounds_load(control);
    g_autoptr(GHashTable) meshes = tracing_load_meshes(control, control->scene, error);
    if (!meshes)
        return false;
    tracing_adopt_meshes(control, meshes);
    start_from_the_top(control);
    return true;
}

void staging_panic(Control *control)
{
    schedule_drop_messages(&control->schedule, &control->draft.cause);
    batch_follow_all(control);
    FOR_EACH_THING (Scatter, scatter, control, KIND_SCATTER)
        timer_cancel(&scatter->next);
    const GPtrArray *players = control->things[KIND_EMITTER].by_slot;
    for (guint i = 0; i < players->len; i++)
        if (players->pdata[i])
            player_dismiss(control, players->pdata[i], 0, END_KILLED);
    FOR_EACH_THING (Thing, speaker, control, KIND_SPEAKER)
        batch_add(control, speaker, (Command){COMMAND_SPEAKER_TEST, .slot = speaker->slot});
    batch_add(control, NULL, (Command){.type = COMMAND_HUSH});
}

void staging_reset(Control *control)
{
    staging_panic(control);
    start_from_the_top(control);
}
