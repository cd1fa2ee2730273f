#include "daemon/dsp/lv2/worker.h"

#include <glib.h>
#include <string.h>

enum { NOTES = 16, NOTE_SIZE = 4088 };

// The audio thread cannot wake another without a system call, so the worker looks this often.
enum { POLL_MICROSECONDS = 10000 };

typedef struct {
    alignas(8) char data[NOTE_SIZE];
    uint32_t size;
} Note;

static LV2_Worker_Status post(void *queue, uint32_t size, const void *data)
{
    Note *note = size <= NOTE_SIZE ? queue_stage(queue) : NULL;
    if (!note)
        return LV2_WORKER_ERR_NO_SPACE;
    note->size = size;
    if (size)
        memcpy(note->data, data, size);
    queue_publish(queue);
    return LV2_WORKER_SUCCESS;
}

bool plugin_worker_init(PluginWorker *worker)
{
    worker->schedule = (LV2_Worker_Schedule){&worker->requests, post};
    return queue_init(&worker->requests, sizeof(Note), NOTES) &&
           queue_init(&worker->answers, sizeof(Note), NOTES);
}

void plugin_worker_attach(PluginWorker *worker, const LilvInstance *instance)
{
    worker->interface = lilv_instance_get_extension_data(instance, LV2_WORKER__interface);
    worker->handle = lilv_instance_get_handle(instance);
}

static void work(PluginWorker *worker)
{
    for (const Note *note; (note = queue_front(&worker->requests)); queue_pop(&worker->requests))
        worker->interface->work(worker->handle, post, &worker->answers, note->size, note->data);
}

static void keep_working(void *data)
{
    PluginWorker *worker = data;
    for (; !worker->is_ending; g_usleep(POLL_MICROSECONDS))
        work(worker);
}

bool plugin_worker_go_live(PluginWorker *worker)
{
    return !worker->interface ||
           job_start_thread(&worker->thread, "lv2", keep_working, worker) == 0;
}

void plugin_worker_clear(PluginWorker *worker)
{
    worker->is_ending = true;
    job_join(&worker->thread);
    queue_clear(&worker->requests);
    queue_clear(&worker->answers);
}

void plugin_worker_deliver(PluginWorker *worker)
{
    const LV2_Worker_Interface *interface = worker->interface;
    if (!interface)
        return;
    if (!worker->thread.has_thread)
        work(worker);
    for (int i = 0; i < NOTES && queue_front(&worker->answers); i++) {
        const Note *note = queue_front(&worker->answers);
        if (interface->work_response)
            interface->work_response(worker->handle, note->size, note->data);
        queue_pop(&worker->answers);
    }
    if (interface->end_run)
        interface->end_run(worker->handle);
}
