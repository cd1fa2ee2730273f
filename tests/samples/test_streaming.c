// Streams, with this thread in the part of the audio thread.
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/soundfile.h"

#include <cmocka.h>

#include "daemon/samples/open_files.h"
#include "daemon/samples/page_reader.h"
#include "tests/support/logged.h"

enum { RATE = 48000, SEGMENT = 256, WINDOW = 8 * SEGMENT + 64, PATIENCE_MS = 60000 };

// A disk that misbehaves: the files are told apart by their size.
static _Atomic off_t blocked_size, failing_size;
static atomic_int blocked_reads;
static _Atomic size_t bytes_read;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved
ssize_t pread(int descriptor, void *bytes, size_t count, off_t offset)
{
    off_t size = lseek(descriptor, 0, SEEK_END);
    if (size == blocked_size)
        blocked_reads++;
    while (size == blocked_size)
        g_usleep(1000);
    if (size == failing_size) {
        errno = EIO;
        return -1;
    }
    bytes_read += count;
    return lseek(descriptor, offset, SEEK_SET) < 0 ? -1 : read(descriptor, bytes, count);
}

static off_t size_of(const char *path)
{
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status.st_size;
}

typedef struct {
    Sample *streamed, *whole;
    Frame index;
    int speed;
    bool looping;
} Voice;

static Voice voice_for(Loader *loader, const char *path, bool looping)
{
    Voice voice = {soundfile_load(loader, path, STREAM_YES),
                   soundfile_load(loader, path, STREAM_NO), 0, 8, looping};
    assert_true(voice.streamed->is_streamed);
    assert_int_equal(voice.streamed->frames, voice.whole->frames);
    return voice;
}

static void advance(Loader *loader, Frame frames)
{
    StreamLink *link = loader_stream_link(loader);
    atomic_store_explicit(&link->now, link->now + frames, memory_order_release);
}

static bool has_pages(Loader *loader, const Voice *voice)
{
    return sample_expect(voice->streamed, voice->looping, voice->index, WINDOW, voice->speed,
                         loader_stream_link(loader));
}

// Offline this takes one step. Live, the clock stands still for as long as it takes.
static void await_pages(Loader *loader, const Voice *voice)
{
    for (int waited = 0; !has_pages(loader, voice); waited++) {
        assert_true(loader_stream_link(loader)->is_live && waited < PATIENCE_MS);
        g_usleep(1000);
    }
    loader_step(loader);
}

static double difference_db(const Voice *voice)
{
    float worst = 0;
    for (int channel = 0; channel < voice->whole->channels; channel++) {
        float scratch[2][WINDOW];
        const float *streamed = sample_window(voice->streamed, channel, voice->looping,
                                              voice->index, WINDOW, scratch[0]);
        const float *whole =
            sample_window(voice->whole, channel, voice->looping, voice->index, WINDOW, scratch[1]);
        for (int i = 0; i < WINDOW; i++)
            worst = fmaxf(worst, fabsf(streamed[i] - whole[i]));
    }
    return 20 * log10f(worst);
}

// Returns the worst difference between the streamed and the whole reading.
static double play(Loader *loader, Voice *voices, int count, int segments)
{
    double worst = -INFINITY;
    for (int segment = 0; segment < segments; segment++) {
        advance(loader, SEGMENT);
        for (Voice *voice = voices; voice < voices + count; voice++) {
            await_pages(loader, voice);
            worst = fmax(worst, difference_db(voice));
            voice->index += voice->speed * SEGMENT;
        }
    }
    return worst;
}

static void idle(Loader *loader, int seconds)
{
    for (int i = 0; i < seconds * RATE / SEGMENT; i++) {
        advance(loader, SEGMENT);
        loader_step(loader);
    }
}

// Bursts of noise make the lossy encoders switch block sizes and draw on their reservoirs.
static const char *write_bursts(const char *name, ToneFile tone)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    float *samples = g_new(float, tone.frames *tone.channels);
    for (Frame i = 0; i < tone.frames * tone.channels; i++)
        samples[i] = g_rand_double_range(random, -0.5, 0.5) * exp(-(double)(i % 23456) / 5000);
    const char *path = soundfile_write_samples(name, tone, samples);
    g_free(samples);
    return path;
}

