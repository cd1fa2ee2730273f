#include "daemon/engine/emitter.h"

#include "daemon/engine/parts/lending.h"
#include "daemon/engine/parts/life.h"
#include "daemon/engine/shading.h"
#include "daemon/engine/state.h"

static uint32_t slot_of(const Engine *engine, const Emitter *emitter)
{
    return (uint32_t)(emitter - engine->emitters.all);
}

static void hold(Emitter *emitter, GlideTarget target, float value)
{
    emitter->glides[target] = glide_holding(value);
    emitter->settled[target] = value;
}

void emitter_face(Emitter *emitter, Vec3 forward)
{
    forward = vec3_unit(forward);
    emitter->forward[0] = (float)forward.x;
    emitter->forward[1] = (float)forward.y;
    emitter->forward[2] = (float)forward.z;
}

static void let_go(Engine *engine, Emitter *emitter)
{
    emitters_withdraw(engine, emitter);
    if (emitter->performance)
        performance_end(emitter);
    if (emitter->sample)
        sample_release(emitter->sample);
    emitter->sample = NULL;
    emitter->life = LIFE_ENDED;
    instances_leave(emitter);
    engine->emitters.alive--;
    engine->emitters.instances[emitter->counted_sound]--;
    engine->view.is_stale |= emitter->traits->is_ambience;
}

static void emitter_end(Engine *engine, Emitter *emitter, EndReason reason, Frame when)
{
    let_go(engine, emitter);
    engine_report(engine, (Event){EVENT_ENDED, reason, slot_of(engine, emitter),
                                  .end = {emitter->run, when}});
}

void emitter_clear(Engine *engine, Emitter *emitter)
{
    // A start follows at once, so for its client the emitter has not ended.
    if (!emitter_has_ended(engine, emitter))
        let_go(engine, emitter);
    for (GlideTarget target = 0; target < EMITTER_GLIDES; target++)
        hold(emitter, target, target == GLIDE_GAIN || target == GLIDE_ROOM || target == GLIDE_STOP);
    responses_return(engine, emitter);
    shading_borrow(engine, emitter, NULL);
    emitter->glides_end = 0;
    emitter->motion = motion_resting((Vec3){0});
    emitter_face(emitter, engine->config.world.axes.forward);
    emitter->is_paused = false;
}

void emitter_start_glide(Emitter *emitter, GlideTarget target, Frame time, Move move)
{
    glide_start(&emitter->glides[target], time, move);
    emitter->settled[target] = move.to;
    emitter->glides_end = MAX(emitter->glides_end, emitter->glides[target].end);
}

void emitter_glide(Engine *engine, Emitter *emitter, GlideTarget target, Move move)
{
    emitter_start_glide(emitter, target, engine->moment, move);
    if (!emitter->is_away || target == GLIDE_PITCH || target == GLIDE_STOP)
        emitters_notice(engine, emitter);
}

Frame emitter_now(const Engine *engine, const Emitter *emitter)
{
    return emitter->is_paused && emitter->life == LIFE_PLAYING ? emitter->playhead.at
                                                               : engine->moment;
}

Playhead emitter_playhead_now(const Engine *engine, const Emitter *emitter)
{
    Playhead head = emitter->playhead;
    if (emitter_is_running(emitter))
        playhead_advance(&head, emitter->sample, engine->moment, engine->segment);
    return head;
}

static void catch_up(const Engine *engine, Emitter *emitter)
{
    if (emitter_is_running(emitter))
        FOR_EACH_PLAYHEAD (head, emitter)
            playhead_advance(head, emitter->sample, engine->moment, engine->segment);
}

static void set_looping(Engine *engine, Emitter *emitter, bool is_looping)
{
    catch_up(engine, emitter);
    FOR_EACH_PLAYHEAD (head, emitter) {
        if (emitter->sample && head->is_looping)
            head->index = sample_place(emitter->sample, head->index);
        // Past the loop's end, it plays out what is left of the file.
        head->is_looping =
            is_looping && (!emitter->sample || head->index < emitter->sample->loop_end);
    }
}

