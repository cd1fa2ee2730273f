#include "clients/ctl/top/screen.h"

#include "clients/ctl/top/pen.h"

enum { HEADER_LINES = 3, TWO_COLUMNS_MIN = 72, GUTTER = 2, VALUE_WIDTH = 6, LOAD_BAR_WIDTH = 10 };
static const double HIGH_LOAD = 0.7;

typedef struct {
    int y, x, height, width;
} Area;

// Writes at the start of the line, and leaves the rest of it.
G_GNUC_PRINTF(3, 4) static void write_on(Area *line, attr_t style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    int used = pen_text(line->y, line->x, line->width, style, text);
    line->x += used;
    line->width -= used;
}

static void write_right(Area line, attr_t style, const char *text)
{
    int width = pen_text_width(text);
    if (width <= line.width)
        pen_text(line.y, line.x + line.width - width, width, style, text);
}

static void draw_title(const Monitor *monitor, const Entry *status, bool is_frozen)
{
    Area line = {0, 0, 1, COLS};
    attr_t alarm = pen_ink(INK_BAD) | A_BOLD;
    write_on(&line, A_BOLD, "earfield ");
    write_on(&line, A_NORMAL, "%s  ", monitor->target->address);
    if (monitor->target->output)
        write_on(&line, A_BOLD, "%s  ", monitor->target->output);
    if (monitor->link != LINK_UP)
        write_on(&line, alarm, "%s; waiting for it ",
                 monitor->link == LINK_LOST ? "lost the server" : "no answer");
    else if (status && !entry_number(status, KEY_STATUS_PERIOD))
        write_on(&line, alarm, "no JACK ");
    else if (status)
        write_on(&line, A_DIM, "%.0f Hz, %.0f frames, %.0f MB ",
                 entry_number(status, KEY_STATUS_RATE), entry_number(status, KEY_STATUS_PERIOD),
                 entry_number(status, KEY_STATUS_MEMORY));
    write_right(line, is_frozen ? A_REVERSE : A_DIM,
                is_frozen ? "frozen: space thaws" : "space freezes, q quits");
}

static void write_counter(Area *line, const Entry *status, KeyId key, Ink unless_zero)
{
    double count = entry_number(status, key);
    write_on(line, A_DIM, "%s ", KEYS[key].name);
    write_on(line, A_BOLD | pen_ink(count ? unless_zero : INK_PLAIN), "%.0f  ", count);
}

static void draw_counters(const Entry *status)
{
    double load = entry_number(status, KEY_STATUS_LOAD);
    Area line = {1, 0, 1, COLS};
    write_on(&line, A_DIM, "load ");
    pen_bar(line.y, line.x, LOAD_BAR_WIDTH, pen_ink(load > HIGH_LOAD ? INK_BAD : INK_GOOD), load);
    line.x += LOAD_BAR_WIDTH;
    line.width -= LOAD_BAR_WIDTH;
    write_on(&line, A_BOLD, " %3.0f%%  ", load * 100);
    const KeyId counts[] = {KEY_STATUS_VOICES, KEY_STATUS_VIRTUAL, KEY_STATUS_SCHEDULED};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        write_counter(&line, status, counts[i], INK_PLAIN);
    line = (Area){2, 0, 1, COLS};
    const KeyId faults[] = {KEY_STATUS_XRUNS, KEY_STATUS_DROPPED, KEY_STATUS_STARVED,
                            KEY_STATUS_ERRORS, KEY_STATUS_SHED};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        write_counter(&line, status, faults[i], INK_WARNING);
}

static void draw_loudness(const Entry *output, Area line)
{
    static const char *const names[] = {"momentary", "short-term", "integrated"};
    const Message *loudness = entry_reply(output, KEY_LOUDNESS);
    for (int i = 0; i < 3; i++) {
        write_on(&line, A_DIM, "%s ", names[i]);
        write_on(&line, A_BOLD, "%.1f  ", reply_number(loudness, i));
    }
    write_on(&line, A_DIM, "LUFS  true peak ");
    write_on(&line, A_BOLD, "%.1f", entry_number(output, KEY_TRUE_PEAK));
}

