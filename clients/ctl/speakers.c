// speakers: noise on each speaker in turn, to check the wiring.

#include "clients/ctl/commands.h"
#include "clients/ctl/print.h"

static const double SECONDS_MAX = 3600;

static bool test_speaker(Connection *connection, const char *db_address, int channel,
                         double seconds, GError **error)
{
    g_autofree char *speaker = g_path_get_dirname(db_address);
    g_autofree char *name = g_path_get_basename(speaker);
    g_autofree char *address = g_strconcat(speaker, "/test", NULL);
    if (!connection_request(connection, &MESSAGE(address, DOUBLE_ATOM(seconds)), NULL, NULL, error))
        return false;
    print_line(stdout, "%3d  %s", channel, name);
    fflush(stdout);
    g_usleep((gulong)(seconds * G_USEC_PER_SEC));
    return true;
}

bool command_speakers(const Target *target, char **arguments, GError **error)
{
    double seconds = 1;
    if (arguments[0] &&
        !(text_to_number(arguments[0], &seconds) && seconds > 0 && seconds <= SECONDS_MAX))
        return refuse_usage(error, "\"%s\" is not seconds, above 0 and up to %g", arguments[0],
                            SECONDS_MAX);
    g_autoptr(Connection) connection = connection_open(target, error);
    g_autoptr(GPtrArray) speakers =
        connection ? connection_ask(connection, &(Message){.address = "/speaker/*/db"}, error)
                   : NULL;
    if (!speakers)
        return false;
    for (guint i = 0; i < speakers->len; i++) {
        const Message *reply = speakers->pdata[i];
        if (!test_speaker(connection, reply->address, (int)i + 1, seconds, error))
            return false;
    }
    return speakers->len || refuse(error, "the server's output layout has no speakers");
}