// The new lead's playhead becomes the emitter's, and every other output keeps the one that it had.
static void change_lead(Emitter *emitter, const EmitterTraits *old)
{
    int lead = emitter->traits->lead_output;
    if (emitter->parted & bit_of(lead)) {
        FOR_EACH_BIT (output, old->outputs & ~emitter->parted)
            emitter->own_playheads[output] = emitter->playhead;
        emitter->playhead = emitter->own_playheads[lead];
        emitter->parted = old->outputs & ~bit_of(lead);
    }
    emitter->parted &= emitter->traits->outputs;
}

// It has gone on to another. That is no start, so `max_instances` stops nothing for it.
static void count_as_new_sound(Engine *engine, Emitter *emitter)
{
    engine->emitters.instances[emitter->counted_sound]--;
    emitter->counted_sound = emitter->traits->sound;
    engine->emitters.instances[emitter->counted_sound]++;
    if (!emitter->instance.of)
        return;
    instances_leave(emitter);
    instances_join(engine, emitter, 0);
}

void emitter_set_traits(Engine *engine, Emitter *emitter, const EmitterTraits *traits)
{
    const EmitterTraits *old = emitter->traits;
    bool is_playing = emitter->life == LIFE_PLAYING && !emitter_has_ended(engine, emitter);
    emitter->traits = traits;
    emitter->changed_at = engine->moment;
    if (is_playing) {
        change_lead(emitter, old);
        if (traits->sound != emitter->counted_sound)
            count_as_new_sound(engine, emitter);
        if (emitter->performance)
            performance_wake(emitter->performance);
        if (old->is_looping != traits->is_looping && !emitter->performance) {
            set_looping(engine, emitter, traits->is_looping);
            voices_hand_over(engine, emitter);
        } else if (!voices_reroute(emitter)) {
            voices_release(engine, emitter);
        }
        emitters_notice(engine, emitter);
    }
    engine_return_loan(engine, LOAN_EMITTER, old);
}

static Frame index_at(const Engine *engine, const Emitter *emitter, double seconds, double share)
{
    const Sample *sample = emitter->sample;
    if (!sample)
        return 0;
    Frame index = llround(seconds * engine->config.rate + share * (double)sample->frames);
    return emitter->traits->is_looping ? sample_fold(sample, index) : MIN(index, sample->frames);
}

void emitter_rewind(Engine *engine, Emitter *emitter)
{
    emitter->started_at = engine->moment;
    Frame index = index_at(engine, emitter, emitter->start_offset, emitter->start_share);
    emitter->playhead = playhead_new(engine->moment, index, emitter->traits->is_looping);
    emitter->parted = 0;
    if (emitter->performance)
        performance_rewind(emitter->performance);
}

void emitter_begin(Engine *engine, Emitter *emitter)
{
    emitter->life = LIFE_PLAYING;
    emitter->is_setting_out = !emitter->is_faded;
    emitter_rewind(engine, emitter);
    emitters_enter(engine, emitter);
}

void emitter_start(Engine *engine, Emitter *emitter, const Start *start)
{
    if (!emitter_has_ended(engine, emitter)) {
        if (start->is_update && emitter->ends_at == FRAME_NEVER) {
            emitter->run = start->run;
            if (start->sample)
                sample_release(start->sample);
            if (start->performance)
                performance_borrow(engine, emitter, start->performance);
            return;
        }
        // Control has yet to hear that one which made way for another is stopping.
        if (start->is_update)
            emitter_end(engine, emitter, emitter->reason, engine->moment);
        else
            let_go(engine, emitter);
    }
    performance_return_spent(engine, emitter);
    emitter->sample = start->sample;
    emitter->input = start->input;
    emitter->run = start->run;
    emitter->start_offset = start->offset;
    emitter->start_share = start->share;
    emitter->random_gain = start->gain;
    emitter->random_pitch = start->pitch;
    emitter->pitch = NAN;
    emitter->is_recurring = start->is_recurring;
    emitter->is_faded = start->is_faded;
    emitter->is_releasing = emitter->is_away = false;
    emitter->ends_at = emitter->stopped_at = FRAME_NEVER;
    hold(emitter, GLIDE_STOP, 1);

    instances_join(engine, emitter, start->max_instances);
    emitter->life = LIFE_LOADING;
    emitter->counted_sound = emitter->traits->sound;
    engine->emitters.alive++;
    engine->emitters.instances[emitter->counted_sound]++;
    if (!start->is_loading)
        emitter_begin(engine, emitter);
    if (start->performance)
        performance_begin(engine, emitter, start->performance);
}

