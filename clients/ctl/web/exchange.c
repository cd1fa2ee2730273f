#include "clients/ctl/web/exchange.h"

#include "clients/ctl/web/json.h"

static bool queue_all(Connection *connection, const GString *body, GError **error)
{
    json_error_t fault;
    json_auto_t *messages = json_loadb(body->str, body->len, 0, &fault);
    if (!json_is_array(messages))
        return refuse(error, "the body is not a JSON array of messages%s%s", messages ? "" : ": ",
                      messages ? "" : fault.text);
    for (size_t i = 0; i < json_array_size(messages); i++) {
        g_autofree Message *message = message_from_json(json_array_get(messages, i), error);
        if (!message || !connection_queue(connection, TIMETAG_NOW, message, error))
            return false;
    }
    return true;
}

static void keep_reply(void *replies, const Message *reply)
{
    json_array_append_new(replies, message_to_json(reply));
}

Outcome serve_exchange(const Call *call)
{
    g_autoptr(GError) error = NULL;
    Connection *connection = call_connect(call, &error);
    if (!connection)
        return answer_unreachable(call, error);
    if (!queue_all(connection, call->body, &error)) {
        g_clear_pointer(call->link, connection_close); // so that none of them is sent
        return answer_text(call, MHD_HTTP_BAD_REQUEST, error->message);
    }
    json_auto_t *replies = json_array();
    if (!connection_confirm(connection, keep_reply, replies, &error))
        return answer_unreachable(call, error);
    return answer_json(call, json_incref(replies));
}
