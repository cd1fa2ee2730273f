#include "daemon/control/state.h"

static void announce_faded(Control *control, void *owner)
{
    const Tag *tag = owner;
    publish(control, tag->faded.frame, &MESSAGE("/event/faded", TEXT_ATOM(tag->thing.name)));
}

static void start_fade(Control *control, Tag *tag, Move move, bool is_announced)
{
    property_pin(control, &tag->thing, KEY_GAIN);
    thing_store_numbers(&tag->thing, KEY_GAIN, &(double){move.to}, 1);
    property_move(control, &tag->thing, KEY_GAIN, move);
    tag->is_crossfading = false;
    if (is_announced)
        timer_set(control, &tag->faded, control->draft.frame + move.frames, announce_faded, tag);
    else
        timer_cancel(&tag->faded);
}

static Move move_of(const Control *control, const Setting *setting, float to)
{
    return (Move){to, control_frames(control, MAX(setting->seconds, 0)), setting->shape, 0};
}

void tag_note_fade(Control *control, Tag *tag, bool is_crossfade)
{
    tag->is_crossfading = is_crossfade;
    timer_set(control, &tag->faded, thing_glide(&tag->thing, KEY_GAIN)->end, announce_faded, tag);
}

void tag_fade(Control *control, Tag *tag, const Setting *fade)
{
    start_fade(control, tag, move_of(control, fade, (float)fade->numbers[0]),
               fade->key == KEY_FADE || fade->seconds > 0);
}

void tag_crossfade(Control *control, Tag *out, Tag *in, const Setting *crossfade)
{
    // So that a client can crossfade to a tag first, and spawn into it after.
    if (in->members.length == 0)
        start_fade(control, in, move_at_once(0), false);
    Move rise = move_of(control, crossfade, 1);
    float from = (float)property_value(control, &out->thing, KEY_GAIN);
    // From near silence a decibel fade has no way to fall, and would give no curve to mirror.
    rise.partner = from > 0.01F ? from : 1;
    start_fade(control, out, move_of(control, crossfade, 0), true);
    start_fade(control, in, rise, true);
    out->is_crossfading = in->is_crossfading = true;
}

TagState tag_state(const Control *control, const Tag *tag)
{
    const Glide *glide = thing_glide(&tag->thing, KEY_GAIN);
    if (!glide || control->draft.frame >= glide->end)
        return TAG_IDLE;
    return tag->is_crossfading                         ? TAG_CROSSFADE
           : glide->to >= glide->from && glide->to > 0 ? TAG_IN
                                                       : TAG_OUT;
}

void tag_stop(Control *control, Tag *tag, Frame frames, EndReason reason)
{
    batch_touch(control, &tag->thing);
    for (const GList *link = tag->members.head; link; link = link->next)
        player_stop(control, link->data, frames, reason);
}

void tag_send_pause(Control *control, Tag *tag)
{
    for (const GList *link = tag->members.head; link; link = link->next)
        player_send(control, link->data, KEY_PAUSE);
}

static void expire(Control *control, void *owner)
{
    Tag *tag = owner;
    control_log(control, false, "the lease of tag \"%s\" has run out; stopping its %u emitters",
                tag->thing.name, tag->members.length);
    tag_stop(control, tag, STOP_BY_RELEASE, END_EXPIRED);
    // A client that crashed in its pause menu must not come back to silence.
    thing_forget(&tag->thing, KEY_PAUSE);
    tag_send_pause(control, tag);
}

void tag_lease(Control *control, Tag *tag, double seconds)
{
    Frame end = control->draft.frame + control_frames(control, seconds);
    batch_extend_horizon(control, end);
    if (seconds > 0)
        timer_set(control, &tag->lease, end, expire, tag);
    else
        timer_cancel(&tag->lease);
}