static void streams_match_whole_files_wherever_they_seek(void **state)
{
    (void)state;
    static const ToneFile tones[] = {
        {SF_FORMAT_WAV | SF_FORMAT_PCM_16, 48000, 2, 200003, .loop = {70001, 150002}},
        {SF_FORMAT_WAV | SF_FORMAT_FLOAT, 44100, 3, 200003, .loop = {60001, 140002}},
        {SF_FORMAT_WAV | SF_FORMAT_GSM610, 8000, 1, .frames = 40003}, // cannot seek
        {SF_FORMAT_WAV | SF_FORMAT_MS_ADPCM, 22050, 1, .frames = 100003},
        {SF_FORMAT_AIFF | SF_FORMAT_PCM_24, 22254, 1, .frames = 100003},
        {SF_FORMAT_FLAC | SF_FORMAT_PCM_16, 96000, 1, .frames = 400003},
        {SF_FORMAT_OGG | SF_FORMAT_VORBIS, 44100, 2, .frames = 220511},
        {SF_FORMAT_OGG | SF_FORMAT_VORBIS, 48000, 1, .frames = 900003}, // long enough to seek in
        {SF_FORMAT_OGG | SF_FORMAT_OPUS, 48000, 2, .frames = 200003},
        {SF_FORMAT_OGG | SF_FORMAT_OPUS, 24000, 1, .frames = 100003},
        {SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, 44100, 2, .frames = 200003},
        {SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, 48000, 1, .frames = 200003},
        // A sine takes few bytes, so Ogg pages are long and the MP3 reservoir spans many frames.
        {SF_FORMAT_OGG | SF_FORMAT_VORBIS, 48000, 1, 280003, .hertz = 441},
        {SF_FORMAT_OGG | SF_FORMAT_VORBIS, 48000, 1, 330003, .hertz = 441},
        {SF_FORMAT_OGG | SF_FORMAT_OPUS, 16000, 1, 60003, .hertz = 441},
        {SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, 24000, 1, 100003, .hertz = 441},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (size_t i = 0; i < G_N_ELEMENTS(tones); i++) {
        Loader *loader = soundfile_loader(RATE, SIZE_MAX, 0);
        const char *path = (tones[i].hertz ? soundfile_write : write_bursts)("sound", tones[i]);
        Voice voice = voice_for(loader, path, true);
        double worst = play(loader, &voice, 1, 2 * voice.whole->frames / (8 * SEGMENT));
        for (int seek = 0; seek < 40; seek++) {
            advance(loader, RATE / 10);
            voice.looping = g_rand_boolean(random);
            // Every other one is a short hop forward, which libsndfile treats specially.
            voice.index = seek % 2 ? voice.index + g_rand_int_range(random, RATE, 2 * RATE)
                                   : g_rand_int_range(random, -100, voice.whole->frames);
            worst = fmax(worst, play(loader, &voice, 1, 3));
        }
        assert_below(worst, -110);
        assert_null(logged_take());
        loader_free(loader);
    }
}

static const ToneFile PLAIN = {SF_FORMAT_WAV | SF_FORMAT_PCM_16, 44100, 2, 8 * 44100, .hertz = 331};

static void only_large_files_stream_by_themselves(void **state)
{
    (void)state;
    Loader *loader = soundfile_loader(RATE, SIZE_MAX, 0);
    ToneFile tone = {SF_FORMAT_WAV | SF_FORMAT_PCM_16,
                     .frames = STREAM_ABOVE_BYTES / sizeof(float)};
    assert_false(soundfile_load(loader, soundfile_write("fits", tone), STREAM_AUTO)->is_streamed);

    tone.frames++;
    const char *path = soundfile_write("large", tone);
    bytes_read = 0;
    assert_true(soundfile_load(loader, path, STREAM_AUTO)->is_streamed);
    assert_in_range(bytes_read, 1, size_of(path) / 20);
    loader_free(loader);
}

static void pages_and_files_are_let_go(void **state)
{
    (void)state;
    Loader *loader = soundfile_loader(RATE, SIZE_MAX, (Frame)400 * 86400 * RATE);
    Voice voice = voice_for(loader, soundfile_write("plain", PLAIN), true);
    size_t at_rest = loader_memory(loader);
    unsigned descriptors = open_descriptors();
    voice.speed = 1;
    assert_below(play(loader, &voice, 1, 1000), -110);
    assert_in_range(loader_memory(loader) - at_rest, 1, 3 * page_bytes(voice.streamed));
    assert_int_equal(open_descriptors(), descriptors + 1);

    idle(loader, 2);
    assert_int_equal(loader_memory(loader), at_rest);
    sample_release(voice.streamed);
    loader_step(loader);
    assert_int_equal(open_descriptors(), descriptors);
    sample_retain(voice.streamed);
    assert_below(play(loader, &voice, 1, 10), -110);
    loader_free(loader);
}

static void descriptors_are_bounded(void **state)
{
    (void)state;
    Loader *loader = soundfile_loader(RATE, SIZE_MAX, 0);
    ToneFile tone = {SF_FORMAT_WAV | SF_FORMAT_PCM_U8, .frames = RATE, .hertz = 100};
    const char *path = soundfile_write("original", tone);
    unsigned descriptors = open_descriptors();
    for (int i = 0; i < STREAM_FILES_MAX + 20; i++) {
        g_autofree char *name = g_strdup_printf("%d", i);
        assert_int_equal(symlink(path, soundfile_path(name)), 0);
        Voice voice = voice_for(loader, soundfile_path(name), false);
        voice.index = RATE - WINDOW;
        await_pages(loader, &voice);
        assert_below(difference_db(&voice), -110);
    }
    assert_in_range(open_descriptors() - descriptors, 1, STREAM_FILES_MAX);
    loader_free(loader);
}

static void live_voices_share_a_file(void **state)
{
    (void)state;
    Loader *loader = soundfile_loader(RATE, SIZE_MAX, 0);
    Voice voices[4] = {voice_for(loader, soundfile_write("plain", PLAIN), true)};
    loader_start(loader);
    assert_true(has_pages(loader, &voices[0])); // a start never waits for the disk

    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0; round < 30; round++) {
        for (int i = 0; i < 4; i++)
            voices[i] =
                (Voice){voices[0].streamed, voices[0].whole, g_rand_int_range(random, 0, 20 * RATE),
                        g_rand_int_range(random, 0, 9), true};
        assert_below(play(loader, voices, 4, 20), -110);
    }
    loader_free(loader);
}

