#include "daemon/samples/codecs/ffmpeg/library.h"

#include <dlfcn.h>
#include <glib.h>
#include <pthread.h>

// A damaged header may ask for any amount. The table of an M4A file of 48 hours fits in this.
enum { ALLOCATION_BYTES_MAX = 256 << 20 };

Ffmpeg ffmpeg;
static char *failure;

static void load(void)
{
    // The headers' own major version has every function that they declare, laid out as they say.
    void *library = dlopen("libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR), RTLD_LAZY);
    if (!library) {
        failure = g_strdup_printf("it needs FFmpeg's libraries: %s", dlerror());
        return;
    }
#define FIND(name) ffmpeg.name = dlsym(library, #name);
    FFMPEG_FUNCTIONS(FIND)
    ffmpeg.av_log_set_level(AV_LOG_QUIET);
    ffmpeg.av_max_alloc(ALLOCATION_BYTES_MAX);
}

const char *ffmpeg_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return failure;
}
