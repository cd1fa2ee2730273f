#include "clients/ctl/web/saving.h"

#include "clients/ctl/save/save.h"
#include "clients/ctl/web/json.h"

// Two pages that save at once take turns.
G_LOCK_DEFINE_STATIC(saving);

Outcome serve_save(const Call *call)
{
    if (!call->site->scene)
        return answer_text(call, MHD_HTTP_CONFLICT, "`earfieldctl web` was given no scene");
    json_auto_t *body = json_loadb(call->body->str, call->body->len, 0, NULL);
    if (!json_is_array(body))
        return answer_text(call, MHD_HTTP_BAD_REQUEST, "the body is not a JSON array of patterns");
    g_autofree char **spawned = g_new0(char *, json_array_size(body) + 1);
    for (size_t i = 0; i < json_array_size(body); i++)
        spawned[i] = (char *)json_string_value(json_array_get(body, i));
    g_autoptr(GError) error = NULL;
    Connection *connection = call_connect(call, &error);
    if (!connection)
        return answer_unreachable(call, error);
    G_LOCK(saving);
    g_autoptr(GPtrArray) report = save_scene(
        connection, &(SaveRequest){call->site->scene, (char *[]){NULL}, spawned}, &error);
    G_UNLOCK(saving);
    if (!report) {
        g_clear_pointer(call->link, connection_close); // an answer may yet come on it
        return answer_text(call, MHD_HTTP_CONFLICT, error->message);
    }
    json_t *lines = json_array();
    for (guint i = 0; i < report->len; i++)
        json_array_append_new(lines, text_to_json(report->pdata[i]));
    return answer_json(call, lines);
}
