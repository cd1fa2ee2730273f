#include "daemon/host/offline/offline.h"

#include <string.h>

#include "daemon/dsp/kernels/block.h"
#include "daemon/host/fades/crossfade.h"
#include "daemon/host/offline/tracks.h"

struct Offline {
    OfflineOptions options;
    Control *control;
    Engine *engine; // the control's
    Tracks *tracks;
    int inputs, segment;
    float *audio;     // a segment of each input, then of each channel that two engines may have
    Frame now, mixed; // by the engine's clock
    Frame written, sounded; // frames in all, and up to the last that was not silent
    Frame length;           // see offline_length()
    bool has_begun;
    Crossfade crossfade;
    const Scene *old_scene; // while its engine gives way to the next; else NULL
};

static void send_reply(void *context, const Peer *to, int count, const Message *message, Frame when)
{
    (void)to;
    (void)count;
    const OfflineOptions *options = &((Offline *)context)->options;
    if (strcmp(message->address, "/error") != 0)
        options->reply(options->context, message, when - options->origin);
}

static void send_log(void *context, const char *text, bool is_fault)
{
    const OfflineOptions *options = &((Offline *)context)->options;
    options->log(options->context, text, is_fault);
}

static void send_refusal(void *context, const Peer *from, const char *address, const char *text)
{
    const OfflineOptions *options = &((Offline *)context)->options;
    options->refused(options->context, (int)from->number, address, text);
}

static void drain(void *context, Engine *engine)
{
    engine_settle(engine, ((Offline *)context)->now);
}

// Engines change between two segments, since a segment is mixed only once all of it is known.
static bool begin_edit(void *context, const Scene *scene, bool brings_engine, GError **error)
{
    Offline *offline = context;
    if (!tracks_suit(offline->tracks, scene) ||
        (offline->inputs && scene->inputs > offline->inputs))
        return refuse(error, "a render cannot change its number of channels");
    return !brings_engine || offline->now == offline->mixed;
}

static void end_edit(void *context, const Scene *replaced)
{
    Offline *offline = context;
    Engine *old = offline->engine;
    offline->engine = control_engine(offline->control);
    if (offline->engine == old || offline->mixed == offline->options.origin)
        return;
    offline->crossfade = crossfade_new(old, offline->engine, offline->options.rate);
    offline->old_scene = replaced;
}

static bool plays_old_engine(void *context)
{
    return ((Offline *)context)->old_scene;
}

Offline *offline_new(Scene *scene, const OfflineOptions *options, GError **error)
{
    Offline *offline = g_new(Offline, 1);
    *offline = (Offline){.options = *options,
                         .inputs = options->read ? scene->inputs : 0,
                         .tracks = tracks_new(scene, segment_frames(options->rate)),
                         .segment = segment_frames(options->rate),
                         .now = options->origin,
                         .mixed = options->origin};
    offline->audio = g_try_new(float, (offline->inputs + 2 * CHANNELS_MAX) * offline->segment);
    // At any other period the engine would have to delay the inputs.
    if (offline->inputs)
        offline->options.period = (options->period + QUANTUM - 1) / QUANTUM * QUANTUM;
    Host host = {offline,
                 .send = send_reply,
                 .log = send_log,
                 .refused = send_refusal,
                 .wait = drain,
                 .begin_edit = begin_edit,
                 .end_edit = end_edit,
                 .plays_old_engine = plays_old_engine};
    offline->control = control_new(
        scene, &(ControlOptions){options->rate, options->origin, options->seed, .host = host},
        error);
    if (offline->control && !offline->audio)
        (void)refuse(error, "there is not enough memory for the render");
    if (!offline->control || !offline->audio) {
        offline_free(offline);
        return NULL;
    }
    offline->engine = control_engine(offline->control);
    return offline;
}

void offline_free(Offline *offline)
{
    g_clear_pointer(&offline->control, control_free);
    tracks_free(offline->tracks);
    g_free(offline->audio);
    g_free(offline);
}

static Frame next_due(const Offline *offline)
{
    return timeline_next_due(control_timeline(offline->control));
}

// Lets the two threads' work run its course at one frame.
static void settle(Offline *offline, Frame frame)
{
    offline->now = frame;
    do
        engine_settle(offline->engine, frame);
    while (control_service(offline->control, frame) || next_due(offline) <= frame);
}

static void write_frames(Offline *offline, const float *const *channels, int frames)
{
    for (int channel = 0; channel < tracks_channels(offline->tracks); channel++) {
        int end = frames;
        while (end > 0 && channels[channel][end - 1] == 0)
            end--;
        offline->sounded = end ? MAX(offline->sounded, offline->written + end) : offline->sounded;
    }
    offline->options.write(offline->options.context, channels, frames);
    offline->written += frames;
}