void emitter_loaded(Engine *engine, Emitter *emitter, const Sample *sample, bool has_failed)
{
    if (emitter->life != LIFE_LOADING || emitter->sample != sample)
        return;
    if (has_failed)
        emitter_end(engine, emitter, END_FAILED, engine->moment);
    else
        emitter_begin(engine, emitter);
}

// Doppler may have left an output's playhead behind.
static bool is_still_playing_elsewhere(const Engine *engine, const Emitter *emitter)
{
    FOR_EACH_BIT (output, emitter->parted) {
        Playhead head = emitter->own_playheads[output];
        playhead_advance(&head, emitter->sample, engine->moment, engine->segment);
        if (head.index < emitter->sample->frames)
            return true;
    }
    return false;
}

bool emitter_expire(Engine *engine, Emitter *emitter, const Playhead *head)
{
    if (engine->moment >= emitter->ends_at) {
        emitter_end(engine, emitter, emitter->reason, emitter->ends_at);
        return true;
    }
    bool waits_for_return = emitter->is_away && emitter->traits->restarts_on_return;
    Performance *performance = emitter->performance;
    if (performance) {
        bool is_stopping = emitter->ends_at != FRAME_NEVER;
        if ((waits_for_return && !is_stopping) || !performance_is_over(performance))
            return false;
        emitter_end(engine, emitter, is_stopping ? emitter->reason : END_FINISHED,
                    performance->origin + performance->time);
        return true;
    }
    if (head->is_looping || !emitter->sample || head->index < emitter->sample->frames ||
        waits_for_return || is_still_playing_elsewhere(engine, emitter))
        return false;
    double beyond = (double)(head->index - emitter->sample->frames) * UNIT_STEP;
    Frame late = (Frame)((beyond + head->stride.fraction) / head->stride.step);
    emitter_end(engine, emitter, END_FINISHED, engine->moment - (emitter->parted ? 0 : late));
    return true;
}

bool emitter_has_ended(Engine *engine, Emitter *emitter)
{
    if (!emitter_is_running(emitter))
        return emitter->life == LIFE_ENDED;
    Playhead head = emitter_playhead_now(engine, emitter);
    return emitter_expire(engine, emitter, &head);
}

// A release counts from the stop that asked for it, and the attack stands where the first left it.
static void note_stop(Emitter *emitter, Frame now)
{
    instances_leave(emitter);
    if (emitter->is_releasing)
        return;
    if (emitter->stopped_at != FRAME_NEVER)
        emitter->started_at += now - emitter->stopped_at;
    emitter->stopped_at = now;
}

static void stop_parts(Engine *engine, Emitter *emitter, Frame frames, EndReason reason)
{
    instances_leave(emitter);
    performance_stop(emitter->performance, frames);
    emitter->ends_at = MIN(emitter->ends_at, ENDS_WITH_PARTS);
    note_stop(emitter, engine->moment);
    emitter->reason = reason;
    emitter->is_releasing |= frames < 0;
}

void emitter_stop(Engine *engine, Emitter *emitter, Frame frames, EndReason reason)
{
    bool is_release = frames < 0;
    if (emitter_has_ended(engine, emitter) || (is_release && emitter->is_releasing))
        return;
    bool is_gentle = frames != 0 || reason == END_STOPPED || reason == END_EXPIRED;
    if (emitter->performance && is_gentle && emitter_is_running(emitter))
        return stop_parts(engine, emitter, frames, reason);
    if (is_release)
        frames = view_release_frames(&engine->view, &emitter->traits->curves);
    if (frames == 0 || !emitter_is_running(emitter)) {
        emitter_end(engine, emitter, reason, engine->moment);
    } else if (engine->moment + frames < emitter->ends_at) {
        emitter->ends_at = engine->moment + frames;
        note_stop(emitter, engine->moment);
        emitter->reason = reason;
        emitter->is_releasing |= is_release;
        if (!is_release)
            emitter_glide(engine, emitter, GLIDE_STOP, (Move){0, frames, FADE_POWER, 0});
        emitters_notice(engine, emitter);
    }
}