static void a_full_queue_only_delays_a_page(void **state)
{
    (void)state;
    Loader *loader = soundfile_loader(RATE, SIZE_MAX, 0);
    Voice voice = voice_for(loader, soundfile_write("plain", PLAIN), false);
    voice.index = 3 * RATE;
    StreamLink full = {.rate = RATE, .is_live = true};
    assert_true(queue_init(&full.requests, sizeof(PageRequest), 1));
    assert_non_null(queue_stage(&full.requests));
    assert_false(sample_expect(voice.streamed, false, voice.index, WINDOW, 1, &full));
    Span missing = {voice.index, voice.index + WINDOW};
    assert_true(soundfile_error_db(voice.streamed, 0, false, missing, 0) == -INFINITY);
    queue_clear(&full.requests);

    assert_below(play(loader, &voice, 1, 1), -110);
    loader_free(loader);
}

static void blocked_files_starve_only_their_own_voices(void **state)
{
    (void)state;
    enum { BLOCKED = 6 };
    Loader *loader = soundfile_loader(RATE, SIZE_MAX, 0);
    Voice healthy = voice_for(loader, soundfile_write("plain", PLAIN), true);
    const char *path = soundfile_write("slow", (ToneFile){.frames = 2 * RATE, .hertz = 100});
    Voice starved[BLOCKED];
    for (int i = 0; i < BLOCKED; i++) {
        const char *link = soundfile_path((char[]){'a' + i, 0});
        assert_int_equal(symlink(path, link), 0);
        starved[i] = voice_for(loader, link, false);
        starved[i].index = RATE;
    }
    loader_start(loader);
    blocked_size = size_of(path);
    loader_require(loader, loader_sample(loader, path, STREAM_NO, (LoopPoints){0}));
    for (int waited = 0; blocked_reads < BLOCKED + 1 && waited < PATIENCE_MS; waited++) {
        for (int i = 0; i < BLOCKED; i++)
            assert_false(has_pages(loader, &starved[i]));
        g_usleep(1000);
    }
    assert_int_equal(blocked_reads, BLOCKED + 1);
    assert_below(play(loader, &healthy, 1, 200), -110);

    blocked_size = 0;
    assert_below(play(loader, starved, BLOCKED, 10), -110);
    loader_free(loader);
}

static void a_stream_recovers_from_a_disk_error(void **state)
{
    (void)state;
    Loader *loader = soundfile_loader(RATE, SIZE_MAX, 0);
    const char *path = soundfile_write("plain", PLAIN);
    Voice voice = voice_for(loader, path, false);
    voice.index = 2 * RATE;
    voice.speed = 0;
    failing_size = size_of(path);
    assert_true(play(loader, &voice, 1, 100) > -10);
    soundfile_expect_warning("cannot be read");
    assert_null(logged_take());

    failing_size = 0;
    play(loader, &voice, 1, 100);
    assert_below(play(loader, &voice, 1, 1), -110);
    loader_free(loader);
}

