// The things and the schedule are gathered at one moment. The engine is then asked about a few
// players at a time, so that 100,000 of them hold up neither thread.

#include "daemon/control/dump/dump.h"

#include "daemon/control/desk/loops.h"
#include "daemon/control/players/programme.h"
#include "daemon/control/players/resume.h"
#include "daemon/control/things/batch.h"
#include "daemon/control/things/underway.h"
#include "protocol/text/score.h"

enum { SLOTS_PER_QUESTION = 1024, DUMPS_MAX = 16 };

typedef struct {
    Task task;
    DumpLines lines;
    DumpFilter *filter;
    DumpSink *sink;
    void *context;
    GString *text;
    uint32_t runs; // the count of starts at that moment
    uint32_t next_slot;
    bool is_asking;
    Bookmark marks[SLOTS_PER_QUESTION];
} Dump;

static void gather_players(Answer *answer)
{
    Dump *dump = answer->owner;
    uint32_t runs = dump->lines.tree->players->runs;
    for (uint32_t i = 0; i < answer->inquiry.bookmarks.count; i++) {
        const Player *player = things_player_at(dump->lines.tree, dump->next_slot++);
        // A nameless one that has started since would start again by its timer, which is dumped.
        if (player && (player->thing.name || runs - player->run >= runs - dump->runs))
            resume_dump(&dump->lines, player, &dump->marks[i]);
        g_clear_pointer(&dump->marks[i].performance, g_free);
    }
    dump->is_asking = false;
}

static void ask_about_players(Dump *dump)
{
    Tree *tree = dump->lines.tree;
    uint32_t left = tree->registries[KIND_EMITTER].by_slot->len - dump->next_slot;
    if (dump->is_asking || left == 0 || dump->lines.ready.length > 4 * SLOTS_PER_QUESTION)
        return;
    Answer answer = {.thing = things_find(tree, KIND_SERVER, NULL), .owner = dump};
    answer.inquiry.bookmarks.each = dump->marks;
    answer.inquiry.bookmarks.first = dump->next_slot;
    answer.inquiry.bookmarks.count = MIN(left, SLOTS_PER_QUESTION);
    answer.inquiry.bookmarks.frame = dump->lines.frame;
    for (uint32_t i = 0; i < answer.inquiry.bookmarks.count; i++)
        dump->marks[i].performance =
            programme_make_bookmark(things_player_at(tree, dump->next_slot + i));
    dump->is_asking = batch_ask(&answer, ASK_BOOKMARKS, 0, gather_players);
}

static void spell_out(Dump *dump, GQueue *lines, DumpFilter *filter)
{
    while (lines->head && tasks_have_time(&dump->lines.tree->tasks)) {
        g_autofree Message *line = g_queue_pop_head(lines);
        if (!filter || filter(dump->lines.tree, line))
            score_append_line(dump->text, 0, line);
    }
}

static bool take_step(Task *task)
{
    Dump *dump = (Dump *)task;
    DumpLines *lines = &dump->lines;
    ask_about_players(dump);
    bool has_all_players = !dump->is_asking && !lines->ready.head;
    spell_out(dump, has_all_players ? &lines->ending : &lines->ready,
              has_all_players ? dump->filter : NULL);
    bool is_done = has_all_players && !lines->ending.head;
    if (is_done)
        g_string_append(dump->text, SCORE_TRAILER);
    if (dump->text->len)
        dump->sink(dump->context, dump->text->str, is_done);
    g_string_truncate(dump->text, 0);
    lines->tree->tasks.is_behind |= !is_done && !dump->is_asking;
    return is_done;
}

static void clear(Task *task)
{
    Dump *dump = (Dump *)task;
    for (int i = 0; i < SLOTS_PER_QUESTION; i++)
        g_free(dump->marks[i].performance);
    g_queue_clear_full(&dump->lines.ready, g_free);
    g_queue_clear_full(&dump->lines.ending, g_free);
    g_array_unref(dump->lines.atoms);
    g_string_chunk_free(dump->lines.lists);
    g_string_free(dump->text, TRUE);
}

static void send_lines(void *context, const char *lines, bool is_last G_GNUC_UNUSED)
{
    Dump *dump = context;
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1) {
        g_autofree char *line = g_strndup(lines, end - lines);
        replies_send(&dump->lines.tree->replies, &dump->task.cause.peer, 1,
                     &MESSAGE("/server/dump", TEXT_ATOM(line)), dump->lines.frame);
    }
}

bool dump_check(const Tree *tree, int count, GError **error)
{
    return tasks_count(&tree->tasks, take_step, NULL) + count <= DUMPS_MAX ||
           refuse(error, "at most %d dumps can be under way at once", DUMPS_MAX);
}

void dump_begin(Tree *tree, DumpFilter *filter, DumpSink *sink, void *context)
{
    Dump *dump = g_new(Dump, 1);
    *dump = (Dump){{take_step, clear},
                   {tree, tree->timeline.now, .atoms = g_array_new(FALSE, FALSE, sizeof(Atom)),
                    .lists = g_string_chunk_new(256)},
                   filter,
                   sink ? sink : send_lines,
                   sink ? context : dump,
                   g_string_new(NULL),
                   tree->players->runs};
    g_string_printf(dump->text, SCORE_HEADER "%d\n", SCORE_VERSION);
    loops_dump(&dump->lines);
    // Players come after these, as one must find its tags paused and its scatter stopped.
    FOR_ALL_THINGS (thing, tree) {
        if (kind_is_player(thing->kind))
            break;
        if (!thing_is_present(thing))
            continue;
        if (thing->row->dump_making)
            thing->row->dump_making(thing, &dump->lines);
        dump_settings(&dump->lines, thing);
        underway_dump(&dump->lines, thing);
        if (thing->row->dump)
            thing->row->dump(thing, &dump->lines);
    }
    tasks_begin(&tree->tasks, &dump->task, &tree->timeline.cause);
}