// Envelopes and a stop under way stand still in a pause too.
static void end_pause(Engine *engine, Emitter *emitter, Frame when)
{
    Frame pause = when - emitter->playhead.at;
    FOR_EACH_PLAYHEAD (head, emitter)
        head->at = when;
    emitter->started_at += pause;
    if (emitter->performance)
        performance_end_pause(emitter->performance, pause);
    if (emitter->ends_at != FRAME_NEVER) {
        emitter->stopped_at += pause;
        emitter->ends_at += pause;
        emitter->glides[GLIDE_STOP].start += pause;
        emitter->glides[GLIDE_STOP].end += pause;
        emitter->glides_end = MAX(emitter->glides_end, emitter->ends_at);
    }
    emitters_enter(engine, emitter);
}

void emitter_pause(Engine *engine, Emitter *emitter, bool is_paused)
{
    if (emitter->is_paused == is_paused)
        return;
    bool is_playing = !emitter_has_ended(engine, emitter) && emitter->life == LIFE_PLAYING;
    if (is_playing && is_paused) {
        if (emitter->performance)
            performance_pause(emitter->performance);
        catch_up(engine, emitter);
        emitters_withdraw(engine, emitter);
    }
    emitter->is_paused = is_paused;
    if (is_playing && !is_paused)
        end_pause(engine, emitter, engine->moment);
}

void emitter_go(Engine *engine, Emitter *emitter, bool is_first)
{
    if (is_first)
        engine->emitters.went_at = engine->moment;
    if (emitter->is_paused && emitter->life == LIFE_PLAYING)
        end_pause(engine, emitter, engine->emitters.went_at);
    emitter->is_paused = false;
}

bool emitter_make_up_time(Engine *engine, Emitter *emitter)
{
    catch_up(engine, emitter);
    return !emitter_has_ended(engine, emitter);
}

void emitter_seek(Engine *engine, Emitter *emitter, double seconds)
{
    if (emitter_has_ended(engine, emitter))
        return;
    if (emitter->life == LIFE_LOADING) {
        emitter->start_offset = seconds;
        emitter->start_share = 0;
        return;
    }
    if (emitter->performance)
        return performance_seek(emitter->performance, seconds);
    catch_up(engine, emitter);
    FOR_EACH_PLAYHEAD (head, emitter) {
        head->index = index_at(engine, emitter, seconds, 0);
        head->stride.fraction = 0;
        head->is_looping = emitter->traits->is_looping;
    }
    voices_hand_over(engine, emitter);
    emitters_notice(engine, emitter);
}

static void resume_stop(Engine *engine, Emitter *emitter, const Progress *progress)
{
    emitter->stopped_at = engine->moment - progress->stop.since;
    emitter->ends_at = engine->moment + progress->stop.left;
    emitter->reason = END_STOPPED;
    instances_leave(emitter);
    emitter->is_releasing = progress->stop.is_release;
    Frame fade = llround((double)progress->stop.seconds * engine->config.rate);
    if (fade > 0) {
        Frame left =
            progress->stop.left + llround((double)progress->stop.cut * engine->config.rate);
        fade = MAX(fade, left);
        hold(emitter, GLIDE_STOP, progress->stop.from);
        emitter_glide(engine, emitter, GLIDE_STOP,
                      (Move){0, fade, FADE_POWER, .elapsed = fade - left});
    }
}

void emitter_resume(Engine *engine, Emitter *emitter, const Progress *progress)
{
    if (emitter->life != LIFE_PLAYING)
        return;
    emitter->is_setting_out = false;
    emitter->started_at = engine->moment - progress->age;
    emitter->playhead =
        playhead_new(engine->moment, index_at(engine, emitter, progress->seconds, 0),
                     emitter->traits->is_looping);
    if (emitter->performance)
        emitter->performance->skip = round(progress->seconds * engine->config.rate);
    if (progress->stop.left > 0)
        resume_stop(engine, emitter, progress);
}
