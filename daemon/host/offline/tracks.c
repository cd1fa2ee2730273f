#include "daemon/host/offline/tracks.h"

#include <string.h>

typedef struct {
    char *name;
    int channels;
    const OutputPlan *plan; // in the scene that plays, or NULL
    int lag, place;         // the length of each channel's ring, and the place in it
    float *rings;
} Track;

struct Tracks {
    Track each[OUTPUTS_MAX];
    int count, segment;
    float spare[]; // a segment for each channel, while it has no output
};

Tracks *tracks_new(const Scene *first, int segment)
{
    Tracks *tracks = g_malloc0(sizeof *tracks + sizeof(float) * first->channels * segment);
    tracks->segment = segment;
    FOR_EACH_PLAN (plan, first)
        tracks->each[tracks->count++] =
            (Track){g_strdup(plan->section->name), plan->channels, plan};
    return tracks;
}

void tracks_free(Tracks *tracks)
{
    for (int i = 0; i < tracks->count; i++) {
        g_free(tracks->each[i].name);
        g_free(tracks->each[i].rings);
    }
    g_free(tracks);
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

void tracks_follow(Tracks *tracks, const Scene *scene)
{
    for (Track *track = tracks->each; track < tracks->each + tracks->count; track++)
        track->plan = find_plan(track, scene);
}

int tracks_align(Tracks *tracks, const Engine *engine)
{
    int longest = 0;
    for (int output = 0; output < engine_output_count(engine); output++)
        longest = MAX(longest, engine_latency(engine, output));
    for (Track *track = tracks->each; track < tracks->each + tracks->count; track++) {
        track->lag =
            track->plan ? longest - engine_latency(engine, track->plan->section->index) : 0;
        track->rings = g_new0(float, (size_t)track->channels * track->lag);
    }
    return longest;
}

static const float *delay(const Track *track, int channel, float *samples, int frames)
{
    for (int i = 0; track->lag && i < frames; i++) {
        float *held = &track->rings[channel * track->lag + (track->place + i) % track->lag];
        float due = *held;
        *held = samples[i];
        samples[i] = due;
    }
    return samples;
}

int tracks_gather(Tracks *tracks, float *audio, const float **channels)
{
    int count = 0, frames = tracks->segment;
    for (Track *track = tracks->each; track < tracks->each + tracks->count; track++) {
        for (int i = 0; i < track->channels; i++, count++) {
            float *samples =
                track->plan ? audio + (track->plan->first + i) * frames
                            : memset(tracks->spare + count * frames, 0, frames * sizeof(float));
            channels[count] = delay(track, i, samples, frames);
        }
        track->place = track->lag ? (track->place + frames) % track->lag : 0;
    }
    return count;
}
