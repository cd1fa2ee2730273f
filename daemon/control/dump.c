// A dump's course. The engine is asked about a few emitters at a time, so that 100,000 of them hold
// up neither thread.

#include "daemon/control/state.h"
#include "protocol/text/score.h"

enum { SLOTS_PER_QUESTION = 1024, DUMPS_MAX = 16 };

typedef struct {
    Scribe scribe;
    DumpSink *sink;
    void *context;
    char *ending; // as things stood at the start
    Peer peer;    // that asked, if one did; its syncs wait for `hold`
    Load *hold;
    uint32_t next_slot;
    bool is_asking;
    Bookmark marks[SLOTS_PER_QUESTION];
} Dump;

static void hand_out(Dump *dump, bool is_last)
{
    dump->sink(dump->context, dump->scribe.text->str, is_last);
    g_string_truncate(dump->scribe.text, 0);
}

static void write_players(Control *control, Ticket *ticket)
{
    (void)control;
    Dump *dump = ticket->owner;
    for (uint32_t i = 0; i < ticket->inquiry.bookmarks.count; i++)
        scribe_player(&dump->scribe, dump->next_slot++, &dump->marks[i]);
    dump->is_asking = false;
    hand_out(dump, false);
}

static uint32_t slots_left(const Control *control, const Dump *dump)
{
    return control->things[KIND_EMITTER].by_slot->len - dump->next_slot;
}

static void ask(Control *control, Dump *dump)
{
    Ticket *ticket = ticket_new(control, ASK_BOOKMARKS, write_players);
    ticket->owner = dump;
    ticket->inquiry.bookmarks.each = dump->marks;
    ticket->inquiry.bookmarks.first = dump->next_slot;
    ticket->inquiry.bookmarks.count = MIN(slots_left(control, dump), SLOTS_PER_QUESTION);
    ticket->inquiry.bookmarks.frame = dump->scribe.frame;
    ticket_send(control, ticket, NULL);
    dump->is_asking = true;
}

static Dump *begin(Control *control)
{
    Dump *dump = g_new0(Dump, 1);
    Scribe *scribe = &dump->scribe;
    *scribe = (Scribe){control,
                       control->draft.frame,
                       control->players.runs,
                       g_string_new(NULL),
                       g_string_new(NULL),
                       g_array_new(FALSE, FALSE, sizeof(Atom)),
                       g_string_chunk_new(4096)};
    scribe_ending(scribe);
    dump->ending = g_strconcat(scribe->text->str, SCORE_TRAILER, NULL);
    g_string_printf(scribe->text, SCORE_HEADER "%d\n", SCORE_VERSION);
    scribe_things(scribe);
    ask(control, dump);
    g_queue_push_tail(&control->dumps, dump);
    return dump;
}

void control_dump(Control *control, DumpSink *sink, void *context)
{
    batch_begin(control, control->now, NULL);
    Dump *dump = begin(control);
    dump->sink = sink;
    dump->context = context;
    batch_commit(control);
}

static void send_lines(void *context, const char *lines, bool is_last)
{
    Dump *dump = context;
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1) {
        g_autofree char *line = g_strndup(lines, end - lines);
        control_send(dump->scribe.control, &dump->peer, 1,
                     &MESSAGE("/server/dump", TEXT_ATOM(line)), dump->scribe.frame);
    }
    if (is_last)
        loads_release(dump->hold);
}

bool dump_check(const Control *control, int count, GError **error)
{
    return control->dumps.length + count <= DUMPS_MAX ||
           refuse(error, "at most %d dumps can be under way at once", DUMPS_MAX);
}

void dump_to_peer(Control *control)
{
    Dump *dump = begin(control);
    dump->sink = send_lines;
    dump->context = dump;
    dump->peer = control->draft.cause.peer;
    dump->hold = loads_hold(control);
}

static void free_dump(gpointer data)
{
    Dump *dump = data;
    g_string_free(dump->scribe.text, TRUE);
    g_string_free(dump->scribe.address, TRUE);
    g_array_unref(dump->scribe.atoms);
    g_string_chunk_free(dump->scribe.lists);
    g_free(dump->ending);
    g_free(dump);
}

// They take turns, so that several cost a period no more than one does.
void dump_service(Control *control)
{
    for (Dump *dump; (dump = g_queue_peek_head(&control->dumps)) && !dump->is_asking;) {
        if (slots_left(control, dump)) {
            batch_begin(control, control->now, NULL);
            ask(control, dump);
            batch_commit(control);
            return;
        }
        g_string_append(dump->scribe.text, dump->ending);
        hand_out(dump, true);
        free_dump(g_queue_pop_head(&control->dumps));
    }
}

void dump_clear(Control *control)
{
    g_queue_clear_full(&control->dumps, free_dump);
}
