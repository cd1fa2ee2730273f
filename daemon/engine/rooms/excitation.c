#include "daemon/engine/rooms/excitation.h"

#include <string.h>

#include "daemon/engine/state.h"

// The tracer's findings come in steps, which this hides. A change of chamber takes as long.
static const float SLIDE_SECONDS = 0.1F;

enum { SORTED_MAX = 512 }; // bounds the work of finding one its place

// They are kept in the order of their starts, since the order in which they choose chambers can be
// heard, and that of the voices depends on the other outputs.
static void insert(Rooms *rooms, Excitation *excitation)
{
    Excitation *before = rooms->last;
    for (int i = 0; i < SORTED_MAX && before && (int32_t)(before->run - excitation->run) > 0; i++)
        before = before->previous;
    Excitation **link = before ? &before->next : &rooms->first;
    excitation->previous = before;
    excitation->next = *link;
    *(*link ? &(*link)->previous : &rooms->last) = excitation;
    *link = excitation;
}

// NULL if all are in use, which takes many voices that are fading out.
static Excitation *take(Rooms *rooms, Voice *voice)
{
    Excitation *excitation = rooms->free;
    if (!excitation)
        return NULL;
    rooms->free = excitation->next;
    memset(excitation, 0, offsetof(Excitation, reflections.each));
    excitation->voice = voice;
    excitation->chamber = NO_CHAMBER;
    excitation->run = voice->emitter->run;
    insert(rooms, excitation);
    voice->source.path_count++;
    return voice->excitation = excitation;
}

void excitation_free(Output *output, Excitation *excitation)
{
    Rooms *rooms = output->rooms;
    *(excitation->previous ? &excitation->previous->next : &rooms->first) = excitation->next;
    *(excitation->next ? &excitation->next->previous : &rooms->last) = excitation->previous;
    excitation->voice->source.path_count--;
    excitation->voice->excitation = NULL;
    excitation->next = rooms->free;
    rooms->free = excitation;
}

// With the gains of the buses that it goes round. Whatever stops the rooms fades their input too,
// or its cut would be heard when they go on.
static float gain_of(Output *output, const Excitation *excitation)
{
    const Rooms *rooms = output->rooms;
    const Voice *voice = excitation->voice;
    if (!voice->emitter || voice->source.is_starved || rooms->is_hushed ||
        bus_view(output, rooms->bus)->is_paused || output->buses.all[rooms->bus].is_held)
        return 0;
    return excitation->room.gain * buses_gain_until_shared(output, voice->path->bus, rooms->bus);
}

static void choose_chamber(Output *output, Excitation *excitation)
{
    float gain = gain_of(output, excitation) * excitation->wanted_gain;
    excitation->must_choose = false;
    if (excitation->wanted_gain > 0)
        excitation->chamber =
            chambers_choose(output, &output->rooms->chambers, excitation->room.listener,
                            &excitation->tail, gain * gain, excitation->chamber);
}

// Returns whether they are still on the move.
static bool aim_filters(Excitation *excitation, int rate, bool at_once)
{
    const RoomSounding *room = &excitation->room;
    Lowpass *lowpass = &excitation->lowpass;
    Highpass *highpass = &excitation->highpass;
    float cutoff = room->muffling > 0 ? MIN(room->lowpass, LOWPASS_OPEN_HZ * exp2f(-room->muffling))
                                      : room->lowpass;
    if (!excitation->is_lowpassed)
        lowpass_reset(lowpass, at_once ? cutoff : LOWPASS_OPEN_HZ, rate);
    lowpass_aim(lowpass, cutoff, rate);
    lowpass->is_joining &= !at_once;
    excitation->is_lowpassed = !lowpass_is_open(lowpass);
    if (!excitation->is_highpassed && room->highpass <= HIGHPASS_OFF_HZ)
        return !spline_is_steady(&lowpass->darkness);
    if (!excitation->is_highpassed)
        highpass_reset(highpass, at_once ? room->highpass : HIGHPASS_OFF_HZ, rate);
    highpass_aim(highpass, room->highpass, rate);
    excitation->is_highpassed = !highpass_is_off(highpass);
    return !spline_is_steady(&lowpass->darkness) || !spline_is_steady(&highpass->core.darkness) ||
           !spline_is_steady(&highpass->depth);
}