static void draw_row(const Row *row, Area line)
{
    int bar_width = line.width / 3, bar_x = line.x + line.width - VALUE_WIDTH - bar_width;
    Area words = {line.y, line.x, 1, bar_x - line.x - 1};
    write_on(&words, A_NORMAL, "%s", row->label);
    if (row->note && words.width > 2)
        write_on(&words, A_DIM, " %s", row->note);
    pen_bar(line.y, bar_x, bar_width, pen_ink(row->ink), row->bar);
    write_right(line, A_NORMAL, row->value);
}

static void draw_heading(const Panel *panel, Area line, int shown)
{
    attrset(A_NORMAL);
    mvhline(line.y, line.x, ' ' | A_REVERSE, line.width);
    write_on(&line, A_REVERSE | A_BOLD, "%s", panel->title);
    if (shown < (int)panel->rows->len)
        write_on(&line, A_REVERSE, " (%d of %u)", shown, panel->rows->len);
    write_right(line, A_REVERSE, panel->unit);
}

static void draw_panel(const Panel *panel, Area area)
{
    if (area.height < 1)
        return;
    int shown = MIN(area.height - 1, (int)panel->rows->len);
    draw_heading(panel, area, shown);
    if (panel->rows->len == 0 && area.height > 1)
        pen_text(area.y + 1, area.x, area.width, A_DIM, panel->if_empty);
    for (int i = 0; i < shown; i++) {
        const Row *row = &g_array_index(panel->rows, Row, i);
        Area line = {area.y + 1 + i, area.x, 1, area.width};
        if (panel->is_prose)
            write_on(&line, pen_ink(row->ink), "%s", row->label);
        else
            draw_row(row, line);
    }
}

// Lines are dealt out in turn to the panels that want more, so a long one starves no other.
static void draw_stack(const Panel *panels, int count, Area area)
{
    int heights[PANEL_COUNT] = {0}, left = area.height;
    for (int turn = 0; turn < area.height; turn++) {
        for (int i = 0; i < count && left > 0; i++) {
            bool wants_more = heights[i] < 1 + MAX(1, (int)panels[i].rows->len);
            heights[i] += wants_more;
            left -= wants_more;
        }
    }
    for (int i = 0; i < count; i++) {
        draw_panel(&panels[i], (Area){area.y, area.x, heights[i], area.width});
        area.y += heights[i] + (left-- > 0);
    }
}

static void draw_panels(const Panel *panels, Area area)
{
    if (area.width < TWO_COLUMNS_MIN)
        return draw_stack(panels, PANEL_COUNT, area);
    int upper = area.height - area.height / 4, half = (area.width - GUTTER) / 2;
    draw_stack(panels, PANEL_LOUDEST, (Area){area.y, 0, upper, half});
    draw_panel(&panels[PANEL_LOUDEST],
               (Area){area.y, half + GUTTER, upper, area.width - half - GUTTER});
    draw_panel(&panels[PANEL_ERRORS], (Area){area.y + upper, 0, area.height - upper, area.width});
}

void screen_draw(const Monitor *monitor, bool is_frozen)
{
    const Entry *status = snapshot_find(monitor->shown.things, KIND_STATUS, "");
    Panel panels[PANEL_COUNT];
    panels_fill(panels, monitor);
    erase();
    draw_title(monitor, status, is_frozen);
    draw_counters(status);
    const Entry *output =
        snapshot_find(monitor->shown.things, KIND_OUTPUT,
                      monitor->target->output ? monitor->target->output : MAIN_NAME);
    int top = HEADER_LINES;
    if (entry_reply(output, KEY_LOUDNESS))
        draw_loudness(output, (Area){top++, 0, 1, COLS});
    draw_panels(panels, (Area){top, 0, LINES - top, COLS});
    refresh();
    panels_clear(panels);
}
