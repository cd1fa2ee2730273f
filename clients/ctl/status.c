// status: the server's counters, for people or for programs.

#include <jansson.h>
#include <string.h>

#include "clients/ctl/commands.h"
#include "clients/ctl/print.h"
#include "protocol/schema/schema.h"

static const char *counter_name(const Message *reply)
{
    return strrchr(reply->address, '/') + 1;
}

static void print_counter(G_GNUC_UNUSED void *context, const Message *reply)
{
    if (reply->count != 1)
        return;
    KeyId key;
    bool is_known = schema_find_key(KIND_STATUS, counter_name(reply), false, &key, NULL);
    const char *unit = is_known ? KEYS[key].unit : NULL;
    char buffer[ATOM_TEXT_SIZE];
    print_line(stdout, "%-10s %s%s%s", counter_name(reply), atom_to_text(reply->atoms, buffer),
               unit ? " " : "", unit ? unit : "");
}

static void add_counter(void *object, const Message *reply)
{
    if (reply->count != 1)
        return;
    const Atom *atom = reply->atoms;
    json_object_set_new(object, counter_name(reply),
                        atom->type == ATOM_TEXT      ? json_string(atom->text)
                        : atom->type == ATOM_INTEGER ? json_integer(atom->integer)
                                                     : json_real(atom->real));
}

bool command_status(const Target *target, char **arguments, GError **error)
{
    bool is_json = arguments[0];
    if (is_json && strcmp(arguments[0], "--json") != 0)
        return refuse_usage(error, "status takes --json or nothing, not \"%s\"", arguments[0]);
    g_autoptr(Connection) connection = connection_open(target, error);
    json_auto_t *object = json_object();
    if (!connection || !connection_request(connection, &(Message){.address = "/status/*"},
                                           is_json ? add_counter : print_counter, object, error))
        return false;
    if (is_json) {
        json_dumpf(object, stdout, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(7));
        putchar('\n');
    }
    return true;
}
