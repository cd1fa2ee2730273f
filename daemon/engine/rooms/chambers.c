#include "daemon/engine/rooms/chambers.h"

#include <string.h>

#include "daemon/engine/state.h"

// Tails that differ by this much are one unit apart: a ratio of decays, and a step between
// bearings.
static const float LIKE_DECAY = 0.08F, LIKE_BEARING = 0.4F;
// A sound shares a chamber within the first distance, and looks for another beyond the second.
static const float ALIKE = 1, UNLIKE = 4, FOREIGN = 1e4F;

static const float FULL_SIZE_DECAY = 1.5F, UNLIKE_SIZE = 0.35F;

// Nothing measures a tail once its sound has ended. As the listener moves on, it loses its bearing
// over this many metres, and dies sooner beyond this many of its room's free paths.
static const float BEARING_KEPT_METRES = 3, KEPT_PATHS = 2;

static const float FOLLOW_SECONDS = 0.15F;
// The least changes, as ratios, that are passed on to the reverb.
static const float DECAY_STEP = 0.01F, PREDELAY_STEP = 0.4F;
// With speakers that stand in the world, a tail's bearing is a place this many metres away.
static const double BEARING_METRES = 3;

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot have them
#define FOR_EACH_CHAMBER(chamber, chambers)                     \
    for (typeof(&(chambers)->all[0]) chamber = (chambers)->all; \
         chamber < (chambers)->all + CHAMBERS; chamber++)       \
        if (chamber->listener)
// NOLINTEND(bugprone-macro-parentheses)

bool chambers_init(Chambers *chambers, const EngineConfig *config)
{
    for (int i = 0; i < CHAMBERS; i++)
        if (!(chambers->all[i].reverb = reverb_new_banded(config->rate, config->simd, 1 + i)))
            return false;
    return true;
}

void chambers_clear(Chambers *chambers)
{
    for (int i = 0; i < CHAMBERS; i++)
        reverb_free(chambers->all[i].reverb);
}

static float difference(float a, float b)
{
    return a == b ? 0 : 2 * fabsf(a - b) / (a + b);
}

// Long delays would blur a short decay, and short ones would make a long decay ring. This is the
// part of their whole length that suits a tail.
static float size_for(const Tail *tail)
{
    return CLAMP(sqrtf(tail->decay[BAND_MID] / FULL_SIZE_DECAY), 0.4F, 1);
}

// Squared. The outer bands count for less.
static float distance_to(const Chamber *chamber, const Listener *listener, const Tail *tail)
{
    Vec3 step = vec3_sub(chamber->tail.bearing, tail->bearing);
    float sum = (float)vec3_dot(step, step) / (LIKE_BEARING * LIKE_BEARING);
    for (int band = 0; band < BANDS; band++) {
        float apart = difference(chamber->tail.decay[band], tail->decay[band]) / LIKE_DECAY;
        sum += apart * apart * (band == BAND_MID ? 0.6F : 0.2F);
    }
    // A chamber keeps its size until it has been free.
    if (difference(1 - chamber->settings.shrinkage, size_for(tail)) > UNLIKE_SIZE)
        sum += UNLIKE;
    return chamber->listener == listener ? sum : sum + FOREIGN;
}

static float metres_moved(const Engine *engine, const Chamber *chamber)
{
    return (float)vec3_length(vec3_sub(chamber->listener->place, chamber->place)) /
           engine->view.scale.metre;
}

static void follow_tail(const Engine *engine, Chamber *chamber, bool at_once)
{
    const MotionScale *scale = &engine->view.scale;
    ReverbSettings *settings = &chamber->settings;
    float free_path = MAX(chamber->tail.predelay * scale->speed_of_sound / scale->metre, 1);
    float haste = 1 + MAX(metres_moved(engine, chamber) / free_path - KEPT_PATHS, 0), decays[BANDS];
    bool has_moved = at_once;
    for (int band = 0; band < BANDS; band++) {
        decays[band] = MAX(chamber->tail.decay[band] / haste, SHORTEST_DECAY);
        has_moved |= difference(settings->decays[band], decays[band]) > DECAY_STEP;
    }
    if (has_moved)
        memcpy(settings->decays, decays, sizeof decays);
    if (at_once || difference(settings->predelay, chamber->tail.predelay) > PREDELAY_STEP)
        settings->predelay = chamber->tail.predelay;
}

