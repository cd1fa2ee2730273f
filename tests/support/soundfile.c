#include "tests/support/soundfile.h"

#include <ftw.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/logged.h"
#include <cmocka.h>

enum { CHUNK_FRAMES = 2600, OPEN_FOLDERS_MAX = 8 };

static char *folder;
static GPtrArray *paths;

double tone_at(double hertz, int channel, double seconds)
{
    return TONE_AMPLITUDE * sin(2 * M_PI * hertz * (channel + 1) * seconds);
}

int soundfile_setup(void **state)
{
    (void)state;
    folder = g_dir_make_tmp("earfield-XXXXXX", NULL);
    paths = g_ptr_array_new_with_free_func(g_free);
    return folder ? 0 : -1;
}

static int remove_file(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

int soundfile_teardown(void **state)
{
    (void)state;
    int status = nftw(folder, remove_file, OPEN_FOLDERS_MAX, FTW_DEPTH | FTW_PHYS);
    g_ptr_array_unref(paths);
    g_free(folder);
    return status;
}

const char *soundfile_path(const char *name)
{
    char *path = g_build_filename(folder, name, NULL);
    g_ptr_array_add(paths, path);
    return path;
}

void soundfile_write_bytes(const char *path, const void *bytes, size_t size)
{
    unlink(path); // or GLib waits for the disk
    assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
}

static ToneFile with_defaults(ToneFile tone)
{
    tone.format = tone.format ? tone.format : SF_FORMAT_WAV | SF_FORMAT_FLOAT;
    tone.rate = tone.rate ? tone.rate : 48000;
    tone.channels = tone.channels ? tone.channels : 1;
    return tone;
}

const char *soundfile_write_samples(const char *name, ToneFile tone, const float *samples)
{
    tone = with_defaults(tone);
    const char *path = soundfile_path(name);
    SF_INFO header = {.samplerate = tone.rate, .channels = tone.channels, .format = tone.format};
    SNDFILE *file = sf_open(path, SFM_WRITE, &header);
    assert_non_null(file);
    if (tone.loop.end) {
        SF_INSTRUMENT instrument = {.loop_count = 1,
                                    .loops = {{tone.loop_mode ? tone.loop_mode : SF_LOOP_FORWARD,
                                               tone.loop.start, tone.loop.end, 0}}};
        assert_true(sf_command(file, SFC_SET_INSTRUMENT, &instrument, sizeof instrument));
    }
    // The Vorbis encoder copies each write to the stack.
    for (Frame done = 0; done < tone.frames; done += CHUNK_FRAMES) {
        Frame count = MIN(CHUNK_FRAMES, tone.frames - done);
        assert_int_equal(sf_writef_float(file, samples + done * tone.channels, count), count);
    }
    sf_close(file);
    return path;
}

const char *soundfile_write(const char *name, ToneFile tone)
{
    tone = with_defaults(tone);
    float *samples = g_new(float, tone.frames *tone.channels);
    for (Frame i = 0; i < tone.frames; i++)
        for (int channel = 0; channel < tone.channels; channel++)
            samples[i * tone.channels + channel] =
                tone_at(tone.hertz, channel, (double)i / tone.rate);
    const char *path = soundfile_write_samples(name, tone, samples);
    g_free(samples);
    return path;
}

void soundfile_truncate(const char *path, double fraction_kept)
{
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(truncate(path, (off_t)(status.st_size * fraction_kept)), 0);
}

Sample *soundfile_load(Loader *loader, const char *path, StreamMode mode)
{
    Sample *sample = loader_sample(loader, path, mode, (LoopPoints){0});
    sample_retain(sample);
    if (loader_require(loader, sample) != LOAD_READY)
        fail_msg("%s", loader_failure(loader, sample));
    return sample;
}

double soundfile_error_db(const Sample *sample, int channel, bool looping, Span span,
                          double cycles_per_frame)
{
    double worst = 0;
    for (Frame first = span.start; first < span.end; first += CHUNK_FRAMES) {
        float scratch[CHUNK_FRAMES];
        int count = (int)MIN(CHUNK_FRAMES, span.end - first);
        const float *audio = sample_window(sample, channel, looping, first, count, scratch);
        for (int i = 0; i < count; i++) {
            double error = fabs(audio[i] - tone_at(cycles_per_frame, channel, (double)(first + i)));
            worst = isnan(error) ? INFINITY : fmax(worst, error);
        }
    }
    return 20 * log10(worst);
}

Loader *soundfile_loader(int rate, size_t budget, Frame origin)
{
    logged_begin();
    return loader_new(rate, budget, origin);
}

void soundfile_expect_warning(const char *words)
{
    g_autofree char *warning = logged_take();
    if (!warning || !strstr(warning, words))
        fail_msg("expected a warning with \"%s\", got \"%s\"", words, warning ? warning : "none");
}

unsigned open_descriptors(void)
{
    g_autoptr(GDir) listing = g_dir_open("/proc/self/fd", 0, NULL);
    unsigned count = 0;
    while (g_dir_read_name(listing))
        count++;
    return count;
}
