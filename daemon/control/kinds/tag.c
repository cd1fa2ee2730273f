#include "daemon/control/kinds/tag.h"

#include "daemon/control/players/playback.h"
#include "daemon/control/things/implicit.h"
#include "daemon/control/things/properties.h"
#include "daemon/control/things/underway.h"

typedef struct {
    Thing thing;
    Timer faded, lease;
    bool owes_event; // for a fade that has yet to land
} Tag;

// The choices of its `state`.
enum { TAG_IDLE, TAG_IN, TAG_OUT, TAG_CROSSFADE };

static void announce_faded(void *owner)
{
    Thing *tag = owner;
    ((Tag *)tag)->owes_event = false;
    publish(&tag->tree->replies, tag->tree->timeline.now,
            &MESSAGE("/event/faded", TEXT_ATOM(tag->name)));
}

static void await_landing(Thing *tag, bool is_announced)
{
    Timeline *timeline = &tag->tree->timeline;
    ((Tag *)tag)->owes_event = is_announced;
    timer_cancel(&((Tag *)tag)->faded);
    Frame left = is_announced ? MAX(property_glide(tag, KEY_GAIN)->end - thing_now(tag), 0) : 0;
    if (is_announced && (left == 0 || !tag->is_held))
        timer_set(timeline, &((Tag *)tag)->faded, timeline->now + left);
}

static void fade(Thing *tag, Move move, bool is_announced)
{
    property_pin(tag, KEY_GAIN);
    thing_store_numbers(tag, KEY_GAIN, &(double){move.to}, 1);
    property_move(tag, KEY_GAIN, move);
    await_landing(tag, is_announced);
}

static Move move_of(const Thing *tag, const Setting *verb, float to, float partner)
{
    Frame frames = timeline_frames(&tag->tree->timeline, MAX(verb->seconds, 0));
    return (Move){to, frames, verb->shape, partner};
}

static void crossfade(Thing *out, const Setting *verb)
{
    Thing *in = implicit_mention(out->tree, KIND_TAG, verb->words[0]);
    if (!in || in == out)
        return;
    // An empty tag starts from silence, so a client can crossfade to it first and spawn after.
    if (members_are_silent(in))
        fade(in, move_at_once(0), false);
    // From near silence a decibel fade has no way to fall, and would give no curve to mirror.
    float from = (float)property_value(out, KEY_GAIN), partner = from > 0.01F ? from : 1;
    fade(out, move_of(out, verb, 0, PARTNER_RISES), true);
    fade(in, move_of(in, verb, 1, partner), true);
}

static void apply(Thing *tag, KeyId key G_GNUC_UNUSED, Pace pace)
{
    properties_hold(tag, thing_number(tag, KEY_PAUSE));
    await_landing(tag, ((Tag *)tag)->owes_event);
    for (const GList *link = tag->members.head; link; link = link->next)
        property_apply(link->data, KEY_PAUSE, pace);
}

static void expire(void *owner)
{
    Thing *tag = owner;
    replies_log(&tag->tree->replies, false,
                "the lease of tag \"%s\" has run out; stopping its %u emitter%s", tag->name,
                tag->members.length, tag->members.length == 1 ? "" : "s");
    members_stop(tag, STOP_BY_RELEASE, END_EXPIRED);
    // A client that crashed in its pause menu must not come back to silence.
    thing_forget(tag, KEY_PAUSE);
    property_apply(tag, KEY_PAUSE, AT_ONCE);
}

static bool act(Thing *tag, const Request *request)
{
    const Setting *verb = request->setting;
    Timeline *timeline = &tag->tree->timeline;
    switch (verb->key) {
    case KEY_FADE:
    case KEY_GAIN:
        fade(tag, move_of(tag, verb, (float)verb->numbers[0], 0),
             verb->key == KEY_FADE || verb->seconds > 0);
        return true;
    case KEY_CROSSFADE:
        crossfade(tag, verb);
        return true;
    case KEY_UNDERWAY:
        if (underway_apply(tag, verb))
            await_landing(tag, true);
        return true;
    case KEY_LEASE:
        timer_cancel(&((Tag *)tag)->lease);
        if (verb->numbers[0] > 0)
            timer_set(timeline, &((Tag *)tag)->lease,
                      timeline->now + timeline_frames(timeline, verb->numbers[0]));
        timeline_extend_horizon(timeline,
                                timeline->now + timeline_frames(timeline, verb->numbers[0]));
        return true;
    default:
        return false;
    }
}

static bool query(Thing *tag, const Answer *answer)
{
    const Glide *glide = property_glide(tag, KEY_GAIN);
    int state = !glide || thing_now(tag) >= glide->end      ? TAG_IDLE
                : glide->partner != 0                       ? TAG_CROSSFADE
                : glide->to >= glide->from && glide->to > 0 ? TAG_IN
                                                            : TAG_OUT;
    return answer->key == KEY_TAG_STATE &&
           ANSWER(answer, TEXT_ATOM(KEYS[KEY_TAG_STATE].choices[state]));
}

static void create(Thing *tag)
{
    ((Tag *)tag)->faded = (Timer){announce_faded, tag, .is_quiet = true};
    ((Tag *)tag)->lease = (Timer){expire, tag};
}

static void cancel_timers(Thing *tag)
{
    await_landing(tag, false);
    timer_cancel(&((Tag *)tag)->lease);
}

static void start(Thing *tag)
{
    cancel_timers(tag);
    properties_send_all(tag);
}

static void dump(Thing *tag, DumpLines *lines)
{
    dump_timer(lines, tag, &((Tag *)tag)->lease, KEY_LEASE);
}

const KindRow TAG_ROW = {
    KIND_TAG,       sizeof(Tag), {{KEY_GAIN, GLIDE_TAG}}, .create = create, .free = cancel_timers,
    .start = start, .act = act,  .stop = members_stop,    .apply = apply,   .query = query,
    .dump = dump,
};
