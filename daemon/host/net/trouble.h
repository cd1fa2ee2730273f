// What has gone wrong on the network: a count of losses, and lines for the log.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef enum {
    TROUBLE_SMALL_BUFFER,
    TROUBLE_OVERFLOW,
    TROUBLE_UNSENT,
    TROUBLE_STRANGER,
    TROUBLE_REPLY_LOOP,
    TROUBLE_CROWD,
    TROUBLE_BAD_STREAM,
    TROUBLE_SLOW_READER,
    TROUBLE_COUNT
} Trouble;

// It begins as zeros.
typedef struct {
    uint64_t dropped;
    char *warnings[TROUBLE_COUNT];
    int64_t quiet_until[TROUBLE_COUNT];
} Troubles;

// Each kind is heard once a minute at most, so no sender can flood the log.
void troubles_warn(Troubles *troubles, Trouble kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

// The next warning, for g_free(), or NULL.
char *troubles_take_warning(Troubles *troubles);

void troubles_clear(Troubles *troubles);