static const ToneFile OTHER = {SF_FORMAT_WAV | SF_FORMAT_PCM_16, 44100, 2, 7 * 44100, .hertz = 900};

// Even one that has not yet been heard.
static void a_stream_outlives_its_files_name(void **state)
{
    (void)state;
    Loader *loader = soundfile_loader(RATE, SIZE_MAX, 0);
    Voice voices[] = {voice_for(loader, soundfile_write("replaced", PLAIN), true),
                      voice_for(loader, soundfile_write("removed", PLAIN), true)};
    idle(loader, 2);
    assert_int_equal(rename(soundfile_write("new", OTHER), soundfile_path("replaced")), 0);
    assert_int_equal(unlink(soundfile_path("removed")), 0);
    for (int round = 0; round < 2; round++) {
        assert_below(play(loader, voices, 2, 300), -110);
        idle(loader, 2);
    }
    assert_null(logged_take());
    loader_free(loader);
}

static void a_live_stream_outlives_a_copy_over_its_file(void **state)
{
    (void)state;
    Loader *loader = soundfile_loader(RATE, SIZE_MAX, 0);
    const char *path = soundfile_write("plain", PLAIN);
    int probe = open(path, O_RDONLY);
    bool has_leases = fcntl(probe, F_SETLEASE, F_RDLCK) == 0;
    close(probe);
    if (!has_leases) {
        loader_free(loader);
        skip();
    }
    Voice voice = voice_for(loader, path, true);
    loader_start(loader);
    assert_below(play(loader, &voice, 1, 30), -110);
    soundfile_write("plain", OTHER);
    assert_below(play(loader, &voice, 1, 500), -110);
    assert_null(logged_take());
    loader_free(loader);
}

// Offline it takes no lease, as where Linux grants none.
static void a_stream_never_reads_another_version(void **state)
{
    (void)state;
    Loader *loader = soundfile_loader(RATE, SIZE_MAX, 0);
    Voice voices[] = {voice_for(loader, soundfile_write("cut", PLAIN), false),
                      voice_for(loader, soundfile_write("overwritten", PLAIN), false)};
    assert_below(play(loader, voices, 2, 30), -110);
    soundfile_truncate(soundfile_path("cut"), 0.5);
    soundfile_write("overwritten", OTHER);

    Span late = {3 * RATE, 3 * RATE + WINDOW};
    for (Voice *voice = voices; voice < voices + 2; voice++) {
        voice->index = late.start;
        await_pages(loader, voice);
        soundfile_expect_warning("changed while it was being read");
        assert_true(voice->streamed->is_overwritten);
        assert_true(soundfile_error_db(voice->streamed, 0, false, late, 0) == -INFINITY);
    }
    loader_free(loader);
}

static void a_stream_is_evicted_only_after_its_pages(void **state)
{
    (void)state;
    Loader *loader = soundfile_loader(RATE, 0, 0);
    Voice voice = {soundfile_load(loader, soundfile_write("plain", PLAIN), STREAM_YES),
                   .index = 2 * RATE};
    has_pages(loader, &voice);
    sample_release(voice.streamed);
    soundfile_load(loader, soundfile_write("first", (ToneFile){.frames = 1000}), STREAM_NO);
    assert_true(loader_memory(loader) > RATE * sizeof(float));

    loader_step(loader);
    idle(loader, 2);
    soundfile_load(loader, soundfile_write("second", (ToneFile){.frames = 1000}), STREAM_NO);
    assert_int_equal(loader_memory(loader), 2000 * sizeof(float));
    loader_free(loader);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        soundfile_test(streams_match_whole_files_wherever_they_seek),
        soundfile_test(only_large_files_stream_by_themselves),
        soundfile_test(pages_and_files_are_let_go),
        soundfile_test(descriptors_are_bounded),
        soundfile_test(live_voices_share_a_file),
        soundfile_test(a_full_queue_only_delays_a_page),
        soundfile_test(blocked_files_starve_only_their_own_voices),
        soundfile_test(a_stream_recovers_from_a_disk_error),
        soundfile_test(a_stream_outlives_its_files_name),
        soundfile_test(a_live_stream_outlives_a_copy_over_its_file),
        soundfile_test(a_stream_never_reads_another_version),
        soundfile_test(a_stream_is_evicted_only_after_its_pages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
