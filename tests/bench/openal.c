#include "tests/bench/openal.h"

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

struct Openal {
#define DECLARE(name) __typeof__(name) *(name);
    FUNCTIONS(DECLARE)
#undef DECLARE
    OpenalOptions options;
    ALCdevice *device;
    ALCcontext *context;
    const char *version, *resampler_name;
    ALint resampler;
    ALuint lowpass, reverb, reverb_slot;
    GArray *buffers, *sources; // of ALuint
    float output[OPENAL_PERIOD_MAX * 8];
};

// Read last, so it overrides the system's. Debian turns on near-field filters, which are slow and
// which earfield lacks. The null driver keeps the library away from the machine's sound servers.
static const char configuration[] = "[general]\n"
                                    "drivers = null\n"
                                    "[decoder]\n"
                                    "nfc = false\n";

// The library stays loaded, since it has threads and exit handlers of its own.
static const char *load(Openal *al)
{
    void *library = dlopen(al->options.library, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return "cannot load the library";
    __typeof__(alcGetProcAddress) *find = dlsym(library, "alcGetProcAddress");
    bool has_all = find != NULL;
#define FIND(name) has_all = has_all && (al->name = find(NULL, #name)) != NULL;
    FUNCTIONS(FIND)
#undef FIND
    return has_all ? NULL : "the library is not OpenAL Soft 1.19 or later";
}

// The library reads its configuration on the way to its first device.
static const char *open_device(Openal *al)
{
    g_autofree char *path = NULL;
    int file = g_file_open_tmp("earfield-peer-XXXXXX", &path, NULL);
    if (file < 0)
        return "cannot make a temporary configuration file";
    bool is_configured = dprintf(file, "%s", configuration) > 0 && !setenv("ALSOFT_CONF", path, 1);
    close(file);
    if (is_configured)
        al->device = al->alcLoopbackOpenDeviceSOFT(NULL);
    unsetenv("ALSOFT_CONF");
    unlink(path);
    return al->device ? NULL : "cannot open a loopback device";
}

static const char *create_context(Openal *al)
{
    const OpenalOptions *options = &al->options;
    const ALCint attributes[][2] = {
        {ALC_FREQUENCY, options->rate},
        {ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT},
        {ALC_FORMAT_CHANNELS_SOFT,
         options->layout == OPENAL_7_1 ? ALC_7POINT1_SOFT : ALC_STEREO_SOFT},
        {ALC_HRTF_SOFT, options->layout == OPENAL_HRTF},
        {ALC_MONO_SOURCES, options->voices}, // or it refuses the 257th
        {ALC_MAX_AUXILIARY_SENDS, options->is_filtered},
        {ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE},
        {0},
    };
    al->context = al->alcCreateContext(al->device, (const ALCint *)attributes);
    if (!al->context || !al->alcMakeContextCurrent(al->context))
        return "cannot create a context";
    ALCint has_hrtf = 0;
    al->alcGetIntegerv(al->device, ALC_HRTF_SOFT, 1, &has_hrtf);
    if (options->layout == OPENAL_HRTF && !has_hrtf)
        return "it has no HRTF for this rate";
    al->version = al->alGetString(AL_VERSION);
    if (options->max_distance > 0)
        al->alDistanceModel(AL_LINEAR_DISTANCE_CLAMPED);
    return NULL;
}

// Their numbers and names differ between versions. The newer name comes first.
static const char *choose_resampler(Openal *al)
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
        if (strcmp(names[n].ours, al->options.resampler) != 0)
            continue;
        for (ALint i = 0; i < al->alGetInteger(AL_NUM_RESAMPLERS_SOFT); i++) {
            if (strcmp(al->alGetStringiSOFT(AL_RESAMPLER_NAME_SOFT, i), names[n].theirs) == 0) {
                al->resampler = i;
                al->resampler_name = names[n].theirs;
                return NULL;
            }
        }
    }
    return "it has no such resampler";
}

static const char *create_effects(Openal *al)
{
    if (!al->options.is_filtered)
        return NULL;
    al->alGenFilters(1, &al->lowpass);
    al->alFilteri(al->lowpass, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    al->alFilterf(al->lowpass, AL_LOWPASS_GAINHF, 0.25F);
    al->alGenEffects(1, &al->reverb);
    al->alEffecti(al->reverb, AL_EFFECT_TYPE, AL_EFFECT_REVERB);
    al->alGenAuxiliaryEffectSlots(1, &al->reverb_slot);
    al->alAuxiliaryEffectSloti(al->reverb_slot, AL_EFFECTSLOT_EFFECT, (ALint)al->reverb);
    return al->alGetError() == AL_NO_ERROR ? NULL : "cannot create a low-pass and a reverb";
}

Openal *openal_open(const OpenalOptions *options, const char **error)
{
    static const char *(*const steps[])(Openal *) = {
        load, open_device, create_context, choose_resampler, create_effects,
    };
    Openal *al = g_new0(Openal, 1);
    al->options = *options;
    al->buffers = g_array_new(false, false, sizeof(ALuint));
    al->sources = g_array_new(false, false, sizeof(ALuint));
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        *error = steps[i](al);
        if (*error) {
            openal_close(al);
            return NULL;
        }
    }
    return al;
}

