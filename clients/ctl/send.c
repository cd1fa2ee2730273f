// The commands that are one message and its replies: send, get, sync and dump.

#include <string.h>

#include "clients/ctl/commands.h"
#include "clients/ctl/print.h"
#include "clients/ctl/query.h"
#include "protocol/osc/pattern.h"
#include "protocol/schema/request.h"
#include "protocol/text/printable.h"
#include "protocol/text/score.h"

// Only a plain spelling becomes a number: "007" and "1e3" may be names, and the server reads a
// number from a string where it wants one.
static Atom atom_of_argument(const char *text)
{
    static const char digits[] = "0123456789";
    const char *whole = text + (*text == '-'), *point = whole + strspn(whole, digits);
    gint64 integer;
    if (whole[0] == '0' && point > whole + 1)
        return TEXT_ATOM(text);
    if (point > whole && g_ascii_string_to_signed(text, 10, G_MININT32, G_MAXINT32, &integer, NULL))
        return INTEGER_ATOM(integer);
    if (*point == '.' && point[1] && !point[1 + strspn(point + 1, digits)])
        return DOUBLE_ATOM(g_ascii_strtod(text, NULL));
    return TEXT_ATOM(text);
}

static bool check_address(const char *address, GError **error)
{
    return *address == '/' ||
           refuse_usage(error, "\"%s\" is not an address; one begins with '/', as /play does",
                        address);
}

static bool request_once(const Target *target, const Message *message, ReplyHandler *handler,
                         GError **error)
{
    g_autoptr(Connection) connection = connection_open(target, error);
    return connection && connection_request(connection, message, handler, NULL, error);
}

static void print_reply(G_GNUC_UNUSED void *context, const Message *reply)
{
    print_message(reply);
}

bool command_send(const Target *target, char **arguments, GError **error)
{
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
    for (char **argument = arguments + 1; *argument; argument++) {
        Atom atom = atom_of_argument(*argument);
        g_array_append_val(atoms, atom);
    }
    Message message = {arguments[0], (int)atoms->len, (Atom *)atoms->data};
    return check_address(message.address, error) &&
           request_once(target, &message, print_reply, error);
}

static void append_answer(void *text, const Message *reply)
{
    GString *out = text;
    Message answer = query_unwrap(reply);
    size_t start = out->len;
    score_append_message(out, &answer);
    make_printable(out->str + start);
    g_string_append_c(out, '\n');
}

// Nothing is printed until all has come, as the server cuts off a client that waits on a pager.
static bool get_many(const Target *target, const Message *query, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Connection) connection = connection_open(target, error);
    if (!connection || !connection_request(connection, query, append_answer, text, error))
        return false;
    fputs(text->str, stdout);
    return true;
}

bool command_get(const Target *target, char **arguments, GError **error)
{
    const char *address = arguments[0];
    if (!check_address(address, error) || !request_check_query(address, error))
        return false;
    g_autofree Message *query = query_new(target, address);
    if (pattern_has_wildcard(address))
        return get_many(target, query, error);
    g_autoptr(Connection) connection = connection_open(target, error);
    g_autoptr(GPtrArray) replies = connection ? connection_ask(connection, query, error) : NULL;
    if (!replies)
        return false;
    for (guint i = 0; i < replies->len; i++) {
        Message reply = query_unwrap(replies->pdata[i]);
        (replies->len == 1 ? print_values : print_message)(&reply);
    }
    return true;
}

bool command_sync(const Target *target, G_GNUC_UNUSED char **arguments, GError **error)
{
    g_autoptr(Connection) connection = connection_open(target, error);
    return connection && connection_sync(connection, NULL, NULL, error);
}

static void print_dump_line(G_GNUC_UNUSED void *context, const Message *reply)
{
    if (reply->count == 1 && reply->atoms[0].type == ATOM_TEXT)
        print_line(stdout, "%s", reply->atoms[0].text);
}

bool command_dump(const Target *target, G_GNUC_UNUSED char **arguments, GError **error)
{
    return request_once(target, &(Message){.address = "/server/dump"}, print_dump_line, error);
}
