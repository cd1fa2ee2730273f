// Any bytes as a sound file: it is refused with a reason, or plays as audio, loaded and streamed.

#include <math.h>

#include "tests/fuzz/input.h"
#include "tests/support/encoding.h"

enum { RATE = 8000, FRAMES = 9000 }; // more than a stream holds of its start

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *path = input_as_file(bytes, size);
    g_autofree char *flaw = NULL;
    g_autoptr(GError) error = NULL;
    if (!sound_file_check(path, (LoopPoints){0}, &flaw, &error).channels) {
        g_assert(error && *error->message);
        return 0;
    }
    Loader *loader = soundfile_loader(RATE, 64 << 20, 0);
    Sample *sample =
        loader_sample(loader, path, size % 2 ? STREAM_YES : STREAM_AUTO, (LoopPoints){0});
    sample_retain(sample);
    if (loader_require(loader, sample) == LOAD_READY) {
        g_autofree float *audio =
            sample_play(loader, sample, sample->channels - 1, true, (Span){0, FRAMES});
        for (int i = 0; i < FRAMES; i++)
            g_assert(isfinite(audio[i]));
    }
    loader_free(loader);
    return 0;
}
