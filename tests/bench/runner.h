// A mixer playing a workload, and the timing of it.
#pragma once

#include "daemon/dsp/kernels/simd.h"
#include "tests/bench/workload.h"

typedef struct Runner Runner;

// Each kind of mixer begins with this.
struct Runner {
    Workload workload;
    void (*prepare)(Runner *runner); // the client's share of an update, which is not timed
    void (*update)(Runner *runner);
    void (*render)(Runner *runner);  // one period
    double (*power)(Runner *runner); // of the last period, over all channels
    void (*close)(Runner *runner);

    int64_t frame;
    int updates;
    float (*positions)[3]; // for the coming update
    Pose poses[1 + GUESTS_MAX];

    double best; // after a race: the least CPU seconds that a frame took
    double rms;  // and the level of the output
};

// earfield, in server.c.
Runner *server_open(const Workload *workload, SimdLevel simd);
// Sends one message, written as in a score.
void server_send(Server *server, const char *format, ...) G_GNUC_PRINTF(2, 3);
void server_receive(Server *server, const GByteArray *bundle);

// OpenAL Soft, in peer.c.
Runner *peer_open(const Workload *workload);
void peer_describe(void);

double cpu_seconds(void); // of this thread

// Plays whole periods, and returns the CPU seconds that they took.
double runner_play(Runner *runner, int frames);
void runner_close(Runner *runner);

// Lets them take short turns until the CPU time is spent, so that all meet the same machine.
void runners_race(Runner *const *runners, int count, double seconds);

// For work that is not spread evenly over time: the mean share of a core that earfield takes for
// each of two workloads, which play a second in turn. The first `warm_seconds` do not count.
void runners_compare_means(const Workload *const workloads[2], int warm_seconds, int seconds,
                           double shares[2]);
