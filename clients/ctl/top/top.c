// top: the terminal's setting up, and its keys.

#include <locale.h>
#include <unistd.h>

#include "clients/ctl/commands.h"
#include "clients/ctl/top/pen.h"
#include "clients/ctl/top/screen.h"

static SCREEN *open_screen(GError **error)
{
    setlocale(LC_CTYPE, "");
    SCREEN *screen = newterm(NULL, stdout, stdin);
    if (!screen)
        return refuse_null(error,
                           "this terminal's type is unknown; set TERM, to xterm for instance");
    cbreak();
    noecho();
    nodelay(stdscr, TRUE);
    curs_set(0);
    pen_init();
    return screen;
}

static void follow(Monitor *monitor)
{
    bool is_frozen = false;
    // A terminal that has hung up is no terminal any more.
    for (int key; (key = getch()) != 'q' && isatty(STDIN_FILENO);) {
        is_frozen ^= key == ' ';
        if (key != ERR || (monitor->has_news && !is_frozen))
            screen_draw(monitor, is_frozen);
        monitor->has_news = false;
        monitor_step(monitor, STDIN_FILENO);
    }
}

bool command_top(const Target *target, G_GNUC_UNUSED char **arguments, GError **error)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return refuse(error, "top needs a terminal; `earfieldctl status` prints the counters");
    Monitor monitor;
    if (!monitor_open(&monitor, target, error))
        return false;
    SCREEN *screen = open_screen(error);
    bool has_screen = screen;
    if (has_screen) {
        follow(&monitor);
        endwin();
        delscreen(screen);
    }
    monitor_close(&monitor);
    return has_screen;
}
