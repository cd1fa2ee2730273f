#include "daemon/engine/rooms/reflections.h"

#include "daemon/base/smoothstep.h"
#include "daemon/engine/state.h"
#include "daemon/model/air.h"

static const float FADE_SECONDS = 0.15F;
// A delay that is further out than this is faded to its new place, rather than slid there.
static const float LOST_SECONDS = 0.004F;
// In frames of delay for each frame, in each segment. A sharper turn would click.
static const float SWERVE_MAX = 1.0F / 256;
// A band that differs from the middle one by less than half a decibel is taken to be the same.
static const float LEAST_COLOUR = 0.06F;

static Reflection *find_shown(Reflections *reflections, const Mirror *mirror,
                              const Listener *listener)
{
    for (Reflection *each = reflections->each; each < reflections->each + reflections->count;
         each++)
        if (each->mirror.id == mirror->id && each->listener == listener)
            return each;
    return NULL;
}

bool reflections_show(Reflections *reflections, const RoomSounding *room, bool is_new)
{
    const RoomResponse *response = room->response;
    bool has_all = true;
    for (int i = 0; i < reflections->count; i++)
        reflections->each[i].is_shown = false;
    for (const Mirror *mirror = response->mirrors;
         mirror < response->mirrors + response->mirror_count; mirror++) {
        Reflection *reflection = find_shown(reflections, mirror, room->listener);
        if (!reflection && reflections->count < REFLECTIONS_MAX) {
            reflection = &reflections->each[reflections->count++];
            *reflection =
                (Reflection){.listener = room->listener, .presence = is_new, .wanted = NAN};
        }
        if (reflection) {
            reflection->mirror = *mirror;
            reflection->is_shown = true;
        }
        has_all &= reflection != NULL;
    }
    return has_all;
}

// Returns the delay that it gets. One that stands still is a whole number of frames, which keeps
// its highs and costs less.
static float slide_delay(Reflection *reflection, float wanted, float segment)
{
    float last = reflection->echoes[BAND_MID].delay.to, drift = wanted - reflection->wanted;
    float way = (drift == 0 ? rintf(wanted) : wanted) - last, swerve = SWERVE_MAX * segment;
    // No faster than it can stop from, but for the speed of what it follows.
    float most = fabsf(drift) + sqrtf(swerve * fabsf(way));
    float speed =
        CLAMP(CLAMP(way, -most, most), reflection->speed - swerve, reflection->speed + swerve);
    reflection->speed = CLAMP(speed, -ECHO_SLIDE_MAX * segment, ECHO_SLIDE_MAX * segment);
    return reflection->speed == way && drift == 0 ? rintf(wanted) : last + reflection->speed;
}

// Returns false for one that is too far out to slide, which keeps its delay and must fade.
static bool aim_delay(Reflection *reflection, const Output *output, float wanted)
{
    const Engine *engine = output->engine;
    EchoDelay *echo = &reflection->echoes[BAND_MID].delay;
    bool is_lost = fabsf(wanted - echo->to) > LOST_SECONDS * engine->view.scale.rate;
    if (isnan(reflection->wanted) || !reflection->bands) {
        echo_place(echo, rintf(wanted));
        reflection->speed = 0;
        is_lost = false;
    } else {
        if (is_lost)
            reflection->wanted = echo->to;
        float delay = slide_delay(reflection, is_lost ? echo->to : wanted, (float)engine->segment);
        echo_slide(echo, CLAMP(delay, 0, output->rooms->echoes.longest));
    }
    reflection->wanted = wanted;
    return !is_lost;
}

// Returns whether any gain moves.
static bool aim_gains(Reflection *reflection, const float *pan, int channels, float gain,
                      bool at_once)
{
    const float *gains = reflection->mirror.gains;
    const Echo *middle = &reflection->echoes[BAND_MID];
    bool moves = false;
    for (int band = 0; band < BANDS; band++) {
        Echo *echo = &reflection->echoes[band];
        float part = gains[band] - (band == BAND_MID ? 0 : gains[BAND_MID]);
        part = band == BAND_MID || fabsf(part) > LEAST_COLOUR * gains[BAND_MID] ? part * gain : 0;
        if (part == 0 && !(reflection->bands & 1 << band))
            continue;
        bool sounds = false;
        for (int i = 0; i < channels; i++) {
            spline_move(&echo->gains[i], pan[i] * part, at_once);
            sounds |= !spline_is_zero(&echo->gains[i]);
            moves |= !spline_is_steady(&echo->gains[i]);
        }
        echo->delay = middle->delay;
        reflection->bands =
            sounds ? reflection->bands | 1 << band : reflection->bands & ~(1 << band);
    }
    return moves;
}

// Returns whether it is still on the move.
static bool aim(Reflection *reflection, const Output *output, const RoomSounding *room, float gain,
                bool at_once)
{
    const Engine *engine = output->engine;
    const MotionScale *scale = &engine->view.scale;
    const Echoes *echoes = &output->rooms->echoes;
    const Listener *listener = reflection->listener;
    const Plane *plane = &reflection->mirror.plane;
    Vec3 way = vec3_sub(plane_reflect(plane, room->place), listener->place);
    double length = vec3_length(way),
           straight = vec3_length(vec3_sub(room->place, listener->place));
    float delay = (float)(length - straight) / scale->speed_of_sound * scale->rate;
    float metres = (float)length / scale->metre, pan[ECHO_CHANNELS_MAX];
    bool is_held = aim_delay(reflection, output, CLAMP(delay, 0, echoes->longest));
    bool is_wanted = reflection->is_shown && is_held && delay < echoes->longest;

    float step = at_once ? 0 : (float)engine->segment / (FADE_SECONDS * scale->rate);
    float presence = CLAMP(reflection->presence + (is_wanted ? step : -step), 0, 1);
    reflection->presence = presence = at_once && !is_wanted ? 0 : presence;
    gain *= smoothstep(presence) / MAX(metres, room->near);
    if (engine->acoustics.has_air)
        gain *= air_gain(metres);
    echoes_pan(echoes, output, listener,
               length > 0 ? vec3_scale(way, 1 / length) : listener->facing.forward, pan);
    bool moves = aim_gains(reflection, pan, echoes->rings[0].channel_count, gain, at_once);
    const EchoDelay *now = &reflection->echoes[BAND_MID].delay;
    return moves || presence != (float)is_wanted || now->from != now->to ||
           now->to != rintf(reflection->wanted) || now->lead != now->last_lead;
}

bool reflections_aim(Reflections *reflections, const Output *output, const RoomSounding *room,
                     float gain, bool at_once)
{
    bool moves = false;
    for (int i = reflections->count - 1; i >= 0; i--) {
        Reflection *reflection = &reflections->each[i];
        moves |= aim(reflection, output, room, gain, at_once);
        if (!reflection->is_shown && reflection->presence == 0 && !reflection->bands)
            *reflection = reflections->each[--reflections->count];
    }
    return moves;
}

void reflections_add(const Reflections *reflections, Echoes *echoes, const float *in, Block block)
{
    for (const Reflection *each = reflections->each; each < reflections->each + reflections->count;
         each++)
        FOR_EACH_BIT (band, each->bands)
            echoes_add(echoes, (int)band, &each->echoes[band], in, block);
}
