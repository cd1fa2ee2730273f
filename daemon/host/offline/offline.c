#include "daemon/host/offline/offline.h"

#include <string.h>

#include "daemon/dsp/kernels/block.h"
#include "daemon/host/offline/tracks.h"

struct Offline {
    OfflineOptions options;
    Control *control;
    Engine *engine; // the control's
    Tracks *tracks;
    int inputs, segment;
    float *audio;           // a segment of each channel that there may be, then of each input
    Frame now, mixed;       // by the engine's clock
    Frame written, sounded; // frames in all, and up to the last that was not silent
    Frame length;           // see offline_length()
    bool has_begun;
    bool is_fading, has_faded; // the engine, which is about to be replaced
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

// Engines change between two segments, since a segment is mixed only once all of it is known. The
// old one fades out first, as it does live.
static bool begin_edit(void *context, const Scene *scene, bool brings_engine, GError **error)
{
    Offline *offline = context;
    if (!tracks_suit(offline->tracks, scene) ||
        (offline->inputs && scene->inputs > offline->inputs))
        return refuse(error, "a render cannot change its number of channels");
    offline->is_fading = brings_engine;
    return !brings_engine || (offline->now == offline->mixed &&
                              (offline->has_faded || offline->mixed == offline->options.origin));
}

static void end_edit(void *context, const Scene *replaced G_GNUC_UNUSED)
{
    Offline *offline = context;
    offline->engine = control_engine(offline->control);
    offline->is_fading = offline->has_faded = false;
    tracks_follow(offline->tracks, control_scene(offline->control));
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
    offline->audio = g_try_new(float, (CHANNELS_MAX + offline->inputs) * offline->segment);
    // At any other period the engine would have to delay the inputs.
    if (offline->inputs)
        offline->options.period = (options->period + QUANTUM - 1) / QUANTUM * QUANTUM;
    Host host = {
        offline,       .send = send_reply,       .log = send_log,     .refused = send_refusal,
        .wait = drain, .begin_edit = begin_edit, .end_edit = end_edit};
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

static void fade_out(Offline *offline, int channels)
{
    for (int i = 0; i < offline->segment; i++) {
        float left = offline->has_faded ? 0 : 1 - (float)i / (float)offline->segment;
        for (int channel = 0; channel < channels; channel++)
            offline->audio[channel * offline->segment + i] *= left * left * (3 - 2 * left);
    }
    offline->has_faded = true;
}

// All that happens within the segment has been sent, so its voices can say which pages they need
// before they are mixed.
static void mix_segment(Offline *offline)
{
    offline->now = offline->mixed + offline->segment;
    engine_settle(offline->engine, offline->now);
    loader_step(control_loader(offline->control));
    int count = control_scene(offline->control)->channels;
    for (int done = 0, frames; done < offline->segment; done += frames) {
        int period = offline->options.period;
        frames = MIN(offline->segment - done,
                     period - (int)((offline->mixed - offline->options.origin + done) % period));
        float *channels[CHANNELS_MAX + INPUTS_MAX], **inputs = channels + count;
        for (int channel = 0; channel < count + offline->inputs; channel++)
            channels[channel] = offline->audio + channel * offline->segment + done;
        if (offline->inputs)
            offline->options.read(offline->options.context, inputs, offline->inputs, frames);
        engine_render(offline->engine, offline->inputs ? (const float *const *)inputs : NULL,
                      channels, frames);
    }
    if (offline->is_fading)
        fade_out(offline, count);
    tracks_add(offline->tracks, offline->engine, offline->audio);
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
    } while (offline->now <= end || engine_awaits_endings(offline->engine));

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