static void point_at(const Offline *offline, float *audio, int count, float **channels)
{
    for (int channel = 0; channel < count; channel++)
        channels[channel] = audio + channel * offline->segment;
}

static void render_segment(const Offline *offline, const Mixdown *mixdown, Fade fade)
{
    float *inputs[INPUTS_MAX], *outputs[CHANNELS_MAX];
    for (int done = 0, frames; done < offline->segment; done += frames) {
        int period = offline->options.period;
        frames = MIN(offline->segment - done,
                     period - (int)((offline->mixed - offline->options.origin + done) % period));
        point_at(offline, offline->audio + done, offline->inputs, inputs);
        point_at(offline, mixdown->audio + done, mixdown->scene->channels, outputs);
        engine_render(mixdown->engine, offline->inputs ? (const float *const *)inputs : NULL,
                      outputs, frames);
        fade_apply(fade_after(fade, done), outputs, mixdown->scene->channels, frames);
    }
}

static void render_crossfade(Offline *offline, Mixdown new)
{
    Crossfade *crossfade = &offline->crossfade;
    Mixdown old = {crossfade->old, offline->old_scene, new.audio + CHANNELS_MAX * offline->segment};
    Fade in = crossfade_next(crossfade, true);
    render_segment(offline, &old, fade_opposite(in));
    render_segment(offline, &new, in);
    crossfade_advance(crossfade, in, offline->segment);
    tracks_add(offline->tracks, (Mixdown[]){new, old}, 2);
    if (crossfade->crossed == 1)
        offline->old_scene = NULL;
}

// All that happens within the segment has been sent, so its voices can say which pages they need
// before they are mixed.
static void mix_segment(Offline *offline)
{
    offline->now = offline->mixed + offline->segment;
    if (offline->old_scene)
        engine_settle(offline->crossfade.old, offline->now);
    engine_settle(offline->engine, offline->now);
    loader_step(control_loader(offline->control));
    float *inputs[INPUTS_MAX];
    point_at(offline, offline->audio, offline->inputs, inputs);
    if (offline->inputs)
        offline->options.read(offline->options.context, inputs, offline->inputs, offline->segment);
    Mixdown mixdown = {offline->engine, control_scene(offline->control),
                       offline->audio + offline->inputs * offline->segment};
    if (offline->old_scene) {
        render_crossfade(offline, mixdown);
    } else {
        render_segment(offline, &mixdown, (Fade){1});
        tracks_add(offline->tracks, &mixdown, 1);
    }
    const float *channels[CHANNELS_MAX];
    for (int frames; (frames = tracks_take(offline->tracks, channels));)
        write_frames(offline, channels, frames);
    offline->mixed += offline->segment;
}

static void advance(Offline *offline, Frame target)
{
    settle(offline, offline->now);
    if (target > offline->now && !offline->has_begun) {
        offline->has_begun = true;
        control_begin(offline->control);
        settle(offline, offline->now);
    }
    while (offline->now < target) {
        Frame next = MIN(target, next_due(offline));
        if (next >= offline->mixed + offline->segment)
            mix_segment(offline);
        else
            offline->now = next;
        settle(offline, offline->now);
    }
}

bool offline_advance(Offline *offline, Frame when)
{
    advance(offline, offline->options.origin + when);
    return offline->now == offline->options.origin + when;
}

void offline_send(Offline *offline, const Message *messages, int count, int line)
{
    control_submit(offline->control, messages, count, offline->now,
                   &(Peer){.type = PEER_SCORE, .number = line});
    settle(offline, offline->now);
}

static void advance_one_segment(Offline *offline)
{
    advance(offline, offline->mixed + offline->segment);
}

void offline_run(Offline *offline, Frame frames)
{
    while (offline->written < frames)
        advance_one_segment(offline);
}

Frame offline_run_out(Offline *offline)
{
    Frame origin = offline->options.origin, end = offline->now;
    do {
        advance(offline, MAX(end, offline->now + offline->segment));
        end = MAX(end, control_horizon(offline->control));
    } while (offline->now <= end || offline->old_scene || engine_awaits_endings(offline->engine));

    // A tail falls 120 dB in twice its decay. What still sounds after that is a loop.
    Frame tail = engine_reverb_frames(offline->engine),
          delay = engine_delay_frames(offline->engine);
    offline->length = end - origin + tail + delay;
    Frame limit = end + (tail ? 2 * tail + offline->options.rate : 0) + 5 * offline->segment;
    while (!engine_is_quiet(offline->engine) && offline->now < limit)
        advance_one_segment(offline);
    bool is_quiet = engine_is_quiet(offline->engine);
    offline_run(offline, offline->now - origin + delay);
    return is_quiet ? MAX(end - origin, offline->sounded) : offline->length;
}

Frame offline_length(const Offline *offline)
{
    return offline->length ? offline->length : FRAME_NEVER;
}

Control *offline_control(const Offline *offline)
{
    return offline->control;
}
