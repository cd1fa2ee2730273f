// What the loader knows of one sample. The loader's lock guards it.
#pragma once

#include "daemon/base/file_stamp.h"
#include "daemon/samples/sound_file.h"

typedef enum { ENTRY_UNLOADED, ENTRY_LOADING, ENTRY_READY, ENTRY_FAILED } EntryState;

typedef struct {
    SoundFile sound_file; // first, so that a Sample leads back here
    struct Loader *loader;
    EntryState state;
    bool is_required; // since it was last unloaded; else it is only being preloaded
    bool is_pinned;
    bool is_forgotten;         // its file has changed, and another entry is for the new version
    bool is_known_overwritten; // it was so when it was last forgotten
    double seconds;            // 0 until its file has been measured
    size_t bytes;
    FileStamp stamp;

    GQueue *list; // the one list that it is in, if any
    GList link;

    GError *failure;
    gint64 next_recheck;
} Entry;

static inline void entry_leave_list(Entry *entry)
{
    if (entry->list)
        g_queue_unlink(entry->list, &entry->link);
    entry->list = NULL;
}

static inline void entry_put_last(Entry *entry, GQueue *list)
{
    entry_leave_list(entry);
    g_queue_push_tail_link(list, &entry->link);
    entry->list = list;
}

static inline void entry_put_first(Entry *entry, GQueue *list)
{
    entry_leave_list(entry);
    g_queue_push_head_link(list, &entry->link);
    entry->list = list;
}
