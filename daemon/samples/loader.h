// Turns sound files into samples, off the audio thread and within a memory budget.
//
// One thread calls these functions. The work happens on the loader's own threads after
// loader_start(), and until then in the caller's, which makes an offline render repeatable.
// Bad files found in the background, and streams that break off, are logged.
#pragma once

#include <glib.h>

#include "daemon/model/sample.h"
#include "daemon/samples/decoder.h"
#include "daemon/samples/sound_file.h"

typedef struct Loader Loader;

typedef enum { LOAD_READY, LOAD_PENDING, LOAD_FAILED } LoadState;

// `budget` is the bytes for samples that are not pinned. `origin` is the clock's first frame.
// NULL if there is no memory.
Loader *loader_new(int rate, size_t budget, Frame origin);
void loader_start(Loader *loader);
void loader_free(Loader *loader);

StreamLink *loader_stream_link(Loader *loader);

// The sample for a file, the same one each time. Reads nothing. It lives as long as the loader.
Sample *loader_sample(Loader *loader, const char *path, StreamMode mode, LoopPoints loop_points);

const char *loader_path(const Sample *sample);

// Three steps that forget the files which have changed since they were read. The second looks at
// each file, and any thread may take it. From the third on, loader_sample() gives new samples for
// those. The old ones are no longer pinned, and stay valid for their users.
GPtrArray *loader_list(Loader *loader);
// With `only_whole` it passes over a file that is missing, empty or still being written. It also
// keeps, once, an old sample that has since been overwritten.
void loader_keep_changed(GPtrArray *samples, bool only_whole);
void loader_forget(Loader *loader, const GPtrArray *samples);

// It holds from the next load or pinning on.
void loader_set_budget(Loader *loader, size_t budget);

// Loads a sample that is needed now, ahead of other work. Retain it first: then, once ready, it
// stays so until released. Never LOAD_PENDING before loader_start(). Cheap when ready.
// A failure that may pass is tried again. So, before loader_start(), is a file that has changed.
LoadState loader_require(Loader *loader, Sample *sample);

// Loads these now, on every core, and keeps them outside the budget, in place of any pinned before.
void loader_pin(Loader *loader, Sample *const *samples, size_t count);

// The length of a sample's file, once that is LOAD_READY. It need not stay in memory.
LoadState loader_measure(Loader *loader, Sample *sample, double *seconds);

// Loads a sample when there is nothing else to do, if the budget has room for it.
void loader_preload(Loader *loader, Sample *sample);

// Why a sample failed, with its path and what to do about it. Valid until it is next required.
const char *loader_failure(const Loader *loader, const Sample *sample);

// The bytes of audio in memory: pinned samples, those in the budget, and the pages of streams.
size_t loader_memory(const Loader *loader);

// Before loader_start(): reads the pages that the audio thread has asked for, and drops old ones.
void loader_step(Loader *loader);
