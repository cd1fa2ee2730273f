#include "daemon/engine/parts/timing.h"

#include "daemon/engine/parts/notes.h"
#include "daemon/engine/parts/parts.h"
#include "daemon/engine/state.h"

// Markers this close are passed together. A loop's places are known only to a frame.
enum { MARKER_WIDTH = 3 };

// Beyond this a time is as good as never, and would not fit a Frame.
static const double FAR_OFF = 1e17;

static double frames_to_cover(const Playhead *head, double distance, int segment)
{
    const Stride *stride = &head->stride;
    if (!stride->accel || distance <= 0)
        return distance / (stride->accel ? stride->step : head->next_step);
    double ramp = (double)(stride_position(*stride, segment) - stride->fraction);
    if (distance >= ramp)
        return segment + (distance - ramp) / head->next_step;
    double slope = stride->step - stride->accel / 2.0;
    return 2 * distance / (slope + sqrt(slope * slope + 2.0 * stride->accel * distance));
}

static double time_after(const Performance *performance, const Playhead *head, double frames)
{
    return (double)(head->at - performance->origin) +
           frames_to_cover(head, frames * UNIT_STEP - head->stride.fraction,
                           performance->engine->segment);
}

double timing_reach(const Performance *performance, const SoundPart *note, Frame index)
{
    return time_after(performance, &note->playhead, (double)(index - note->playhead.index));
}

Playhead timing_place(const Performance *performance, const SoundPart *note, Frame time)
{
    Playhead head = note->playhead;
    playhead_advance(&head, note->sample, performance->origin + time, performance->engine->segment);
    if (head.is_looping && note->sample)
        head.index = sample_place(note->sample, head.index);
    return head;
}

static double lap_frames(const Sample *sample)
{
    return (double)sample->seam.period / sample->seam.laps;
}

// The index at which the present lap ends, and of later ones by `laps`.
static double lap_end(const SoundPart *note, double laps)
{
    const Sample *sample = note->sample;
    double past = (double)(note->playhead.index - sample->loop_end);
    if (past >= 0 && note->playhead.is_looping)
        laps += floor(past / lap_frames(sample)) + 1;
    return (double)sample->loop_end + laps * lap_frames(sample);
}

static double time_of_lap_end(const Performance *performance, const SoundPart *note, double laps)
{
    return time_after(performance, &note->playhead,
                      lap_end(note, laps) - (double)note->playhead.index);
}

double timing_lap_end(const Performance *performance, const SoundPart *note)
{
    return time_of_lap_end(performance, note, 0);
}

static double exit_of_note(const Performance *performance, const SoundPart *note, double earliest)
{
    if (!note->sample)
        return isfinite(earliest) ? earliest : INFINITY;
    if (!note->playhead.is_looping && !part_loops(performance, note)) {
        Frame exit = note_exit(performance, note);
        return timing_reach(performance, note, exit ? exit : note->sample->frames);
    }
    double first = timing_lap_end(performance, note);
    if (first >= earliest ||
        (!note->playhead.is_looping && note->playhead.index >= note->sample->loop_end))
        return first;
    return time_of_lap_end(performance, note,
                           ceil((earliest - first) * note_speed(note) / lap_frames(note->sample)));
}

// The frames from a repeat's latest lap to its next.
static double timing_interval(const Performance *performance, const SoundPart *repeat)
{
    return dice_draw(repeat->dice, DRAW_INTERVAL, part_chances(performance, repeat).interval);
}

bool timing_recurs(const Performance *performance, const SoundPart *part)
{
    if (part->flags & PART_IS_OVER)
        return false;
    return part->form == FORM_REPEAT ? timing_interval(performance, part) > 0
                                     : part->form == FORM_PLAYLIST && part_loops(performance, part);
}

// Layers that loop have laps of their own, and the longest speaks for all.
static double exit_of_lap(const Performance *performance, const SoundPart *holder, double earliest)
{
    double exit = holder->exit;
    unsigned wanted = PART_IS_CURRENT | (part_loops(performance, holder) ? PART_LEADS : 0);
    int index = part_index(performance, holder);
    FOR_EACH_PART (part, performance) {
        if (part->holder != index || (part->flags & wanted) != wanted)
            continue;
        double own = timing_exit(performance, part, earliest);
        exit = MAX(exit, own);
    }
    return exit;
}

double timing_exit(const Performance *performance, const SoundPart *part, double earliest)
{
    if (part->form == FORM_NOTE)
        return exit_of_note(performance, part, earliest);
    if (part->form == FORM_REPEAT) {
        double interval = timing_interval(performance, part), next = part->entered + interval;
        return next >= earliest || interval == 0
                   ? next
                   : next + ceil((earliest - next) / interval) * interval;
    }
    if (part->form == FORM_GROUP || !timing_recurs(performance, part))
        return exit_of_lap(performance, part, earliest);
    // The next lap is started early if something comes before its entry.
    if (isfinite(earliest) && part->entered >= earliest)
        return part->entered;
    double exit = exit_of_lap(performance, part, -INFINITY);
    return exit >= earliest ? exit : INFINITY;
}

const SoundPart *timing_leader(const Performance *performance, const SoundPart *part)
{
    const unsigned wanted = PART_IS_CURRENT | PART_LEADS;
    if (!part || part->form == FORM_NOTE)
        return part;
    int index = part_index(performance, part);
    FOR_EACH_PART (inner, performance)
        if (inner->holder == index && (inner->flags & wanted) == wanted)
            return timing_leader(performance, inner);
    return NULL;
}

// A resampled note sounds for a little before its first frame and after its last. Only with those
// do two notes add up to what one file would give.
static Frame ringing_of(const SoundPart *note)
{
    return note && note->playhead.next_step != UNIT_STEP ? RESAMPLE_REACH_MAX : 0;
}