// Moves its place that part of the way to the listener's.
static void catch_up(Chamber *chamber, float part)
{
    Vec3 way = vec3_sub(chamber->listener->place, chamber->place);
    chamber->place = vec3_add(chamber->place, vec3_scale(way, part));
}

static void aim_gains(Output *output, Chamber *chamber, bool at_once)
{
    const Engine *engine = output->engine;
    const Listener *listener = chamber->listener;
    float lean = MIN((float)vec3_length(chamber->tail.bearing), 1), gains[SPEAKERS_MAX] = {0};
    Vec3 way = lean > 0 ? vec3_unit(chamber->tail.bearing) : listener->facing.forward;
    Vec3 local = basis_to_local(&listener->facing, way);
    Vec3 place =
        vec3_add(listener->head, vec3_scale(way, BEARING_METRES * engine->view.scale.metre));
    Aim aim = {.direction = {(float)local.x, (float)local.y, (float)local.z},
               .place = world_in_metres(&engine->config.world, place)};
    panner_point(output->panner, &aim, gains);
    float strayed = metres_moved(engine, chamber) / BEARING_KEPT_METRES;
    lean /= 1 + strayed * strayed;
    for (int i = 0; i < output->channels; i++) {
        spline_move(&chamber->around[i], output->reverbs.spread[i] * sqrtf(1 - lean), at_once);
        spline_move(&chamber->towards[i], gains[i] * sqrtf(lean), at_once);
    }
    if (output->hrtf)
        (at_once ? binaural_reset : binaural_aim)(&chamber->ears, output->hrtf, &aim);
}

static void open_chamber(Output *output, Chamber *chamber, const Listener *listener,
                         const Tail *tail)
{
    chamber->listener = listener;
    chamber->tail = *tail;
    chamber->power = 0;
    chamber->settings.shrinkage = 1 - size_for(tail);
    chamber->place = listener->place;
    follow_tail(output->engine, chamber, true);
    reverb_reset(chamber->reverb, chamber->settings);
    aim_gains(output, chamber, true);
}

// A newcomer moves the chamber at once, as far as its power allows.
static void join(Chamber *chamber, const Listener *listener, const Tail *tail, float power)
{
    float part = power > 0 ? power / (power + chamber->power) : 0;
    tail_blend(&chamber->tail, 1 - part, tail, part);
    chamber->listener = part > 0.5F ? listener : chamber->listener;
    catch_up(chamber, part);
    chamber->power = MAX(chamber->power, power);
}

// What is wrong when two share one is heard only as loudly as the weaker of them.
static float cost_of_sharing(const Chamber *chamber, float distance, float power)
{
    return distance * MIN(chamber->power, power);
}

int chambers_choose(Output *output, Chambers *chambers, const Listener *listener, const Tail *tail,
                    float power, int present)
{
    float staying =
        present == NO_CHAMBER ? INFINITY : distance_to(&chambers->all[present], listener, tail);
    if (staying < UNLIKE)
        return present;
    Chamber *nearest = NULL, *cheapest = NULL, *unused = NULL;
    float least_distance = INFINITY, least_cost = INFINITY;
    for (Chamber *each = chambers->all + CHAMBERS - 1; each >= chambers->all; each--) {
        if (!each->listener) {
            unused = each;
            continue;
        }
        float distance = distance_to(each, listener, tail);
        float cost = cost_of_sharing(each, distance, power);
        if (!nearest || distance < least_distance) {
            nearest = each;
            least_distance = distance;
        }
        if (!cheapest || cost < least_cost) {
            cheapest = each;
            least_cost = cost;
        }
    }
    Chamber *chosen = least_distance < ALIKE ? nearest : unused ? unused : cheapest;
    if (!chosen || (present != NO_CHAMBER && chosen == cheapest &&
                    least_cost >= cost_of_sharing(&chambers->all[present], staying, power) / 2))
        return present;
    if (chosen == unused)
        open_chamber(output, chosen, listener, tail);
    join(chosen, listener, tail, power);
    return (int)(chosen - chambers->all);
}

