#include "tests/support/joining.h"

#include <stdlib.h>
#include <string.h>

enum { FILES = 6, EXPECTED_FRAMES = JOINING_SECONDS * STAGE_RATE };
static const int FRAMES[FILES] = {12000, 16800, 24000, 48000, 48000, 96000};

static float *files[FILES], expected[EXPECTED_FRAMES];

int joining_setup(void **state)
{
    stage_setup(state);
    for (int file = 0; file < FILES; file++) {
        files[file] = signal_noise(FRAMES[file]);
        for (int i = 0; i < FRAMES[file]; i++)
            files[file][i] /= 32;
        const char name[] = {(char)('a' + file), '.', 'w', 'a', 'v', '\0'};
        soundfile_write_samples(name, (ToneFile){.frames = FRAMES[file]}, files[file]);
    }
    return 0;
}

int joining_teardown(void **state)
{
    for (int file = 0; file < FILES; file++)
        free(files[file]);
    return stage_teardown(state);
}

const float *joining_file(char name, int *frames)
{
    *frames = FRAMES[name - 'a'];
    return files[name - 'a'];
}

void expect_silence(void)
{
    memset(expected, 0, sizeof expected);
}

double expect_file(char name, double start, double gain)
{
    int frames, first = (int)lround(start * STAGE_RATE);
    const float *file = joining_file(name, &frames);
    for (int i = MAX(-first, 0); i < frames && first + i < EXPECTED_FRAMES; i++)
        expected[first + i] += (float)(gain * file[i]);
    return (double)(first + frames) / STAGE_RATE;
}

double expect_files(const char *names, double start)
{
    for (; *names; names++)
        start = expect_file(*names, start, 1);
    return start;
}

double joining_error_db(double from, double until, double shift)
{
    return stage_difference_db(expected + lround((from + shift) * STAGE_RATE), 0, from, until);
}

char joining_identify(double start)
{
    for (int file = 0; file < FILES; file++)
        if (stage_difference_db(files[file], 0, start, start + 0.01) < -90)
            return (char)('a' + file);
    return '?';
}
