// libsoxr's first use is once in a process, so each trial is a process of its own.
#include <math.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "daemon/base/job.h"
#include "daemon/samples/converter.h"
#include "tests/support/text.h"

enum { THREADS = 2, TRIALS = 300, FRAMES = 256 };

static atomic_int ready, faults;

static void read_ones(void *source G_GNUC_UNUSED, Frame first G_GNUC_UNUSED, Frame count,
                      float *frames)
{
    for (Frame i = 0; i < count; i++)
        frames[i] = 1;
}

static void convert_with_the_others(void *data G_GNUC_UNUSED)
{
    Converter *converter = converter_new(ratio_new(44100, 48000), 1, read_ones, NULL);
    float out[FRAMES] = {0};
    for (ready++; ready < THREADS;)
        sched_yield();
    converter_read(converter, 0, FRAMES, out, FRAMES);
    for (int i = 0; i < FRAMES; i++)
        faults += !(fabsf(out[i] - 1) < 1e-3);
    converter_free(converter);
}

TEST(threads_may_begin_together_without_vector_code)
{
    g_setenv("SOXR_USE_SIMD", "0", TRUE);
    for (int trial = 0; trial < TRIALS; trial++) {
        pid_t child = fork();
        if (child == 0) {
            Jobs jobs = {0};
            if (!jobs_add(&jobs, "convert", convert_with_the_others, NULL))
                _exit(EXIT_FAILURE);
            convert_with_the_others(NULL);
            jobs_join(&jobs);
            _exit(faults > 0);
        }
        int status;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_may_begin_together_without_vector_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
