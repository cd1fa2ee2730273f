#include "daemon/host/files/save_pace.h"

#include <string.h>

enum {
    STREAM_LENGTH = 4, // messages on one address that make a stream
    STREAM_GAP = 10000000,
    STREAMS_MAX = 16384,
    BLOCK_BYTES = 4096,
    IDLE_BYTES_A_SECOND = 560, // 48 MB a day
};

typedef struct {
    gint64 last, gap; // the latter is the longest of late
    int length;
} Stream;

void save_pace_init(SavePace *pace)
{
    *pace = (SavePace){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free), true,
                       .idle_for = SAVE_IDLE};
}

void save_pace_clear(SavePace *pace)
{
    g_hash_table_unref(pace->streams);
}

void save_pace_hurry(SavePace *pace)
{
    pace->has_news = true;
}

static bool may_be_reading(const char *address)
{
    static const char *const keys[] = {"position", "polar", "teleport", "forward", "lease", NULL};
    const char *last = strrchr(address, '/');
    return strstr(address, "/param/") || g_str_has_prefix(address, "/listener/") ||
           g_str_has_prefix(address, "/adm/") || (last && g_strv_contains(keys, last + 1));
}

void save_pace_note(SavePace *pace, const char *address, gint64 now)
{
    Stream *stream = g_hash_table_lookup(pace->streams, address);
    if (!stream && may_be_reading(address) && g_hash_table_size(pace->streams) < STREAMS_MAX) {
        stream = g_memdup2(&(Stream){now}, sizeof(Stream));
        g_hash_table_insert(pace->streams, g_strdup(address), stream);
    }
    if (stream)
        *stream = (Stream){now, MAX(now - stream->last, stream->gap - stream->gap / 8),
                           MIN(stream->length + 1, STREAM_LENGTH)};
    pace->has_news |= !stream || stream->length < STREAM_LENGTH;
}

static gboolean has_stopped(gpointer address, gpointer value, gpointer data)
{
    (void)address;
    const Stream *stream = value;
    SavePace *pace = data;
    gint64 silence = pace->looked_at - stream->last;
    pace->has_news |=
        stream->last >= pace->saved_at && silence > MAX(2 * stream->gap, SAVE_SOON / 2);
    return silence > STREAM_GAP;
}

bool save_pace_take_turn(SavePace *pace, gint64 now)
{
    if (now >= pace->looked_at + SAVE_SOON / 2) {
        pace->looked_at = now;
        g_hash_table_foreach_remove(pace->streams, has_stopped, pace);
    }
    if (now < pace->saved_at + (pace->has_news ? SAVE_SOON : pace->idle_for))
        return false;
    pace->saved_at = now;
    pace->has_news = false;
    return true;
}

void save_pace_note_size(SavePace *pace, size_t bytes)
{
    // The dump in whole blocks, and three more for its folder and the journal.
    gint64 written = ((gint64)(bytes + BLOCK_BYTES - 1) / BLOCK_BYTES + 3) * BLOCK_BYTES;
    gint64 wanted = written * G_USEC_PER_SEC / IDLE_BYTES_A_SECOND;
    pace->idle_for = MAX(wanted, SAVE_IDLE);
}
