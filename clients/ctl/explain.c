// explain: why an emitter or an ambience is heard or not.

#include <math.h>
#include <string.h>

#include "clients/ctl/commands.h"
#include "clients/ctl/print.h"
#include "clients/ctl/query.h"

static const double SILENCE_DB = -96;

// printf() pads by bytes, which would misalign names that are not ASCII.
static int text_width(const char *text)
{
    return (int)(g_utf8_validate(text, -1, NULL) ? g_utf8_strlen(text, -1) : (long)strlen(text));
}

static void print_factor(const Atom *pair, int width, const char *verdict, bool is_total)
{
    char buffer[ATOM_TEXT_SIZE], value[ATOM_TEXT_SIZE] = "silent   ";
    const char *name = atom_to_text(pair, buffer), *cause = strstr(verdict, ": ");
    double db;
    bool is_silent = !atom_to_number(pair + 1, &db) || db <= SILENCE_DB;
    if (!is_silent) // adding 0 turns -0 into 0
        g_snprintf(value, sizeof value, "%.1f dB", round(db * 10) / 10 + 0.0);
    bool is_part = !strcmp(name, "through walls") || !strcmp(name, "way round");
    bool is_cause = !is_total && !is_part && (is_silent || (cause && !strcmp(cause + 2, name)));
    g_autofree char *row = g_strdup_printf("  %s%*s %10s%s", name, width - text_width(name), "",
                                           value, is_cause ? "  <- silences it" : "");
    print_line(stdout, "%s", g_strchomp(row));
}

static void print_explanation(G_GNUC_UNUSED void *context, const Message *wrapped)
{
    const Message unwrapped = query_unwrap(wrapped), *reply = &unwrapped;
    if (reply->count == 0)
        return;
    char buffer[ATOM_TEXT_SIZE];
    int width = 0;
    for (int i = 1; i + 1 < reply->count; i += 2)
        width = MAX(width, text_width(atom_to_text(&reply->atoms[i], buffer)));
    const char *verdict = atom_to_text(reply->atoms, buffer);
    g_autofree char *thing = g_path_get_dirname(reply->address);
    print_line(stdout, "%s: %s", thing, verdict);
    for (int i = 1; i + 1 < reply->count; i += 2)
        print_factor(&reply->atoms[i], width, verdict, i + 3 >= reply->count);
}

static bool explain(const Target *target, Connection *connection, const char *kind, const char *id,
                    GError **error)
{
    g_autofree char *address = g_strdup_printf("/%s/%s/explain", kind, id);
    g_autofree Message *query = query_new(target, address);
    return connection_request(connection, query, print_explanation, NULL, error);
}

bool command_explain(const Target *target, char **arguments, GError **error)
{
    g_autoptr(Connection) connection = connection_open(target, error);
    if (!connection)
        return false;
    g_autoptr(GError) as_emitter = NULL, as_ambience = NULL;
    if (explain(target, connection, "emitter", arguments[0], &as_emitter))
        return true;
    if (as_emitter->domain != SERVER_REFUSAL)
        return refuse(error, "%s", as_emitter->message);
    if (explain(target, connection, "ambience", arguments[0], &as_ambience))
        return true;
    // Either refusal may hold the name that was meant.
    return g_str_equal(as_emitter->message, as_ambience->message)
               ? refuse(error, "%s", as_emitter->message)
               : refuse(error, "%s (%s)", as_emitter->message, as_ambience->message);
}
