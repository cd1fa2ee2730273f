#include "clients/ctl/web/metrics.h"

#include "clients/ctl/health.h"
#include "clients/ctl/snapshot.h"

// Prometheus wants `_total` on what only ever rises, and base units. The rest keep their names.
static const struct {
    const char *suffix;
    double scale;
} CONVERSIONS[KEY_COUNT] = {
    [KEY_STATUS_XRUNS] = {"_total"},           [KEY_STATUS_DROPPED] = {"_total"},
    [KEY_STATUS_ERRORS] = {"_total"},          [KEY_STATUS_STARVED] = {"_total"},
    [KEY_STATUS_MEMORY] = {"_bytes", 1 << 20}, [KEY_STATUS_RATE] = {"_hertz"},
    [KEY_STATUS_PERIOD] = {"_frames"},
};

static void describe(GString *text, const char *name, const char *help)
{
    g_string_append_printf(text, "# HELP earfield_%s %s\n# TYPE earfield_%s %s\n", name, help, name,
                           g_str_has_suffix(name, "_total") ? "counter" : "gauge");
}

static void add_metric(GString *text, const char *name, const char *help, double value)
{
    describe(text, name, help);
    g_string_append_printf(text, "earfield_%s %.15g\n", name, value);
}

static void add_counters(GString *text, const Entry *status)
{
    for (KeyId key = 0; key < KEY_COUNT; key++) {
        const Message *reply = entry_reply(status, key);
        if (!reply || reply->count != 1)
            continue;
        g_autofree char *name = g_strconcat(KEYS[key].name, CONVERSIONS[key].suffix, NULL);
        add_metric(text, name, KEYS[key].help,
                   reply_number(reply, 0) * MAX(CONVERSIONS[key].scale, 1));
    }
}

static void add_faults(GString *text, GStrv faults)
{
    describe(text, "fault", "One for each thing that is wrong.");
    for (char **fault = faults; *fault; fault++) {
        if (g_strv_contains((const char *const *)fault + 1, *fault))
            continue;
        g_autoptr(GString) label = g_string_new(NULL);
        g_autofree char *valid = g_utf8_make_valid(*fault, -1);
        g_string_replace(g_string_assign(label, valid), "\\", "\\\\", 0);
        g_string_replace(label, "\"", "\\\"", 0);
        g_string_replace(label, "\n", "\\n", 0);
        g_string_append_printf(text, "earfield_fault{text=\"%s\"} 1\n", label->str);
    }
}

// NULL if the server cannot be reached.
static GStrv ask_server(const Call *call, Snapshot *snapshot, GError **error)
{
    Connection *connection = call_connect(call, error);
    if (connection && connection_request(connection, &(Message){.address = "/status/*"},
                                         snapshot_take, snapshot, error))
        return health_ask(connection, error);
    return NULL;
}

// A server that is down is a result too, and not a failed scrape.
Outcome serve_metrics(const Call *call)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Snapshot) snapshot = snapshot_new();
    bool was_linked = *call->link;
    g_auto(GStrv) faults = ask_server(call, snapshot, &error);
    if (!faults)
        g_clear_pointer(call->link, connection_close);
    if (!faults && was_linked) // the link may have been to a server that has since restarted
        return serve_metrics(call);

    g_autoptr(GString) text = g_string_new(NULL);
    add_metric(text, "up", "1 if the server answers.", faults != NULL);
    add_metric(text, "healthy", "1 if the scene is heard as written.", faults && !*faults);
    add_faults(text, faults ? faults : (char *[]){error->message, NULL});
    add_counters(text, snapshot_find(snapshot, KIND_STATUS, ""));
    return answer(call, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8",
                  MHD_create_response_from_buffer(text->len, text->str, MHD_RESPMEM_MUST_COPY));
}