static void destroy_context(Openal *al)
{
    al->alcMakeContextCurrent(al->context);
    al->alDeleteSources((ALsizei)al->sources->len, (ALuint *)al->sources->data);
    al->alDeleteBuffers((ALsizei)al->buffers->len, (ALuint *)al->buffers->data);
    if (al->reverb_slot) {
        al->alDeleteAuxiliaryEffectSlots(1, &al->reverb_slot);
        al->alDeleteEffects(1, &al->reverb);
        al->alDeleteFilters(1, &al->lowpass);
    }
    al->alcMakeContextCurrent(NULL);
    al->alcDestroyContext(al->context);
}

void openal_close(Openal *al)
{
    if (!al)
        return;
    if (al->context)
        destroy_context(al);
    if (al->device)
        al->alcCloseDevice(al->device);
    g_array_unref(al->buffers);
    g_array_unref(al->sources);
    g_free(al);
}

const char *openal_version(const Openal *al)
{
    return al->version;
}

const char *openal_resampler(const Openal *al)
{
    return al->resampler_name;
}

int openal_channels(const Openal *al)
{
    return al->options.layout == OPENAL_7_1 ? 8 : 2;
}

int openal_add_buffer(Openal *al, const float *samples, int frames)
{
    ALuint buffer = 0;
    al->alcMakeContextCurrent(al->context);
    al->alGenBuffers(1, &buffer);
    al->alBufferData(buffer, AL_FORMAT_MONO_FLOAT32, samples, frames * (ALsizei)sizeof *samples,
                     al->options.rate);
    if (al->alGetError() != AL_NO_ERROR)
        return -1;
    g_array_append_val(al->buffers, buffer);
    return (int)al->buffers->len - 1;
}

bool openal_start(Openal *al, int buffer, int offset, float pitch, const float position[3])
{
    ALuint source = 0;
    al->alcMakeContextCurrent(al->context);
    al->alGenSources(1, &source);
    if (al->alGetError() != AL_NO_ERROR)
        return false;
    g_array_append_val(al->sources, source);
    al->alSourcei(source, AL_BUFFER, (ALint)g_array_index(al->buffers, ALuint, buffer));
    al->alSourcei(source, AL_LOOPING, AL_TRUE);
    al->alSourcei(source, AL_SAMPLE_OFFSET, offset);
    al->alSourcei(source, AL_SOURCE_RESAMPLER_SOFT, al->resampler);
    al->alSourcef(source, AL_PITCH, exp2f(pitch / 12));
    al->alSourcefv(source, AL_POSITION, position);
    if (al->options.max_distance > 0)
        al->alSourcef(source, AL_MAX_DISTANCE, al->options.max_distance);
    if (al->options.is_filtered) {
        al->alSourcei(source, AL_DIRECT_FILTER, (ALint)al->lowpass);
        al->alSource3i(source, AL_AUXILIARY_SEND_FILTER, (ALint)al->reverb_slot, 0, AL_FILTER_NULL);
    }
    al->alSourcePlay(source);
    return al->alGetError() == AL_NO_ERROR;
}

void openal_move_sources(Openal *al, const float *positions, int count)
{
    al->alcMakeContextCurrent(al->context);
    al->alDeferUpdatesSOFT();
    for (int i = 0; i < count; i++)
        al->alSourcefv(g_array_index(al->sources, ALuint, i), AL_POSITION, positions + 3 * i);
    al->alProcessUpdatesSOFT();
}

void openal_move_listener(Openal *al, const float position[3], const float forward[3],
                          const float up[3])
{
    const float orientation[] = {forward[0], forward[1], forward[2], up[0], up[1], up[2]};
    al->alcMakeContextCurrent(al->context);
    al->alListenerfv(AL_POSITION, position);
    al->alListenerfv(AL_ORIENTATION, orientation);
}

const float *openal_render(Openal *al, int frames)
{
    g_assert(frames <= OPENAL_PERIOD_MAX);
    al->alcRenderSamplesSOFT(al->device, al->output, frames);
    return al->output;
}
