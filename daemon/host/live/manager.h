// What systemd is told, and what it hands over. Without systemd all of this does nothing.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t watchdog_microseconds; // 0 if there is no watchdog
    int64_t next_sign_of_life;
    bool is_reloading;
    char *status; // as it was last told
} Manager;

void manager_init(Manager *manager);
void manager_clear(Manager *manager);

// The sockets of socket activation. Returns how many, and the caller frees `*fds`.
int manager_take_sockets(int **fds);

void manager_tell_ready(void);
void manager_tell_stopping(void);

// Call these as often as is handy.
void manager_note_reloading(Manager *manager, bool is_reloading);
void manager_note_progress(Manager *manager);
// One line, for `systemctl status`.
void manager_note_status(Manager *manager, const char *text);
