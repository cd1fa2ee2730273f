// OpenAL Soft as a runner.

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/assets.h"
#include "tests/bench/openal.h"
#include "tests/bench/runner.h"

// It has a device for each listener.
typedef struct {
    Runner runner;
    Openal *devices[1 + GUESTS_MAX];
    const float *outputs[1 + GUESTS_MAX];
} Peer;

static void update(Runner *runner)
{
    for (int i = 0; i <= runner->workload.guests; i++) {
        Openal *al = ((Peer *)runner)->devices[i];
        const Pose *pose = &runner->poses[i];
        if (runner->workload.sources_move)
            openal_move_sources(al, runner->positions[0], runner->workload.voices);
        if (runner->workload.listener_moves)
            openal_move_listener(al, pose->position, pose->forward, (float[]){0, 1, 0});
    }
}

static void render(Runner *runner)
{
    Peer *peer = (Peer *)runner;
    for (int i = 0; i <= runner->workload.guests; i++)
        peer->outputs[i] = openal_render(peer->devices[i], runner->workload.period);
}

static double power(Runner *runner)
{
    const Peer *peer = (Peer *)runner;
    double sum = 0;
    for (int device = 0; device <= runner->workload.guests; device++)
        for (int i = 0; i < runner->workload.period * openal_channels(peer->devices[device]); i++)
            sum += peer->outputs[device][i] * peer->outputs[device][i];
    return sum / runner->workload.period;
}

static void close_peer(Runner *runner)
{
    for (int i = 0; i <= runner->workload.guests; i++)
        openal_close(((Peer *)runner)->devices[i]);
    g_free(runner);
}

static Openal *open_library(const Workload *workload)
{
    const char *library = getenv("OPENAL_LIBRARY"), *error;
    OpenalOptions options = {
        .library = library ? library : "libopenal.so.1",
        .rate = RATE,
        .voices = workload_emitters(workload),
        .layout = !workload->layout                      ? OPENAL_STEREO
                  : g_str_equal(workload->layout, "7.1") ? OPENAL_7_1
                                                         : OPENAL_HRTF,
        .resampler = workload->is_sinc ? "sinc" : "cubic",
        .is_filtered = workload->is_filtered,
        .max_distance = workload->emitters ? RANGE_METRES : 0,
    };
    Openal *al = openal_open(&options, &error);
    if (!al)
        errx(1, "%s: %s", options.library, error);
    return al;
}

static Openal *open_playing(const Workload *workload)
{
    Openal *al = open_library(workload);
    for (int loop = 0; loop < LOOP_COUNT; loop++)
        openal_add_buffer(al, assets_loop(loop), assets_loop_frames(loop));
    for (int i = 0; i < workload_emitters(workload); i++) {
        Playing playing = workload_playing(workload, i);
        float position[3];
        workload_place(workload, i, 0, position);
        if (!openal_start(al, playing.loop, playing.offset, playing.pitch, position))
            errx(1, "the peer refused source %d", i);
    }
    return al;
}

Runner *peer_open(const Workload *workload)
{
    Peer *peer = g_new(Peer, 1);
    *peer = (Peer){{*workload, NULL, update, render, power, close_peer}};
    for (int i = 0; i <= workload->guests; i++)
        peer->devices[i] = open_playing(workload);
    return &peer->runner;
}

void peer_describe(void)
{
    Openal *cubic = open_library(&(Workload){.voices = 1});
    Openal *sinc = open_library(&(Workload){.voices = 1, .is_sinc = true});
    printf("- Its version: OpenAL %s, resampling by \"%s\" and \"%s\"\n", openal_version(cubic),
           openal_resampler(cubic), openal_resampler(sinc));
    openal_close(cubic);
    openal_close(sinc);
}
