#include "daemon/host/offline/tracks.h"

#include "daemon/base/smoothstep.h"

enum { FADE_SEGMENTS = 2 };

// Frame N of a track is frame N + latency of its output.
typedef struct {
    char *name;
    int first, channels; // among those that are written
    int latency, old_latency;
    Frame fades_out_at, fades_in_at; // the old and the new, while the two differ
} Track;

struct Tracks {
    Track each[OUTPUTS_MAX];
    int count, channels, segment;
    Frame added, taken;
    int last_frames;            // that were taken, and are still held
    GArray *held[CHANNELS_MAX]; // each channel as it was mixed, up to `added`
    float blends[];             // a segment for each channel
};

Tracks *tracks_new(const Scene *first, int segment)
{
    Tracks *tracks = g_malloc0(sizeof *tracks + sizeof(float) * first->channels * segment);
    tracks->segment = segment;
    FOR_EACH_PLAN (plan, first)
        tracks->each[tracks->count++] =
            (Track){g_strdup(plan->section->name), plan->first, plan->channels};
    while (tracks->channels < first->channels)
        tracks->held[tracks->channels++] = g_array_new(FALSE, TRUE, sizeof(float));
    return tracks;
}

void tracks_free(Tracks *tracks)
{
    for (int i = 0; i < tracks->count; i++)
        g_free(tracks->each[i].name);
    for (int i = 0; i < tracks->channels; i++)
        g_array_unref(tracks->held[i]);
    g_free(tracks);
}

int tracks_channels(const Tracks *tracks)
{
    return tracks->channels;
}

static const OutputPlan *find_plan(const Track *track, const Scene *scene)
{
    const Section *output = scene_find(scene, KIND_OUTPUT, track->name);
    return output ? &scene->outputs[output->index] : NULL;
}

bool tracks_suit(const Tracks *tracks, const Scene *scene)
{
    for (const Track *track = tracks->each; track < tracks->each + tracks->count; track++) {
        const OutputPlan *plan = find_plan(track, scene);
        if (plan && plan->channels != track->channels)
            return false;
    }
    return true;
}

// A longer latency has left a gap in the output, which is cut out. A shorter one has skipped some
// of the sound, which is left silent.
static void follow_latency(const Tracks *tracks, Track *track, int latency)
{
    if (tracks->taken >= track->fades_in_at + FADE_SEGMENTS * tracks->segment)
        track->old_latency = track->latency;
    if (latency == track->latency || track->old_latency != track->latency)
        return;
    track->fades_out_at = MAX(tracks->added - track->latency, tracks->taken);
    track->fades_in_at = MAX(tracks->added - latency, track->fades_out_at);
    track->latency = latency;
    if (tracks->added == 0)
        track->old_latency = latency;
}

static void add_to_track(Tracks *tracks, const Track *track, const float *audio)
{
    for (int channel = 0; channel < track->channels; channel++, audio += tracks->segment) {
        const GArray *held = tracks->held[track->first + channel];
        float *last = (float *)held->data + held->len - tracks->segment;
        for (int i = 0; i < tracks->segment; i++)
            last[i] += audio[i];
    }
}

void tracks_add(Tracks *tracks, const Mixdown *mixdowns, int count)
{
    for (int channel = 0; channel < tracks->channels; channel++)
        g_array_set_size(tracks->held[channel], tracks->held[channel]->len + tracks->segment);
    for (Track *track = tracks->each; track < tracks->each + tracks->count; track++) {
        int latency = track->latency;
        for (const Mixdown *mixdown = mixdowns; mixdown < mixdowns + count; mixdown++) {
            const OutputPlan *plan = find_plan(track, mixdown->scene);
            if (!plan)
                continue;
            latency = engine_latency(mixdown->engine, plan->section->index);
            add_to_track(tracks, track, mixdown->audio + plan->first * tracks->segment);
        }
        follow_latency(tracks, track, latency);
    }
    tracks->added += tracks->segment;
}

static float risen(const Tracks *tracks, Frame since)
{
    return smoothstep(CLAMP((float)since / (float)(FADE_SEGMENTS * tracks->segment), 0, 1));
}

static const float *read_channel(Tracks *tracks, const Track *track, int channel, int frames)
{
    const float *held = (const float *)tracks->held[channel]->data;
    if (track->old_latency == track->latency)
        return held + track->latency;
    float *blend = tracks->blends + channel * tracks->segment;
    for (int i = 0; i < frames; i++) {
        Frame at = tracks->taken + i;
        blend[i] = held[i + track->old_latency] * (1 - risen(tracks, at - track->fades_out_at)) +
                   held[i + track->latency] * risen(tracks, at - track->fades_in_at);
    }
    return blend;
}

int tracks_take(Tracks *tracks, const float **channels)
{
    for (int channel = 0; channel < tracks->channels; channel++)
        g_array_remove_range(tracks->held[channel], 0, tracks->last_frames);
    int latest = 0;
    for (const Track *track = tracks->each; track < tracks->each + tracks->count; track++)
        latest = MAX(latest, MAX(track->latency, track->old_latency));
    int frames = (int)CLAMP(tracks->added - latest - tracks->taken, 0, tracks->segment);
    for (const Track *track = tracks->each; frames && track < tracks->each + tracks->count; track++)
        for (int channel = track->first; channel < track->first + track->channels; channel++)
            channels[channel] = read_channel(tracks, track, channel, frames);
    tracks->taken += frames;
    return tracks->last_frames = frames;
}
