// health: whether the scene is heard as written.

#include "clients/ctl/health.h"

#include "clients/ctl/commands.h"
#include "clients/ctl/print.h"
#include "clients/ctl/snapshot.h"
#include "protocol/schema/schema.h"

GStrv health_ask(Connection *connection, GError **error)
{
    g_autoptr(GPtrArray) replies =
        connection_ask(connection, &(Message){.address = "/server/health"}, error);
    if (!replies)
        return NULL;
    const char *text = reply_text(replies->len ? replies->pdata[0] : NULL, 0);
    if (!*text)
        return refuse_null(error, "the server did not say how it is");
    return g_strsplit(g_str_equal(text, HEALTH_OK) ? "" : text, HEALTH_SEPARATOR, -1);
}

bool command_health(const Target *target, G_GNUC_UNUSED char **arguments, GError **error)
{
    g_autoptr(Connection) connection = connection_open(target, error);
    g_auto(GStrv) faults = connection ? health_ask(connection, error) : NULL;
    if (!faults)
        return false;
    for (char **fault = faults; *fault; fault++)
        print_line(stdout, "%s", *fault);
    if (!*faults)
        print_line(stdout, HEALTH_OK);
    return !*faults;
}
