// What top shows, as rows that know nothing of the terminal.
#pragma once

#include "clients/ctl/top/monitor.h"

typedef enum { INK_PLAIN, INK_GOOD, INK_WARNING, INK_BAD, INK_SHARE, INK_FADE, INK_COUNT } Ink;

typedef struct {
    char *label, *note, *value;
    double bar; // 0 to 1
    Ink ink;
} Row;

typedef struct {
    const char *title, *unit, *if_empty;
    GArray *rows;
    bool is_prose; // its rows have only a label
} Panel;

typedef enum {
    PANEL_BUSES,
    PANEL_EFFECTS,
    PANEL_AMBIENCES,
    PANEL_FADES,
    PANEL_LOUDEST,
    PANEL_ERRORS,
    PANEL_COUNT
} PanelId;

void panels_fill(Panel panels[PANEL_COUNT], const Monitor *monitor);
void panels_clear(Panel panels[PANEL_COUNT]);
