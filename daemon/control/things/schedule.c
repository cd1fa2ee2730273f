#include "daemon/control/things/schedule.h"

// For one owner. The clients together have twice the room, and so have the cues.
enum { MESSAGES_MAX = 65536, MEGABYTES_MAX = 64 };
// Past the first in one second, an owner that has fired the second may schedule no more.
enum { FIRED_PER_SECOND_MAX = 200000, FIRED_BY_RUNAWAY = 1000 };

// Seconds. A smaller slip of the wall clock is left, so that timetags keep their distances.
static const double SLIP_MAX = 0.05;

typedef struct {
    int messages;
    size_t bytes;
} Usage;

// What one client or one cue has waiting.
typedef struct {
    Peer owner; // first, so that a Peer finds it
    Usage usage;
    int fired;
} Account;

struct Schedule {
    Tree *tree;
    Dispatch *dispatch;
    GQueue bundles, on_beats; // the latter are also among the former
    GHashTable *accounts;
    Usage of_clients, of_cues;
    Frame second; // in which `fired` is counted
    int fired;
    double wall_offset, aligned_offset; // the latter as of the last move of the timetags
};

// A bundle is a member of the cue that scheduled it, and of the cue that it would fire.
enum { SCHEDULED_BY, FIRES, CUES };

typedef struct {
    Schedule *schedule;
    Timer timer;
    Due due;
    Cause cause;
    Account *account;
    GList link, beat_link, cue_links[CUES];
    Thing *cues[CUES];
    size_t bytes;
    double wall_offset; // when its frame was worked out
    int count;
    Message *messages[];
} Bundle;

Schedule *schedule_new(Tree *tree, Dispatch *dispatch)
{
    return g_memdup2(&(Schedule){tree, dispatch,
                                 .accounts = g_hash_table_new_full(peer_hash_func, peer_equal_func,
                                                                   g_free, NULL)},
                     sizeof(Schedule));
}

void schedule_free(Schedule *schedule)
{
    schedule_drop_all(schedule, &(Cause){0});
    g_hash_table_unref(schedule->accounts);
    g_free(schedule);
}

int schedule_count(const Schedule *schedule)
{
    return schedule->of_clients.messages + schedule->of_cues.messages;
}

static bool is_new_second(const Schedule *schedule)
{
    return schedule->tree->timeline.now >= schedule->second + schedule->tree->timeline.rate;
}

// A cue stands for itself, whoever fired it. A score is one client.
static Peer owner_of(const Cause *cause)
{
    return cause->cue                       ? (Peer){PEER_SERVER, cause->cue->slot + 1}
           : cause->peer.type == PEER_SCORE ? (Peer){PEER_SCORE}
                                            : cause->peer;
}

// An owner may hold as much as it leaves for the others. A restored state is that of many clients.
bool schedule_check_room(const Schedule *schedule, const Cause *cause, int messages, GError **error)
{
    Peer owner = owner_of(cause);
    const Account *known = g_hash_table_lookup(schedule->accounts, &owner);
    Account account = known ? *known : (Account){0};
    Usage all = owner.type == PEER_SERVER ? schedule->of_cues : schedule->of_clients;
    int shares = owner.type == PEER_SCORE && schedule->tree->tasks.is_sliced ? 8 : 1;
    if ((account.usage.messages + messages) / shares + all.messages + messages > 2 * MESSAGES_MAX ||
        (account.usage.bytes / shares + all.bytes) >> 21 >= MEGABYTES_MAX)
        return refuse(error,
                      "the schedule is full for this %s, which has %d messages waiting; "
                      "/server/panic clears it",
                      cause->cue ? "cue" : "client", account.usage.messages);
    return schedule->fired < FIRED_PER_SECOND_MAX || account.fired < FIRED_BY_RUNAWAY ||
           is_new_second(schedule) ||
           refuse(error, "more than %d scheduled messages have fired in a second",
                  FIRED_PER_SECOND_MAX);
}

// `sign` is 1 as the bundle comes, and -1 as it goes.
static void book(Schedule *schedule, const Bundle *bundle, int sign)
{
    Account *account = bundle->account;
    Usage *usages[] = {&account->usage, account->owner.type == PEER_SERVER ? &schedule->of_cues
                                                                           : &schedule->of_clients};
    for (size_t i = 0; i < G_N_ELEMENTS(usages); i++) {
        usages[i]->messages += sign * bundle->count;
        usages[i]->bytes += sign * (ssize_t)bundle->bytes;
    }
    if (!account->usage.messages && !account->fired)
        g_hash_table_remove(schedule->accounts, account);
}

static Account *open_account(Schedule *schedule, Peer owner)
{
    if (!g_hash_table_contains(schedule->accounts, &owner))
        g_hash_table_add(schedule->accounts, g_memdup2(&(Account){owner}, sizeof(Account)));
    return g_hash_table_lookup(schedule->accounts, &owner);
}

static gboolean begin_second(gpointer key G_GNUC_UNUSED, gpointer value,
                             gpointer data G_GNUC_UNUSED)
{
    Account *account = value;
    account->fired = 0;
    return !account->usage.messages;
}

static Bundle *unlist(Bundle *bundle)
{
    Schedule *schedule = bundle->schedule;
    timer_cancel(&bundle->timer);
    g_queue_unlink(&schedule->bundles, &bundle->link);
    if (bundle->due.is_beat)
        g_queue_unlink(&schedule->on_beats, &bundle->beat_link);
    for (int i = 0; i < CUES; i++)
        if (bundle->cues[i])
            g_queue_unlink(&bundle->cues[i]->members, &bundle->cue_links[i]);
    book(schedule, bundle, -1);
    return bundle;
}

