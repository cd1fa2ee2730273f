#include "tests/bench/assets.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/workload.h"
#include "tests/support/soundfile.h"

// So that 4,096 voices stay clear of the limiter, which the peer runs without.
static const double AMPLITUDE = 0.01;

static float *loops[LOOP_COUNT];

int assets_loop_frames(int loop)
{
    return 4 * RATE + 97 * loop;
}

const float *assets_loop(int loop)
{
    return loops[loop];
}

const char *assets_path(const char *name)
{
    return soundfile_path(name);
}

static void write_sound(const char *stem, int loop, int channels, int frames)
{
    g_autofree char *name = g_strdup_printf("%s%d.wav", stem, loop);
    soundfile_write_samples(name, (ToneFile){.channels = channels, .frames = frames}, loops[loop]);
}

static void remove_folder(void)
{
    soundfile_teardown(NULL);
}

void assets_open(void)
{
    soundfile_setup(NULL);
    atexit(remove_folder);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int loop = 0; loop < LOOP_COUNT; loop++) {
        int frames = assets_loop_frames(loop);
        loops[loop] = g_new(float, frames);
        for (int i = 0; i < frames; i++)
            loops[loop][i] = (float)g_rand_double_range(random, -AMPLITUDE, AMPLITUDE);
        write_sound("loop", loop, 1, frames);
        write_sound("pair", loop, 2, frames / 2);
        write_sound("tiny", loop, 1, 50);
    }
    g_autofree float *hall = g_new(float, 2 * 3 * RATE);
    for (int i = 0; i < 2 * 3 * RATE; i++)
        hall[i] = loops[i % 2][i / 2] * expf(-(float)i / RATE);
    soundfile_write_samples("hall.wav", (ToneFile){.channels = 2, .frames = 3 * RATE}, hall);
    soundfile_write_samples("field.wav", (ToneFile){.channels = 16, .frames = RATE / 8}, loops[0]);
    soundfile_write_samples("shot.wav", (ToneFile){.frames = RATE / 50}, loops[0]);
}

// Joins the last (side + 1) squared vertices into a sheet of quads.
static void write_sheet(FILE *file, int side)
{
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            int corner = (row - side - 1) * (side + 1) + column;
            fprintf(file, "f %d %d %d %d\n", corner, corner + 1, corner + side + 2,
                    corner + side + 1);
        }
    }
}

static void write_ground(FILE *file)
{
    enum { SIDE = 500 };
    fputs("o ground\n", file);
    for (int x = 0; x <= SIDE; x++)
        for (int z = 0; z <= SIDE; z++)
            fprintf(file, "v %.3f %.3f %.3f\n", 0.4 * x - 100,
                    0.1 * sin(0.3 * x) * sin(0.2 * z) - 1.7, 0.4 * z - 100);
    write_sheet(file, SIDE);
}

static void write_tree(FILE *file, int number, GRand *random)
{
    enum { SIDE = 10 };
    double x = g_rand_double_range(random, -100, 100), z = g_rand_double_range(random, -100, 100);
    double radius = g_rand_double_range(random, 0.2, 1);
    fprintf(file, "o tree%d\n", number);
    for (int ring = 0; ring <= SIDE; ring++)
        for (int i = 0; i <= SIDE; i++)
            fprintf(file, "v %.3f %.3f %.3f\n", x + radius * cos(2 * M_PI * i / SIDE), ring - 1.7,
                    z + radius * sin(2 * M_PI * i / SIDE));
    write_sheet(file, SIDE);
}

void assets_write_forest(const char *name)
{
    FILE *file = fopen(assets_path(name), "w");
    if (!file)
        errx(1, "cannot write %s", name);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    write_ground(file);
    for (int tree = 0; tree < 2500; tree++)
        write_tree(file, tree, random);
    fclose(file);
}
