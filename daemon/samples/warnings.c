#include "daemon/samples/warnings.h"

enum { WAITING_MAX = 1024 };

void warnings_init(Warnings *warnings)
{
    *warnings = (Warnings){.lock = PTHREAD_MUTEX_INITIALIZER,
                           .texts = g_ptr_array_new_with_free_func(g_free)};
}

void warnings_clear(Warnings *warnings)
{
    g_ptr_array_unref(warnings->texts);
}

void warnings_add(Warnings *warnings, char *text)
{
    pthread_mutex_lock(&warnings->lock);
    if (warnings->texts->len < WAITING_MAX) {
        g_ptr_array_add(warnings->texts, text);
    } else {
        warnings->left_out++;
        g_free(text);
    }
    pthread_mutex_unlock(&warnings->lock);
}

char *warnings_take(Warnings *warnings)
{
    pthread_mutex_lock(&warnings->lock);
    char *text = warnings->texts->len ? g_ptr_array_steal_index(warnings->texts, 0) : NULL;
    if (!text && warnings->left_out) {
        text =
            g_strdup_printf("%u more warnings about sound files were left out", warnings->left_out);
        warnings->left_out = 0;
    }
    pthread_mutex_unlock(&warnings->lock);
    return text;
}
