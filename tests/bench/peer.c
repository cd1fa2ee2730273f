#include "tests/bench/peer.h"

#include <dlfcn.h>
#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Only the prototypes' types are used: nothing links with the library.
#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <AL/efx.h>

// clang-format off
#define FUNCTIONS(X) \
    X(alcLoopbackOpenDeviceSOFT) X(alcCloseDevice) X(alcCreateContext) X(alcDestroyContext) \
    X(alcMakeContextCurrent) X(alcGetIntegerv) X(alcRenderSamplesSOFT) \
    X(alGetError) X(alGetInteger) X(alGetString) X(alGetStringiSOFT) X(alDistanceModel) \
    X(alDeferUpdatesSOFT) X(alProcessUpdatesSOFT) X(alListenerfv) \
    X(alGenBuffers) X(alDeleteBuffers) X(alBufferData) \
    X(alGenSources) X(alDeleteSources) X(alSourcePlay) \
    X(alSourcei) X(alSource3i) X(alSourcef) X(alSourcefv) \
    X(alGenFilters) X(alDeleteFilters) X(alFilteri) X(alFilterf) \
    X(alGenEffects) X(alDeleteEffects) X(alEffecti) \
    X(alGenAuxiliaryEffectSlots) X(alDeleteAuxiliaryEffectSlots) X(alAuxiliaryEffectSloti)
// clang-format on

struct Peer {
#define DECLARE(name) __typeof__(name) *(name);
    FUNCTIONS(DECLARE)
#undef DECLARE
    PeerOptions options;
    ALCdevice *device;
    ALCcontext *context;
    const char *version, *resampler_name;
    ALint resampler;
    ALuint lowpass, reverb, reverb_slot;
    GArray *buffers, *sources; // of ALuint
    float output[PEER_PERIOD_MAX * 8];
};

// Read last, so it overrides the system's. Debian turns on near-field filters, which are slow and
// which earfield lacks. The null driver keeps the library away from the machine's sound servers.
static const char configuration[] = "[general]\n"
                                    "drivers = null\n"
                                    "[decoder]\n"
                                    "nfc = false\n";