void chamber_wish(Chamber *chamber, const Tail *tail, float power)
{
    // One of no power must still keep it from being freed.
    power = MAX(power, 1e-20F);
    chamber->wished += power;
    tail_blend(&chamber->wishes, 1, tail, power);
}

static void tick_chamber(Output *output, Chamber *chamber)
{
    float seconds = (float)output->engine->segment / output->engine->view.scale.rate;
    chamber->power *= expf(-6 * (float)M_LN10 * seconds / chamber->settings.decays[BAND_MID]);
    chamber->power = MAX(chamber->power, chamber->wished);
    if (chamber->wished > 0) {
        float step = seconds / FOLLOW_SECONDS / chamber->power;
        tail_blend(&chamber->tail, 1 - step * chamber->wished, &chamber->wishes, step);
        catch_up(chamber, chamber->wished / chamber->power);
    } else if (reverb_is_idle(chamber->reverb)) {
        chamber->listener = NULL;
        return;
    }
    chamber->wished = 0;
    chamber->wishes = (Tail){0};
    follow_tail(output->engine, chamber, false);
    reverb_aim(chamber->reverb, chamber->settings);
    aim_gains(output, chamber, false);
}

bool chambers_tick(Output *output, Chambers *chambers)
{
    bool is_any_busy = false;
    FOR_EACH_CHAMBER (chamber, chambers) {
        tick_chamber(output, chamber);
        is_any_busy = true;
    }
    return is_any_busy;
}

void chambers_drop_tails(Chambers *chambers)
{
    FOR_EACH_CHAMBER (chamber, chambers)
        reverb_reset(chamber->reverb, chamber->settings);
}

// A sound that has chosen one of them meanwhile finds it unlike, and chooses again.
void chambers_take_tails(Output *output, Output *from)
{
    FOR_EACH_CHAMBER (old, &from->rooms->chambers) {
        Chamber *chamber = &output->rooms->chambers.all[old - from->rooms->chambers.all];
        reverb_copy(chamber->reverb, old->reverb);
        splice_begin(&chamber->splice, &old->splice);
        chamber->settings = old->settings;
        chamber->listener = &output->engine->listeners[old->listener - from->engine->listeners];
        chamber->tail = old->tail;
        chamber->place = old->place;
        chamber->power = old->power;
        aim_gains(output, chamber, true);
    }
}

static void run_chamber(Output *output, Chamber *chamber, float *const *to, Block block)
{
    const MixKernels *mix = output->engine->mix;
    int channels = output->channels, count = MIN(channels + 1, SPEAKERS_MAX);
    float *tails[SPEAKERS_MAX];
    for (int i = 0; i < count; i++)
        tails[i] = memset(output->reverbs.tails[i], 0, block.frames * sizeof(float));
    splice_run(&chamber->splice, chamber->send, block.frames);
    reverb_run(chamber->reverb, chamber->send, tails, count, block);
    // The analyser cannot tell that an output has a channel.
    float *leaning[EARS] = {tails[count - 1], tails[count - 1]}; // NOLINT(*core.uninitialized*)
    if (output->hrtf) {
        leaning[1] = output->reverbs.tails[count];
        binaural_run(&chamber->ears, output->hrtf, leaning[0], leaning[0], leaning[1], block);
    }
    for (int i = 0; i < channels; i++) {
        const MixRow rows[] = {{output->reverbs.tails[i], &chamber->around[i]},
                               {leaning[i % EARS], &chamber->towards[i]}};
        mix->mix(to + i, 1, rows, G_N_ELEMENTS(rows), block);
    }
}

void chambers_run(Output *output, Chambers *chambers, float *const *to, Block block)
{
    FOR_EACH_CHAMBER (chamber, chambers)
        run_chamber(output, chamber, to, block);
}

float chambers_ring_seconds(const Chambers *chambers)
{
    float longest = 0;
    FOR_EACH_CHAMBER (chamber, chambers)
        for (int band = 0; band < BANDS && !reverb_is_idle(chamber->reverb); band++)
            longest = MAX(longest, chamber->settings.decays[band] + chamber->settings.predelay);
    return longest;
}
