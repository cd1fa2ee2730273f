// Each large allocation that loading makes fails in its turn. The server must then refuse to start,
// or go on without that sound, and say why; or do without. Small ones are GLib's, which ends the
// process.

#include <errno.h>
#include <stdlib.h>

#include "daemon/scene/reader.h"
#include "tests/support/stage.h"

enum { LARGE = 128 << 10 };

static atomic_int countdown; // to the allocation that fails
static int complaints;
static double peak;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static bool fails(size_t size)
{
    bool is_its_turn = size >= LARGE && --countdown == 0;
    errno = is_its_turn ? ENOMEM : errno;
    return is_its_turn;
}

void *malloc(size_t size)
{
    return fails(size) ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return fails(count * size) ? NULL : __libc_calloc(count, size);
}

void *realloc(void *old, size_t size)
{
    return fails(size) ? NULL : __libc_realloc(old, size);
}

int posix_memalign(void **memory, size_t alignment, size_t size)
{
    *memory = fails(size) ? NULL : __libc_memalign(alignment, size);
    return *memory ? 0 : ENOMEM;
}
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)

static void take_audio(void *context, const float *const *channels, int frames)
{
    (void)context;
    peak = fmax(peak, signal_peak(channels[0], frames));
}

static void take_log(void *context, const char *text, bool is_fault)
{
    (void)context, (void)is_fault;
    assert_contains(text, "memory");
    complaints++;
}

static void take_refusal(void *context, int line, const char *address, const char *text)
{
    (void)line, (void)address;
    take_log(context, text, true);
}

// False once the turn is past the last allocation.
static bool start_and_play(int turn)
{
    Faults faults;
    faults_init(&faults, soundfile_path("scene.ini"));
    Scene *scene = scene_read(&faults);
    faults_clear(&faults);
    g_autoptr(GError) error = NULL;
    peak = complaints = 0;
    countdown = turn;
    OfflineOptions options = {STAGE_RATE, 256, .write = take_audio, .refused = take_refusal,
                              .log = take_log};
    Offline *offline = offline_new(scene, &options, &error);
    bool has_failed = countdown <= 0;
    countdown = 0;
    if (offline) {
        offline_run(offline, STAGE_RATE / 10);
        offline_free(offline);
    } else {
        take_log(NULL, error->message, true);
    }
    assert_true(complaints ? has_failed : peak > 0.001);
    return has_failed;
}

static void any_large_allocation_may_fail_at_load(void **state)
{
    (void)state;
    const char *const files[] = {"ramp.wav", "hum44.wav", "pair.wav\nstream = yes"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *scene = g_strdup_printf(
            "[reverb r]\n[ambience a]\nsound = s\nreverb = 1\n[sound s]\nfile = %s\n", files[i]);
        stage_write_scene(scene);
        int turn = 1;
        while (start_and_play(turn))
            turn++;
        assert_in_range(turn, 20, 200);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_large_allocation_may_fail_at_load),
    };
    return stage_run_tests(tests);
}
