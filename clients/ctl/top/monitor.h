// Keeps a fresh picture of the server without ever waiting for it, across its restarts too.
#pragma once

#include "clients/ctl/connection.h"
#include "clients/ctl/snapshot.h"

typedef struct {
    char time[sizeof "00:00:00"];
    char *text;
    int repeats;
} Notice;

typedef struct {
    Snapshot *things;
    GPtrArray *loudest; // of Message
} Round;

typedef enum { LINK_UP, LINK_SILENT, LINK_LOST } Link;

typedef struct {
    const Target *target;
    Connection *connection;
    Link link;
    Round shown, coming;
    GQueue notices;     // of Notice, newest first
    int64_t asked_at;   // 0 unless a round is under way
    int64_t next_round; // or the next try at connecting
    int replies;        // in this round
    bool has_news;      // for the screen to clear
} Monitor;

// It needs monitor_close() only if it succeeds.
bool monitor_open(Monitor *monitor, const Target *target, GError **error);
void monitor_close(Monitor *monitor);

// Waits for the server, for `fd` or for a signal, a moment at most, and takes in what has come.
void monitor_step(Monitor *monitor, int fd);
