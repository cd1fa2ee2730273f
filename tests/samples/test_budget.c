// What the loader keeps, drops and reads again.
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/soundfile.h"

#include "tests/support/logged.h"
#include <cmocka.h>

enum { RATE = 48000, FRAMES = 1000, BYTES = FRAMES * sizeof(float), PATIENCE_MS = 60000 };

static const ToneFile TONE = {.frames = FRAMES, .hertz = 480};

static Sample *new_sample(Loader *loader, const char *name)
{
    return loader_sample(loader, soundfile_write(name, TONE), STREAM_AUTO, (LoopPoints){0});
}

// With its file gone, a sample can be ready only if it was kept.
static bool was_kept(Loader *loader, const char *name)
{
    const char *path = soundfile_path(name);
    assert_int_equal(unlink(path), 0);
    return loader_require(loader, loader_sample(loader, path, STREAM_AUTO, (LoopPoints){0})) ==
           LOAD_READY;
}

static LoadState await_load(Loader *loader, Sample *sample)
{
    for (int waited = 0; loader_require(loader, sample) == LOAD_PENDING; waited++) {
        assert_true(waited < PATIENCE_MS);
        g_usleep(1000);
    }
    return loader_require(loader, sample);
}

static void assert_is_tone(const Sample *sample)
{
    assert_below(soundfile_error_db(sample, 0, false, (Span){0, FRAMES}, TONE.hertz / RATE), -140);
}

static void a_path_and_a_mode_name_one_sample(void **state)
{
    (void)state;
    Loader *loader = soundfile_loader(RATE, SIZE_MAX, 0);
    Sample *sample = new_sample(loader, "a");
    assert_ptr_equal(loader_sample(loader, soundfile_path("a"), STREAM_AUTO, (LoopPoints){0}),
                     sample);
    assert_ptr_not_equal(loader_sample(loader, soundfile_path("a"), STREAM_NO, (LoopPoints){0}),
                         sample);
    loader_preload(loader, sample);
    loader_step(loader);
    assert_int_equal(loader_memory(loader), 0);
    loader_free(loader);
}

static void the_least_recently_required_idle_sample_is_evicted(void **state)
{
    (void)state;
    Loader *loader = soundfile_loader(RATE, 3 * BYTES, 0);
    Sample *pinned = new_sample(loader, "pinned");
    loader_pin(loader, &pinned, 1);
    soundfile_load(loader, soundfile_write("in use", TONE), STREAM_AUTO);
    Sample *recent = new_sample(loader, "recent");
    loader_require(loader, recent);
    loader_require(loader, new_sample(loader, "old"));
    loader_require(loader, recent);
    loader_require(loader, new_sample(loader, "new"));

    assert_int_equal(loader_memory(loader), 4 * BYTES);
    assert_true(was_kept(loader, "pinned"));
    assert_true(was_kept(loader, "in use"));
    assert_true(was_kept(loader, "recent"));
    assert_false(was_kept(loader, "old"));
    loader_free(loader);
}

static void preloads_fill_the_budget_and_evict_nothing(void **state)
{
    (void)state;
    Loader *loader = soundfile_loader(RATE, 2 * BYTES, 0);
    loader_require(loader, new_sample(loader, "required"));
    loader_preload(loader, new_sample(loader, "fits"));
    Sample *excess = new_sample(loader, "excess");
    loader_preload(loader, excess);
    loader_preload(loader,
                   loader_sample(loader, soundfile_path("last"), STREAM_AUTO, (LoopPoints){0}));
    loader_start(loader);

    g_autofree char *warning = NULL;
    for (int waited = 0; !warning && waited < PATIENCE_MS; waited++) {
        g_usleep(1000);
        warning = logged_take();
    }
    assert_true(warning && strstr(warning, "last: no such file"));
    assert_int_equal(loader_memory(loader), 2 * BYTES);
    assert_true(was_kept(loader, "fits"));
    assert_true(was_kept(loader, "required"));
    assert_int_equal(await_load(loader, excess), LOAD_READY);
    assert_int_equal(loader_memory(loader), 2 * BYTES);
    loader_free(loader);
}

static void pinning_loads_everything_before_it_returns(void **state)
{
    (void)state;
    enum { COUNT = 100 };
    for (int is_started = 0; is_started < 2; is_started++) {
        Loader *loader = soundfile_loader(RATE, 0, 0);
        if (is_started)
            loader_start(loader);
        Sample *samples[COUNT + 2];
        for (int i = 0; i < COUNT; i++) {
            g_autofree char *name = g_strdup_printf("%d", i);
            samples[i] = new_sample(loader, name);
            loader_preload(loader, samples[i]);
        }
        samples[COUNT] = samples[0];
        samples[COUNT + 1] =
            loader_sample(loader, soundfile_path("missing"), STREAM_AUTO, (LoopPoints){0});
        loader_pin(loader, samples, COUNT + 2);

        assert_int_equal(loader_memory(loader), COUNT * BYTES);
        for (int i = 0; i < COUNT; i++)
            assert_is_tone(samples[i]);
        assert_int_equal(loader_require(loader, samples[COUNT + 1]), LOAD_FAILED);
        loader_free(loader);
    }
}

