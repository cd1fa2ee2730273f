#include "daemon/control/peers/refusals.h"

enum { KEPT_MAX = 100 };

static void free_refusal(gpointer data)
{
    Refusal *refusal = data;
    g_free(refusal->address);
    g_free(refusal->text);
    g_free(refusal);
}

static Refusal *take_out(GQueue *kept, const char *address, const char *text)
{
    for (GList *link = kept->tail; link; link = link->prev) {
        Refusal *refusal = link->data;
        if (g_str_equal(refusal->address, address) && g_str_equal(refusal->text, text)) {
            g_queue_delete_link(kept, link);
            return refusal;
        }
    }
    return NULL;
}

void refusals_keep(GQueue *kept, const char *address, const char *text, int64_t number,
                   double seconds)
{
    Refusal *refusal = take_out(kept, address, text);
    if (!refusal)
        refusal = g_memdup2(&(Refusal){g_strdup(address), g_strdup(text)}, sizeof(Refusal));
    refusal->number = number;
    refusal->count++;
    refusal->seconds = seconds;
    g_queue_push_tail(kept, refusal);
    if (kept->length > KEPT_MAX)
        free_refusal(g_queue_pop_head(kept));
}

void refusals_clear(GQueue *kept)
{
    g_queue_clear_full(kept, free_refusal);
}
