#include "daemon/host/offline/wav.h"

#include <errno.h>
#include <fcntl.h>
#include <sndfile.h>
#include <unistd.h>

enum { BUFFER_FRAMES = 8192, TAIL_SECONDS = 60 };
static const double WAV_BYTES_MAX = 4.29e9;

struct Wav {
    SNDFILE *file;
    char *path, *failure;
    int channels, buffered;
    Frame frames, limit, room;
    float peak;
    bool has_false_mask;
    float buffer[];
};

static void name_channels(SNDFILE *file, Layout layout, int channels)
{
    static const int positions[ROLES] = {
        [ROLE_LEFT] = SF_CHANNEL_MAP_LEFT,
        [ROLE_RIGHT] = SF_CHANNEL_MAP_RIGHT,
        [ROLE_CENTRE] = SF_CHANNEL_MAP_CENTER,
        [ROLE_LFE] = SF_CHANNEL_MAP_LFE,
        [ROLE_SURROUND_LEFT] = SF_CHANNEL_MAP_REAR_LEFT,
        [ROLE_SURROUND_RIGHT] = SF_CHANNEL_MAP_REAR_RIGHT,
        [ROLE_REAR_LEFT] = SF_CHANNEL_MAP_REAR_LEFT,
        [ROLE_REAR_RIGHT] = SF_CHANNEL_MAP_REAR_RIGHT,
        [ROLE_SIDE_LEFT] = SF_CHANNEL_MAP_SIDE_LEFT,
        [ROLE_SIDE_RIGHT] = SF_CHANNEL_MAP_SIDE_RIGHT,
        [ROLE_TOP_FRONT_LEFT] = SF_CHANNEL_MAP_TOP_FRONT_LEFT,
        [ROLE_TOP_FRONT_RIGHT] = SF_CHANNEL_MAP_TOP_FRONT_RIGHT,
        [ROLE_TOP_REAR_LEFT] = SF_CHANNEL_MAP_TOP_REAR_LEFT,
        [ROLE_TOP_REAR_RIGHT] = SF_CHANNEL_MAP_TOP_REAR_RIGHT,
    };
    int map[LAYOUT_FILE_CHANNELS_MAX];
    for (int channel = 0; channel < channels; channel++)
        map[channel] = positions[layout_channel(layout, channel).role];
    sf_command(file, SFC_SET_CHANNEL_MAP_INFO, map, (int)(channels * sizeof *map));
}

Wav *wav_create(const char *path, int rate, Layout layout, int channels, Frame frames,
                Frame expected, GError **error)
{
    Frame room = (Frame)(WAV_BYTES_MAX / sizeof(float) / channels);
    bool is_long = frames == FRAME_NEVER ? expected + TAIL_SECONDS * rate > room : frames > room;
    bool is_surround =
        layout >= LAYOUT_QUAD && layout <= LAYOUT_7_1_4 && channels == layout_channels(layout);
    int container = is_long ? SF_FORMAT_RF64 : is_surround ? SF_FORMAT_WAVEX : SF_FORMAT_WAV;
    SF_INFO info = {
        .samplerate = rate, .channels = channels, .format = container | SF_FORMAT_FLOAT};
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    if (!file)
        return refuse_null(error, "%s: cannot write it: %s", path, sf_strerror(NULL));
    // A PEAK chunk holds the time of day, so two equal renders would be unequal files. RF64 has
    // none, and would be given one by this very call.
    if (!is_long)
        sf_command(file, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_FALSE);
    if (is_surround)
        name_channels(file, layout, channels);
    Wav *wav = g_malloc(sizeof(Wav) + sizeof(float) * BUFFER_FRAMES * channels);
    *wav = (Wav){file,
                 g_strdup(path),
                 .channels = channels,
                 .limit = frames,
                 .room = is_long ? FRAME_NEVER : room,
                 .has_false_mask = is_long && !is_surround && channels > 2};
    return wav;
}

static void flush(Wav *wav)
{
    if (!wav->failure && wav->frames > wav->room)
        wav->failure = g_strdup("a WAV file ends at 4 GB; give --seconds, to have it made as RF64");
    if (!wav->failure && sf_writef_float(wav->file, wav->buffer, wav->buffered) != wav->buffered)
        wav->failure = g_strdup(sf_strerror(wav->file));
    wav->buffered = 0;
}

bool wav_write(Wav *wav, const float *const *channels, int frames)
{
    frames = (int)MIN(frames, wav->limit - wav->frames);
    if (wav->buffered + frames > BUFFER_FRAMES)
        flush(wav);
    for (int channel = 0; channel < wav->channels; channel++) {
        float *out = wav->buffer + wav->buffered * wav->channels + channel, peak = wav->peak;
        for (int i = 0; i < frames; i++) {
            out[i * wav->channels] = channels[channel][i];
            peak = MAX(peak, fabsf(channels[channel][i]));
        }
        wav->peak = peak;
    }
    wav->buffered += frames;
    wav->frames += frames;
    return !wav->failure;
}

Frame wav_frames(const Wav *wav)
{
    return wav->frames;
}

float wav_peak(const Wav *wav)
{
    return wav->peak;
}

// libsndfile gives every RF64 file of 4, 6 or 8 channels a speaker mask, which would make a field
// quad.
static bool clear_mask(const char *path)
{
    enum { MASK_OFFSET = 76 }; // in the format chunk, which follows the one with the sizes
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool is_cleared = pwrite(file, &(uint32_t){0}, sizeof(uint32_t), MASK_OFFSET) > 0;
    return close(file) == 0 && is_cleared;
}

bool wav_close(Wav *wav, Frame frames, GError **error)
{
    flush(wav);
    if (frames < wav->frames)
        sf_command(wav->file, SFC_FILE_TRUNCATE, &(sf_count_t){frames}, sizeof(sf_count_t));
    int status = sf_close(wav->file);
    if (status && !wav->failure)
        wav->failure = g_strdup(sf_error_number(status));
    if (!wav->failure && wav->has_false_mask && !clear_mask(wav->path))
        wav->failure = g_strdup(g_strerror(errno));
    bool is_written =
        !wav->failure || refuse(error, "%s: cannot write it: %s", wav->path, wav->failure);
    g_free(wav->failure);
    g_free(wav->path);
    g_free(wav);
    return is_written;
}
