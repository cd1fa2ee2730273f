// The daemon's log, on standard error. Each entry is one line, whatever text a client put in it.
// Any thread but the audio thread may write to it.
#pragma once

#include <glib.h>
#include <stdbool.h>

// As it is, for what names its own place: `file:line: cause`.
void log_plain(const char *format, ...) G_GNUC_PRINTF(1, 2);

// After "earfield: ".
void log_line(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Each kind has a budget of its own, so that a flood of one hides no other.
typedef enum {
    LOG_NOTICE,  // what the server did, such as a reload
    LOG_REFUSAL, // of a message
    LOG_SOUND_FILE,
    LOG_DISK,
    LOG_JACK,
    LOG_OVERLOAD,
    LOG_PORT, // a JACK connection that cannot be made
    LOG_LOST_PACKET,
    LOG_LOST_REPLY,
    LOG_STRANGER,
    LOG_CONNECTION, // a TCP client that was refused or cut off
    LOG_KINDS
} LogKind;

// Like log_line(), for whatever can happen again and again. Call it each time: repeats of a line,
// and lines past the budget, are counted. False if the line has not been printed, now or lately.
bool log_limited(LogKind kind, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Prints the counts that are due, or with `is_last` all of them.
void log_counts(bool is_last);

// For a server. From now on no line waits for standard error, and counts are printed when due.
void log_in_background(void);
// Prints what is left, unless standard error has stalled. Only _exit() needs to be told to.
void log_finish(void);

// The faults of this kind have passed, so the next one is news and not a repeat.
void log_forget(LogKind kind);

// Gives the lines of log_limited() to `sink`, one at a time, or with NULL to standard error again.
// Every budget starts afresh.
typedef void LogSink(void *context, const char *line);
void log_set_sink(LogSink *sink, void *context);