double timing_lead(const Performance *performance, const SoundPart *like, const SoundPart *before)
{
    double lead = part_recipe(performance, like)->lead;
    const SoundPart *note = timing_leader(performance, before);
    return (lead > 0 ? lead * UNIT_STEP / note_step(performance, like) : 0) +
           (note ? (double)ringing_of(note) / note_speed(note) : 0);
}

// A holder's markers are those of its longest layer.
static const RecipeMarker *find_marker(const Performance *performance, const SoundPart *note,
                                       Frame from)
{
    const RecipeMarker *first = NULL;
    for (const SoundPart *part = note; part; part = part_holder(performance, part)) {
        const RecipeMarker *marker =
            recipe_find_marker(part_recipe(performance, part), note->file, from);
        first = marker && (!first || marker->frame < first->frame) ? marker : first;
        if (!(part->flags & PART_LEADS))
            break;
    }
    return first;
}

static double time_of_marker(const Performance *performance, const SoundPart *note,
                             const RecipeMarker **next)
{
    const Sample *sample = note->sample;
    Frame from = MAX((Frame)ceil(note->marked), note->playhead.at - performance->origin);
    Playhead head = timing_place(performance, note, from);
    bool goes_round = sample && head.is_looping;
    *next = find_marker(performance, note, head.index);
    if (goes_round && sample->loop_kind != LOOP_FORWARD &&
        timing_reach(performance, note, sample->loop_end) <= (double)from)
        return INFINITY;
    if (*next && (!goes_round || (*next)->frame < sample->loop_end))
        return time_after(performance, &head, (double)((*next)->frame - head.index));
    *next = goes_round && sample->loop_kind == LOOP_FORWARD
                ? find_marker(performance, note, sample->loop_start)
                : NULL;
    if (!*next || (*next)->frame >= sample->loop_end)
        return INFINITY;
    return time_after(
        performance, &head,
        (double)((*next)->frame - head.index + sample->loop_end - sample->loop_start));
}

void timing_pass_markers(Performance *performance, SoundPart *note,
                         void (*action)(const Performance *performance, const char *name))
{
    const RecipeMarker *first;
    if (isinf(time_of_marker(performance, note, &first)) || !first)
        return;
    note->marked = (double)performance->time + ceil(MARKER_WIDTH / note_speed(note));
    Frame end = MAX(timing_place(performance, note, (Frame)note->marked).index, first->frame + 1);
    for (const SoundPart *part = note; part; part = part_holder(performance, part)) {
        const Recipe *recipe = part_recipe(performance, part);
        const RecipeMarker *marker = recipe_find_marker(recipe, note->file, first->frame);
        for (; marker && marker < recipe->markers + recipe->marker_count && marker->frame < end;
             marker++)
            if (!(part->flags & PART_IS_BODY) &&
                (marker->file == NO_SLOT || marker->file == note->file))
                action(performance, marker->name);
        if (!(part->flags & PART_LEADS))
            break;
    }
}

static PartStep step_at(double time, StepType type)
{
    return (PartStep){time < FAR_OFF ? (Frame)time : FRAME_NEVER, type};
}

// An output that has parted from the note may be behind it.
static double time_of_last_to_reach(const Performance *performance, const SoundPart *note,
                                    Frame index)
{
    double time = timing_reach(performance, note, index);
    for (const Voice *voice = note->voice; voice; voice = voice->fellow) {
        const Playhead *head = &voice->source.playhead;
        if (voice->is_parted && !head->is_looping)
            time = MAX(time,
                       time_after(performance, head, (double)(index - head->index)) + head->wait);
    }
    return time;
}

static PartStep step_of_note(const Performance *performance, const SoundPart *note)
{
    const Sample *sample = note->sample;
    double end = note->ends;
    if (sample && !note->playhead.is_looping) {
        Frame last = MAX(sample->frames + ringing_of(note), note_exit(performance, note));
        end = MIN(end, ceil(time_of_last_to_reach(performance, note, last)));
    }
    if (!(note->flags & PART_HAS_BEGUN)) {
        Frame first = note->flags & PART_IS_JOINED ? -ringing_of(note) : 0;
        double begin = floor(note->flags & PART_IS_OFFSET
                                 ? note->began
                                 : timing_reach(performance, note, first) - note->early);
        if (MAX(begin, (double)performance->time) < end)
            return step_at(begin, STEP_BEGIN);
    } else if (performance->has_markers) {
        double marker = ceil(time_of_marker(performance, note, &(const RecipeMarker *){0}));
        if (marker <= end && marker < note->ends)
            return step_at(marker, STEP_MARKER);
    }
    return step_at(end, STEP_END);
}

PartStep timing_step(const Performance *performance, const SoundPart *part)
{
    if (part->form == FORM_NOTE)
        return step_of_note(performance, part);
    double now = (double)performance->time, entry = INFINITY;
    if (timing_recurs(performance, part))
        entry = timing_exit(performance, part, -INFINITY);
    if (entry >= part->ends - 0.5)
        return step_at(part->children ? INFINITY : now, STEP_END);
    if (entry >= performance->until - 0.5 &&
        part_is_within(performance, part, performance_part(performance, performance->root)))
        return step_at(INFINITY, STEP_END);
    bool is_repeat = part->form == FORM_REPEAT;
    // An interval that has been shortened may be over already.
    entry = is_repeat && entry < now - 1 ? now : entry;
    double lead = timing_lead(performance, part, is_repeat ? NULL : part);
    PartStep step =
        step_at(floor((is_repeat || lead == 0 ? round(entry) : entry) - lead), STEP_LAP);
    step.entry = entry;
    return step;
}