// The same for these. `step` is the part of SLIDE_SECONDS that passes.
static bool aim_sends(Excitation *excitation, float step, bool at_once)
{
    float way = excitation->wanted_gain - excitation->tail_gain;
    bool is_there = fabsf(way) < 1e-3F * excitation->wanted_gain + 1e-6F, moves = !is_there;
    excitation->tail_gain = is_there ? excitation->wanted_gain : excitation->tail_gain + way * step;
    if (excitation->tail_gain == 0)
        excitation->chamber = NO_CHAMBER;
    float *shares = excitation->shares, rest = 1;
    for (int i = 0; i < CHAMBERS; i++)
        if (i != excitation->chamber)
            rest -= shares[i] = MAX(shares[i] - step, 0);
    if (excitation->chamber != NO_CHAMBER)
        shares[excitation->chamber] = MAX(rest, 0);
    for (int i = 0; i < CHAMBERS; i++) {
        Spline *send = &excitation->sends[i];
        if (shares[i] == 0 && spline_is_zero(send))
            continue;
        // A sine's quarter keeps the power, and unlike a root it starts gently.
        float share = shares[i] < 1 ? sinf(shares[i] * (float)M_PI_2) : 1;
        spline_move(send, excitation->gain * excitation->tail_gain * share, at_once);
        moves |= !spline_is_steady(send);
    }
    return moves || rest < 1;
}

static void aim(Output *output, Excitation *excitation, float gain, bool at_once)
{
    const Engine *engine = output->engine;
    float step = at_once ? 1 : (float)engine->segment / (SLIDE_SECONDS * engine->view.scale.rate);
    if (excitation->must_choose)
        choose_chamber(output, excitation);
    excitation->gain = at_once ? gain : gain_step(excitation->gain, gain);
    excitation->is_moving = aim_filters(excitation, engine->config.rate, at_once);
    excitation->is_moving |= aim_sends(excitation, step, at_once);
    excitation->is_moving |= reflections_aim(&excitation->reflections, output, &excitation->room,
                                             excitation->gain, at_once);
}

static void take_response(Output *output, Excitation *excitation, bool is_new)
{
    const RoomResponse *response = excitation->room.response;
    excitation->wanted_gain = response->gain;
    excitation->tail = response->tail;
    excitation->must_choose = true;
    if (reflections_show(&excitation->reflections, &excitation->room, is_new))
        excitation->response_number = response->number;
    else
        excitation->voice->emitter->changed_at = output->engine->moment; // so that it tries again
}

void excitation_follow(Output *output, Voice *voice, const RoomSounding *room, bool is_abrupt)
{
    Excitation *excitation = voice->excitation;
    bool is_new = !excitation;
    if (is_new && (!output->rooms || !(excitation = take(output->rooms, voice))))
        return;
    if (is_new)
        rooms_wake(output);
    excitation->is_moving = true;
    if (room->gain == 0) {
        excitation->room.gain = excitation->room.level = 0;
        return;
    }
    bool is_news = is_new || room->listener != excitation->room.listener ||
                   room->response->number != excitation->response_number;
    // A sound that has been playing, and is only now found to have a room, brings it in by degrees.
    bool is_whole = is_new && (is_abrupt || voice->path->gain == 0);
    excitation->room = *room;
    if (is_news)
        take_response(output, excitation, is_whole);
    if (!is_new)
        return;
    excitation->tail_gain = is_whole ? excitation->wanted_gain : 0;
    if (is_abrupt)
        aim(output, excitation, gain_of(output, excitation), true);
    else
        aim_filters(excitation, output->engine->config.rate, true);
}

static bool is_silent(const Excitation *excitation)
{
    return !excitation->is_moving && (excitation->gain == 0 || (excitation->tail_gain == 0 &&
                                                                !excitation->reflections.count));
}

void excitation_tick(Output *output, Excitation *excitation)
{
    float gain = gain_of(output, excitation);
    if (excitation->is_moving || gain != excitation->gain)
        aim(output, excitation, gain, false);
    if (is_silent(excitation) && excitation->room.level == 0)
        return excitation_free(output, excitation);
    for (int i = 0; i < CHAMBERS; i++) {
        float sent = i == excitation->chamber ? excitation->sends[i].future : 0;
        if (i == excitation->chamber || !spline_is_zero(&excitation->sends[i]))
            chamber_wish(&output->rooms->chambers.all[i], &excitation->tail, sent * sent);
    }
}
