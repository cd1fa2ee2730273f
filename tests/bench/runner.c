#include "tests/bench/runner.h"
#include "tests/bench/tables.h"

#include <math.h>
#include <time.h>

// A turn holds whole numbers of updates and of periods. It is long enough for the caches, which
// the last runner left cold, not to matter.
enum { TURN_FRAMES = 16 * UPDATE_FRAMES, ROUNDS_MIN = 3 };

double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// Returns the time that it took.
static double prepare(Runner *runner)
{
    double began = cpu_seconds();
    const Workload *workload = &runner->workload;
    if (!runner->positions)
        runner->positions = g_malloc_n(workload->voices, sizeof *runner->positions);
    for (int i = 0; workload->sources_move && i < workload->voices; i++)
        workload_place(workload, i, runner->updates, runner->positions[i]);
    for (int i = 0; i <= workload->guests; i++)
        runner->poses[i] = workload_pose(workload, i, runner->updates);
    if (runner->prepare)
        runner->prepare(runner);
    return cpu_seconds() - began;
}

double runner_play(Runner *runner, int frames)
{
    double began = cpu_seconds();
    for (int64_t end = runner->frame + frames; runner->frame < end;
         runner->frame += runner->workload.period) {
        for (; (int64_t)runner->updates * UPDATE_FRAMES <= runner->frame; runner->updates++) {
            began += prepare(runner);
            runner->update(runner);
        }
        runner->render(runner);
    }
    return cpu_seconds() - began;
}

void runner_close(Runner *runner)
{
    g_free(runner->positions);
    runner->close(runner);
}

static void warm_up(Runner *runner)
{
    runner_play(runner, TURN_FRAMES / 2);
    double power = 0;
    int periods = 0;
    for (; periods * runner->workload.period < TURN_FRAMES / 2; periods++) {
        runner_play(runner, 1);
        power += runner->power(runner);
    }
    runner->rms = sqrt(power / periods);
    runner->best = INFINITY;
}

void runners_race(Runner *const *runners, int count, double seconds)
{
    for (int i = 0; i < count; i++)
        warm_up(runners[i]);
    double end = cpu_seconds() + seconds;
    for (int round = 0; round < ROUNDS_MIN || cpu_seconds() < end; round++) {
        for (int i = 0; i < count; i++) {
            int64_t first = runners[i]->frame;
            double spent = runner_play(runners[i], TURN_FRAMES);
            runners[i]->best = fmin(runners[i]->best, spent / (double)(runners[i]->frame - first));
        }
    }
}

void runners_compare_means(const Workload *const workloads[2], int warm_seconds, int seconds,
                           double shares[2])
{
    Runner *runners[] = {server_open(workloads[0], usual_simd()),
                         server_open(workloads[1], usual_simd())};
    shares[0] = shares[1] = 0;
    for (int second = -warm_seconds; second < seconds; second++) {
        for (int i = 0; i < 2; i++) {
            double spent = runner_play(runners[i], RATE);
            shares[i] += second < 0 ? 0 : spent / seconds;
        }
    }
    runner_close(runners[0]);
    runner_close(runners[1]);
}
