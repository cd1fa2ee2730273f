#include "daemon/host/live/manager.h"

#include <glib.h>
#include <systemd/sd-daemon.h>

enum { SIGNS_PER_WATCHDOG = 4 };

void manager_init(Manager *manager)
{
    *manager = (Manager){0};
    if (sd_watchdog_enabled(false, &manager->watchdog_microseconds) <= 0)
        manager->watchdog_microseconds = 0;
}

void manager_clear(Manager *manager)
{
    g_clear_pointer(&manager->status, g_free);
}

int manager_take_sockets(int **fds)
{
    int count = sd_listen_fds(true);
    count = MAX(count, 0);
    *fds = g_new(int, count);
    for (int i = 0; i < count; i++)
        (*fds)[i] = SD_LISTEN_FDS_START + i;
    return count;
}

void manager_tell_ready(void)
{
    sd_notify(false, "READY=1");
}

// systemd goes on showing the last status of a unit that has stopped.
void manager_tell_stopping(void)
{
    sd_notify(false, "STOPPING=1\nSTATUS=");
}

void manager_note_status(Manager *manager, const char *text)
{
    if (!g_strcmp0(text, manager->status))
        return;
    g_free(manager->status);
    manager->status = g_strdup(text);
    g_autofree char *line = g_strdelimit(g_strdup(text), "\n", ' ');
    sd_notifyf(false, "STATUS=%s", line);
}

void manager_note_reloading(Manager *manager, bool is_reloading)
{
    if (is_reloading && !manager->is_reloading)
        sd_notifyf(false, "RELOADING=1\nMONOTONIC_USEC=%" G_GINT64_FORMAT, g_get_monotonic_time());
    else if (!is_reloading && manager->is_reloading)
        manager_tell_ready();
    manager->is_reloading = is_reloading;
}

void manager_note_progress(Manager *manager)
{
    int64_t now = g_get_monotonic_time();
    if (!manager->watchdog_microseconds || now < manager->next_sign_of_life)
        return;
    manager->next_sign_of_life = now + (int64_t)manager->watchdog_microseconds / SIGNS_PER_WATCHDOG;
    sd_notify(false, "WATCHDOG=1");
}
