// What each verb does to one thing.

#include "daemon/control/state.h"

static void stop(Control *control, Thing *thing, const Setting *verb)
{
    EndReason reason = verb->key == KEY_KILL ? END_KILLED : END_STOPPED;
    Frame frames = verb->key == KEY_KILL ? 0
                   : verb->seconds >= 0  ? control_frames(control, verb->seconds)
                                         : STOP_BY_RELEASE;
    if (thing->kind == KIND_TAG)
        tag_stop(control, (Tag *)thing, frames, reason);
    else if (thing->kind == KIND_SCATTER)
        scatter_stop(control, (Scatter *)thing, frames, reason);
    else
        player_stop(control, (Player *)thing, frames, reason);
}

static void crossfade(Control *control, Tag *out, const Setting *verb)
{
    Tag *in = implicit_mention(control, KIND_TAG, verb->words[0]);
    if (in && in != out)
        tag_crossfade(control, out, in, verb);
}

static void schedule_at(Control *control, const Thing *owner, const Setting *at)
{
    if (rule_is_at_once(at))
        return; // its message is the next step
    Cause cause = control->draft.cause;
    // Brent's method: a chain of waits is a loop once it meets a line of the scene again.
    cause.is_recurring |= cause.line && cause.line == cause.landmark;
    cause.hops++;
    cause.cue = owner->kind == KIND_CUE ? owner : cause.cue;
    if (cause.line && (!cause.landmark || (cause.hops & (cause.hops - 1)) == 0))
        cause.landmark = cause.line;

    Frame now = control->draft.frame;
    double when = at->numbers[0];
    Due due = {.beat = -1, .is_bar = when == AT_BAR};
    if (when < 0)
        due.beat = clock_next(control, now, due.is_bar);
    due.frame =
        when < 0 ? clock_frame_of(control, due.beat) : now + MAX(1, control_frames(control, when));
    schedule_messages(control, at->message, 1, due, &cause);
}

static void test_speaker(Control *control, Thing *speaker, const Setting *verb)
{
    Frame frames = control_frames(control, verb->seconds >= 0 ? verb->seconds : 1);
    batch_add(control, speaker,
              (Command){COMMAND_SPEAKER_TEST, .slot = speaker->slot, .frames = frames});
    batch_extend_horizon(control, control->draft.frame + frames);
}

static void set_reply_port(Control *control, const Setting *verb)
{
    if (control->host.set_reply_port)
        control->host.set_reply_port(control->host.context, &control->draft.cause.peer,
                                     (int)verb->numbers[0]);
}

static void set_due(Control *control, Thing *thing, double seconds)
{
    if (thing->kind == KIND_SCATTER)
        scatter_play_in(control, (Scatter *)thing, seconds);
    else
        param_go_stale_in(control, thing, seconds);
}

static void seed(Control *control, uint32_t number)
{
    g_rand_set_seed(control->random, number);
    FOR_EACH_THING (Sound, sound, control, KIND_SOUND)
        sound->last_variation = 0;
}

void verb_act(Control *control, Thing *thing, const Request *request, void *unused)
{
    (void)unused;
    const Setting *setting = request->setting;
    switch (setting->key) {
    case KEY_PLAY:
        if (thing->kind == KIND_SCATTER)
            return scatter_play(control, (Scatter *)thing);
        return player_play(control, (Player *)thing);
    case KEY_STOP:
    case KEY_KILL:
        return stop(control, thing, setting);
    case KEY_SEEK:
        return player_seek(control, (Player *)thing, setting->numbers[0]);
    case KEY_FADE:
    case KEY_GAIN:
        if (thing->kind == KIND_TAG)
            return tag_fade(control, (Tag *)thing, setting);
        return property_set(control, thing, setting);
    case KEY_CROSSFADE:
        return crossfade(control, (Tag *)thing, setting);
    case KEY_LEASE:
        return tag_lease(control, (Tag *)thing, setting->numbers[0]);
    case KEY_FIRE:
        return; // its messages are the next steps
    case KEY_STOP_CUE:
        return schedule_drop_cue(&control->schedule, thing);
    case KEY_AT:
        return schedule_at(control, thing, setting);
    case KEY_START_CLOCK:
        return clock_start(control);
    case KEY_SEEK_CLOCK:
        return clock_seek(control, (ClockPlace){(int64_t)setting->numbers[0], setting->numbers[1]});
    case KEY_RESUME:
        return player_resume(control, (Player *)thing, setting);
    case KEY_UNDERWAY:
        return resume_glide(control, thing, setting);
    case KEY_DUE:
        return set_due(control, thing, setting->numbers[0]);
    case KEY_SEED:
        return seed(control, (uint32_t)setting->numbers[0]);
    case KEY_DUMP:
        return dump_to_peer(control);
    case KEY_TEST:
        return test_speaker(control, thing, setting);
    case KEY_OUTLINE:
        return tracing_reply_outline(control, request);
    case KEY_SYNC:
        return query_sync(control, request);
    case KEY_SUBSCRIBE:
        return subscribe(control, setting);
    case KEY_REPLY_PORT:
        return set_reply_port(control, setting);
    case KEY_RELOAD:
        return reload_ask(control);
    case KEY_RESET:
        return staging_reset(control);
    case KEY_PANIC:
        return staging_panic(control);
    default:
        return property_set(control, thing, setting);
    }
}