// The library stays loaded, since it has threads and exit handlers of its own.
static const char *load(Peer *peer)
{
    void *library = dlopen(peer->options.library, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return "cannot load the library";
    __typeof__(alcGetProcAddress) *find = dlsym(library, "alcGetProcAddress");
    bool has_all = find != NULL;
#define FIND(name) has_all = has_all && (peer->name = find(NULL, #name)) != NULL;
    FUNCTIONS(FIND)
#undef FIND
    return has_all ? NULL : "the library is not OpenAL Soft 1.19 or later";
}

// The library reads its configuration on the way to its first device.
static const char *open_device(Peer *peer)
{
    g_autofree char *path = NULL;
    int file = g_file_open_tmp("earfield-peer-XXXXXX", &path, NULL);
    if (file < 0)
        return "cannot make a temporary configuration file";
    bool is_configured = dprintf(file, "%s", configuration) > 0 && !setenv("ALSOFT_CONF", path, 1);
    close(file);
    if (is_configured)
        peer->device = peer->alcLoopbackOpenDeviceSOFT(NULL);
    unsetenv("ALSOFT_CONF");
    unlink(path);
    return peer->device ? NULL : "cannot open a loopback device";
}

static const char *create_context(Peer *peer)
{
    const PeerOptions *options = &peer->options;
    const ALCint attributes[][2] = {
        {ALC_FREQUENCY, options->rate},
        {ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT},
        {ALC_FORMAT_CHANNELS_SOFT,
         options->layout == PEER_7_1 ? ALC_7POINT1_SOFT : ALC_STEREO_SOFT},
        {ALC_HRTF_SOFT, options->layout == PEER_HRTF},
        {ALC_MONO_SOURCES, options->voices}, // or it refuses the 257th
        {ALC_MAX_AUXILIARY_SENDS, options->is_filtered},
        {ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE},
        {0},
    };
    peer->context = peer->alcCreateContext(peer->device, (const ALCint *)attributes);
    if (!peer->context || !peer->alcMakeContextCurrent(peer->context))
        return "cannot create a context";
    ALCint has_hrtf = 0;
    peer->alcGetIntegerv(peer->device, ALC_HRTF_SOFT, 1, &has_hrtf);
    if (options->layout == PEER_HRTF && !has_hrtf)
        return "it has no HRTF for this rate";
    peer->version = peer->alGetString(AL_VERSION);
    if (options->max_distance > 0)
        peer->alDistanceModel(AL_LINEAR_DISTANCE_CLAMPED);
    return NULL;
}

// Their numbers and names differ between versions. The newer name comes first.
static const char *choose_resampler(Peer *peer)
{
    static const struct {
        const char *ours, *theirs;
    } names[] = {
        {"cubic", "Cubic Spline"},
        {"cubic", "Cubic"},
        {"sinc", "23rd order Sinc (fast)"},
        {"sinc", "23rd order Sinc"},
    };
    for (size_t n = 0; n < G_N_ELEMENTS(names); n++) {
        if (strcmp(names[n].ours, peer->options.resampler) != 0)
            continue;
        for (ALint i = 0; i < peer->alGetInteger(AL_NUM_RESAMPLERS_SOFT); i++) {
            if (strcmp(peer->alGetStringiSOFT(AL_RESAMPLER_NAME_SOFT, i), names[n].theirs) == 0) {
                peer->resampler = i;
                peer->resampler_name = names[n].theirs;
                return NULL;
            }
        }
    }
    return "it has no such resampler";
}

static const char *create_effects(Peer *peer)
{
    if (!peer->options.is_filtered)
        return NULL;
    peer->alGenFilters(1, &peer->lowpass);
    peer->alFilteri(peer->lowpass, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    peer->alFilterf(peer->lowpass, AL_LOWPASS_GAINHF, 0.25F);
    peer->alGenEffects(1, &peer->reverb);
    peer->alEffecti(peer->reverb, AL_EFFECT_TYPE, AL_EFFECT_REVERB);
    peer->alGenAuxiliaryEffectSlots(1, &peer->reverb_slot);
    peer->alAuxiliaryEffectSloti(peer->reverb_slot, AL_EFFECTSLOT_EFFECT, (ALint)peer->reverb);
    return peer->alGetError() == AL_NO_ERROR ? NULL : "cannot create a low-pass and a reverb";
}

Peer *peer_open(const PeerOptions *options, const char **error)
{
    static const char *(*const steps[])(Peer *) = {
        load, open_device, create_context, choose_resampler, create_effects,
    };
    Peer *peer = g_new0(Peer, 1);
    peer->options = *options;
    peer->buffers = g_array_new(false, false, sizeof(ALuint));
    peer->sources = g_array_new(false, false, sizeof(ALuint));
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        *error = steps[i](peer);
        if (*error) {
            peer_close(peer);
            return NULL;
        }
    }
    return peer;
}

static void destroy_context(Peer *peer)
{
    peer->alcMakeContextCurrent(peer->context);
    peer->alDeleteSources((ALsizei)peer->sources->len, (ALuint *)peer->sources->data);
    peer->alDeleteBuffers((ALsizei)peer->buffers->len, (ALuint *)peer->buffers->data);
    if (peer->reverb_slot) {
        peer->alDeleteAuxiliaryEffectSlots(1, &peer->reverb_slot);
        peer->alDeleteEffects(1, &peer->reverb);
        peer->alDeleteFilters(1, &peer->lowpass);
    }
    peer->alcMakeContextCurrent(NULL);
    peer->alcDestroyContext(peer->context);
}

void peer_close(Peer *peer)
{
    if (!peer)
        return;
    if (peer->context)
        destroy_context(peer);
    if (peer->device)
        peer->alcCloseDevice(peer->device);
    g_array_unref(peer->buffers);
    g_array_unref(peer->sources);
    g_free(peer);
}

const char *peer_version(const Peer *peer)
{
    return peer->version;
}

const char *peer_resampler(const Peer *peer)
{
    return peer->resampler_name;
}

int peer_channels(const Peer *peer)
{
    return peer->options.layout == PEER_7_1 ? 8 : 2;
}

int peer_add_buffer(Peer *peer, const float *samples, int frames)
{
    ALuint buffer = 0;
    peer->alcMakeContextCurrent(peer->context);
    peer->alGenBuffers(1, &buffer);
    peer->alBufferData(buffer, AL_FORMAT_MONO_FLOAT32, samples, frames * (ALsizei)sizeof *samples,
                       peer->options.rate);
    if (peer->alGetError() != AL_NO_ERROR)
        return -1;
    g_array_append_val(peer->buffers, buffer);
    return (int)peer->buffers->len - 1;
}

bool peer_start(Peer *peer, int buffer, int offset, float pitch, const float position[3])
{
    ALuint source = 0;
    peer->alcMakeContextCurrent(peer->context);
    peer->alGenSources(1, &source);
    if (peer->alGetError() != AL_NO_ERROR)
        return false;
    g_array_append_val(peer->sources, source);
    peer->alSourcei(source, AL_BUFFER, (ALint)g_array_index(peer->buffers, ALuint, buffer));
    peer->alSourcei(source, AL_LOOPING, AL_TRUE);
    peer->alSourcei(source, AL_SAMPLE_OFFSET, offset);
    peer->alSourcei(source, AL_SOURCE_RESAMPLER_SOFT, peer->resampler);
    peer->alSourcef(source, AL_PITCH, exp2f(pitch / 12));
    peer->alSourcefv(source, AL_POSITION, position);
    if (peer->options.max_distance > 0)
        peer->alSourcef(source, AL_MAX_DISTANCE, peer->options.max_distance);
    if (peer->options.is_filtered) {
        peer->alSourcei(source, AL_DIRECT_FILTER, (ALint)peer->lowpass);
        peer->alSource3i(source, AL_AUXILIARY_SEND_FILTER, (ALint)peer->reverb_slot, 0,
                         AL_FILTER_NULL);
    }
    peer->alSourcePlay(source);
    return peer->alGetError() == AL_NO_ERROR;
}

void peer_move_sources(Peer *peer, const float *positions, int count)
{
    peer->alcMakeContextCurrent(peer->context);
    peer->alDeferUpdatesSOFT();
    for (int i = 0; i < count; i++)
        peer->alSourcefv(g_array_index(peer->sources, ALuint, i), AL_POSITION, positions + 3 * i);
    peer->alProcessUpdatesSOFT();
}

void peer_move_listener(Peer *peer, const float position[3], const float forward[3],
                        const float up[3])
{
    const float orientation[] = {forward[0], forward[1], forward[2], up[0], up[1], up[2]};
    peer->alcMakeContextCurrent(peer->context);
    peer->alListenerfv(AL_POSITION, position);
    peer->alListenerfv(AL_ORIENTATION, orientation);
}

const float *peer_render(Peer *peer, int frames)
{
    g_assert(frames <= PEER_PERIOD_MAX);
    peer->alcRenderSamplesSOFT(peer->device, peer->output, frames);
    return peer->output;
}