static void samples_in_use_survive_a_busy_loader(void **state)
{
    (void)state;
    enum { COUNT = 12 };
    Loader *loader = soundfile_loader(RATE, 3 * BYTES, 0);
    loader_start(loader);
    Sample *samples[COUNT];
    for (int i = 0; i < COUNT; i++)
        samples[i] = new_sample(loader, (char[]){'a' + i, 0});

    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0; round < 200; round++) {
        Sample *sample = samples[g_rand_int_range(random, 0, COUNT)];
        loader_preload(loader, samples[g_rand_int_range(random, 0, COUNT)]);
        sample_retain(sample);
        assert_int_equal(await_load(loader, sample), LOAD_READY);
        loader_require(loader, samples[g_rand_int_range(random, 0, COUNT)]);
        assert_is_tone(sample);
        sample_release(sample);
    }
    loader_free(loader);
}

static void a_failed_file_is_retried_once_it_has_changed(void **state)
{
    (void)state;
    Loader *loader = soundfile_loader(RATE, SIZE_MAX, 0);
    Sample *sample = loader_sample(loader, soundfile_path("late"), STREAM_AUTO, (LoopPoints){0});
    assert_int_equal(loader_require(loader, sample), LOAD_FAILED);
    soundfile_write("late", TONE);
    assert_int_equal(loader_require(loader, sample), LOAD_READY);
    assert_is_tone(sample);
    loader_free(loader);
}

static void a_changed_file_becomes_a_new_sample(void **state)
{
    (void)state;
    Loader *loader = soundfile_loader(RATE, 0, 0);
    Sample *old[] = {new_sample(loader, "edited"), new_sample(loader, "same")};
    loader_pin(loader, old, 2);
    sample_retain(old[0]);
    const char *path = soundfile_write("edited", (ToneFile){.frames = 2 * FRAMES});
    g_autoptr(GPtrArray) changed = loader_list(loader);
    loader_keep_changed(changed, false);
    loader_forget(loader, changed);

    assert_ptr_equal(loader_sample(loader, soundfile_path("same"), STREAM_AUTO, (LoopPoints){0}),
                     old[1]);
    assert_int_equal(soundfile_load(loader, path, STREAM_AUTO)->frames, 2 * FRAMES);
    assert_is_tone(old[0]);
    assert_int_equal(loader_memory(loader), 4 * BYTES);

    sample_release(old[0]);
    loader_require(loader, new_sample(loader, "another"));
    assert_int_equal(loader_memory(loader), 4 * BYTES);
    loader_free(loader);
}

static guint count_changed(Loader *loader, bool only_whole)
{
    g_autoptr(GPtrArray) changed = loader_list(loader);
    loader_keep_changed(changed, only_whole);
    loader_forget(loader, changed);
    return changed->len;
}

static void an_old_version_gives_way_only_to_a_whole_file(void **state)
{
    (void)state;
    enum { SETTLED_MICROSECONDS = 600000 };
    Loader *loader = soundfile_loader(RATE, SIZE_MAX, 0);
    const char *path = soundfile_write("edited", TONE);
    Sample *old = soundfile_load(loader, path, STREAM_AUTO);
    assert_int_equal(remove(path), 0);
    assert_int_equal(count_changed(loader, true), 0);
    assert_true(g_file_set_contents(path, "", 0, NULL));
    g_usleep(SETTLED_MICROSECONDS);
    assert_int_equal(count_changed(loader, true), 0);

    soundfile_write("edited", (ToneFile){.frames = 2 * FRAMES});
    g_usleep(SETTLED_MICROSECONDS);
    assert_int_equal(count_changed(loader, true), 1);
    assert_int_equal(count_changed(loader, true), 0);
    assert_is_tone(old);
    sample_release(old);
    count_changed(loader, true);
    assert_int_equal(loader_memory(loader), 0);
    loader_free(loader);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        soundfile_test(a_path_and_a_mode_name_one_sample),
        soundfile_test(the_least_recently_required_idle_sample_is_evicted),
        soundfile_test(preloads_fill_the_budget_and_evict_nothing),
        soundfile_test(pinning_loads_everything_before_it_returns),
        soundfile_test(samples_in_use_survive_a_busy_loader),
        soundfile_test(a_failed_file_is_retried_once_it_has_changed),
        soundfile_test(a_changed_file_becomes_a_new_sample),
        soundfile_test(an_old_version_gives_way_only_to_a_whole_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
