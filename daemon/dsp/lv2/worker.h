// LV2's worker extension: what a plug-in asks for in run() is done elsewhere, and answered later.
#pragma once

#include <lilv/lilv.h>
#include <lv2/worker/worker.h>

#include "daemon/base/job.h"
#include "daemon/base/queue.h"

// It begins as zeros.
typedef struct {
    LV2_Worker_Schedule schedule; // the feature's data
    const LV2_Worker_Interface *interface;
    LV2_Handle handle;
    Queue requests, answers;
    Job thread;
    atomic_bool is_ending;
} PluginWorker;

// Before the plug-in is instantiated. False if there is not enough memory.
bool plugin_worker_init(PluginWorker *worker);
void plugin_worker_attach(PluginWorker *worker, const LilvInstance *instance);

// Until this, work is done in plugin_worker_deliver(), which makes a render repeatable. False if
// the system has no thread to spare.
bool plugin_worker_go_live(PluginWorker *worker);

// Before the plug-in is deactivated.
void plugin_worker_clear(PluginWorker *worker);

// After each run(): gives the plug-in its answers. Real-time, once it is live.
void plugin_worker_deliver(PluginWorker *worker);