static void free_bundle(Bundle *bundle)
{
    for (int i = 0; i < bundle->count; i++)
        g_free(bundle->messages[i]);
    g_free(bundle);
}

static void fire(void *owner)
{
    Bundle *bundle = owner;
    Schedule *schedule = bundle->schedule;
    if (is_new_second(schedule)) {
        schedule->second = schedule->tree->timeline.now;
        schedule->fired = 0;
        g_hash_table_foreach_remove(schedule->accounts, begin_second, NULL);
    }
    schedule->fired += bundle->count;
    bundle->account->fired += bundle->count;
    unlist(bundle);
    g_autofree Message *messages = g_new(Message, bundle->count);
    for (int i = 0; i < bundle->count; i++)
        messages[i] = *bundle->messages[i];
    schedule->dispatch(schedule->tree, messages, bundle->count, &bundle->cause);
    free_bundle(bundle);
}

static Thing *cue_fired_by(const Tree *tree, const Message *message)
{
    Request request;
    Thing *cue = NULL;
    if (request_parse(&request, message, FROM_MESSAGE, NULL))
        cue = request.key == KEY_AT     ? cue_fired_by(tree, request.setting->message)
              : request.key == KEY_FIRE ? things_find(tree, KIND_CUE, request.name)
                                        : NULL;
    request_clear(&request);
    return cue;
}

void schedule_add(Schedule *schedule, const Message *messages, int count, Due due,
                  const Cause *cause)
{
    Bundle *bundle = g_malloc(sizeof(Bundle) + count * sizeof(Message *));
    *bundle = (Bundle){schedule,
                       {fire, bundle},
                       due,
                       *cause,
                       open_account(schedule, owner_of(cause)),
                       {bundle},
                       {bundle},
                       {{bundle}, {bundle}},
                       {cause->cue, count == 1 ? cue_fired_by(schedule->tree, messages) : NULL},
                       .wall_offset = schedule->wall_offset,
                       .count = count};
    for (int i = 0; i < count; i++) {
        bundle->messages[i] = message_copy(&messages[i]);
        bundle->bytes += message_size(&messages[i]);
    }
    g_queue_push_tail_link(&schedule->bundles, &bundle->link);
    if (due.is_beat)
        g_queue_push_tail_link(&schedule->on_beats, &bundle->beat_link);
    for (int i = 0; i < CUES; i++)
        if (bundle->cues[i])
            g_queue_push_tail_link(&bundle->cues[i]->members, &bundle->cue_links[i]);
    book(schedule, bundle, 1);
    timer_set(&schedule->tree->timeline, &bundle->timer, due.frame);
}

void schedule_drop_cue(Thing *cue)
{
    while (cue->members.head)
        free_bundle(unlist(cue->members.head->data));
}

void schedule_drop_all(Schedule *schedule, const Cause *cause)
{
    for (GList *link = schedule->bundles.head, *next; link; link = next) {
        next = link->next;
        Bundle *bundle = link->data;
        // A sequencer sends ahead, so what follows its own timetagged reset is here already.
        if (!cause->is_timetagged || bundle->cause.hops ||
            !peer_equal(&bundle->cause.peer, &cause->peer))
            free_bundle(unlist(bundle));
    }
}

void schedule_follow_beats(Schedule *schedule, bool has_moved)
{
    Timeline *timeline = &schedule->tree->timeline;
    for (GList *link = schedule->on_beats.head; link; link = link->next) {
        Bundle *bundle = link->data;
        Due *due = &bundle->due;
        due->beat = has_moved ? (int64_t)ceil(timeline->beats.anchor_beat) : due->beat;
        due->beat = due->is_bar ? beats_bar_from(&timeline->beats, due->beat) : due->beat;
        timer_set(timeline, &bundle->timer, beats_frame_of(&timeline->beats, due->beat));
    }
}

void schedule_follow_wall_clock(Schedule *schedule, double offset)
{
    Timeline *timeline = &schedule->tree->timeline;
    schedule->wall_offset = offset;
    if (fabs(offset - schedule->aligned_offset) < SLIP_MAX)
        return;
    schedule->aligned_offset = offset;
    for (GList *link = schedule->bundles.head; link; link = link->next) {
        Bundle *bundle = link->data;
        const Cause *cause = &bundle->cause;
        if (!cause->is_timetagged || cause->hops || cause->peer.type == PEER_SCORE)
            continue;
        Frame slip = timeline_frames(timeline, offset - bundle->wall_offset);
        timer_set(timeline, &bundle->timer, bundle->timer.frame + slip);
        bundle->wall_offset = offset;
    }
}

Frame schedule_horizon(const Schedule *schedule)
{
    Frame last = 0;
    for (const GList *link = schedule->bundles.head; link; link = link->next) {
        const Bundle *bundle = link->data;
        if (!bundle->cause.is_recurring && bundle->timer.frame != FRAME_NEVER)
            last = MAX(last, bundle->timer.frame);
    }
    return last;
}

void schedule_visit(const Schedule *schedule, ScheduleVisit *visit, void *data)
{
    for (const GList *link = schedule->bundles.head; link; link = link->next) {
        Bundle *bundle = link->data;
        bundle->due.frame = bundle->timer.frame;
        for (int i = 0; i < bundle->count; i++)
            visit(bundle->messages[i], bundle->due, &bundle->cause, data);
    }
}
