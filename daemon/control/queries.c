#include <stdlib.h>

#include "daemon/control/state.h"
#include "protocol/osc/pattern.h"

enum { LOUDEST_MAX = 256 };

static void reply_one(Control *control, const Ticket *ticket, Atom atom)
{
    ticket_reply(control, ticket, &atom, 1);
}

static int compare_levels(const void *a, const void *b)
{
    float first = ((const Sighting *)a)->level, second = ((const Sighting *)b)->level;
    return (first < second) - (first > second);
}

static Vec3 place_in_world(const Control *control, const Thing *emitter)
{
    Vec3 place = thing_point(control, emitter, KEY_POSITION);
    if (!thing_number(control, emitter, KEY_RELATIVE, 0))
        return place;
    const World *world = &control->scene->world;
    const Thing *listener = things_find(control, KIND_LISTENER, NULL);
    Basis facing = world_face(world, thing_point(control, listener, KEY_FORWARD),
                              thing_point(control, listener, KEY_UP), &world->axes);
    return vec3_add(thing_point(control, listener, KEY_POSITION),
                    basis_to_world(&facing, basis_to_local(&world->axes, place)));
}

static void reply_loudest(Control *control, const Ticket *ticket)
{
    Sighting *sightings = ticket->inquiry.survey.sightings;
    int count = ticket->inquiry.survey.count;
    qsort(sightings, count, sizeof(Sighting), compare_levels);
    for (int i = 0; i < MIN(count, LOUDEST_MAX) && sightings[i].level > 0; i++) {
        const Thing *thing = &players_at(control, sightings[i].slot)->thing;
        Vec3 place = place_in_world(control, thing);
        const Atom atoms[] = {
            INTEGER_ATOM(i + 1),
            FLOAT_ATOM(sightings[i].level),
            TEXT_ATOM(thing->name ? thing->name : ""),
            TEXT_ATOM(thing->sound->name),
            FLOAT_ATOM(place.x),
            FLOAT_ATOM(place.y),
            FLOAT_ATOM(place.z),
        };
        ticket_reply(control, ticket, atoms, thing_own(thing, KEY_POSITION) ? 7 : 4);
    }
}

static void reply_reading(Control *control, Ticket *ticket)
{
    const Inquiry *answer = &ticket->inquiry;
    switch (ticket->key) {
    case KEY_LEVEL:
        return reply_one(control, ticket, FLOAT_ATOM(answer->emitter.level));
    case KEY_STATE:
        return reply_one(control, ticket,
                         TEXT_ATOM(KEYS[KEY_STATE].choices[answer->emitter.state]));
    case KEY_TIME:
        return reply_one(control, ticket, FLOAT_ATOM(answer->emitter.seconds));
    case KEY_EXPLAIN:
        return explain(control, ticket);
    case KEY_STATUS_LOUDEST:
        return reply_loudest(control, ticket);
    case KEY_STATUS_VOICES:
        return reply_one(control, ticket, INTEGER_ATOM(answer->counts.voices));
    case KEY_STATUS_EMITTERS:
        return reply_one(control, ticket, INTEGER_ATOM(answer->counts.emitters));
    case KEY_STATUS_VIRTUAL:
        return reply_one(control, ticket,
                         INTEGER_ATOM(answer->counts.emitters - answer->counts.voices));
    case KEY_STATUS_STARVED:
        return reply_one(control, ticket, INTEGER_ATOM(answer->counts.starved & INT32_MAX));
    default:
        return reply_one(control, ticket, FLOAT_ATOM(answer->value));
    }
}

static Question question_for(KeyId key)
{
    switch (key) {
    case KEY_LEVEL:
    case KEY_STATE:
    case KEY_TIME:
    case KEY_EXPLAIN:
        return ASK_EMITTER;
    case KEY_SHARE:
        return ASK_LAYER;
    case KEY_METER:
        return ASK_BUS;
    case KEY_STATUS_VOICES:
    case KEY_STATUS_EMITTERS:
    case KEY_STATUS_VIRTUAL:
    case KEY_STATUS_STARVED:
        return ASK_COUNTS;
    case KEY_STATUS_LOUDEST:
        return ASK_SURVEY;
    default:
        return ASK_NOTHING;
    }
}

static Message *reply_address(const Request *request, const Thing *thing, KeyId key)
{
    if (!request->is_pattern && !request->key_pattern)
        return message_copy(request->message);
    g_autoptr(GString) address = g_string_new(NULL);
    schema_append_address(address, thing->kind, thing->name, key);
    return message_copy(&(Message){.address = address->str});
}

static void answer_key(Control *control, Thing *thing, const Request *request, KeyId key,
                       GHashTable *last_replies)
{
    Ticket *ticket = ticket_new(control, question_for(key), reply_reading);
    ticket->key = key;
    ticket->reply = reply_address(request, thing, key);
    ticket->last_replies = last_replies ? g_hash_table_ref(last_replies) : NULL;
    if (ticket->inquiry.question != ASK_NOTHING)
        return ticket_send(control, ticket, thing);
    if (key == KEY_RESULTS) {
        tracing_reply_results(control, ticket);
    } else {
        g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
        value_append(control, thing, key, atoms);
        if (atoms->len || !request->key_pattern)
            ticket_reply(control, ticket, (Atom *)atoms->data, (int)atoms->len);
    }
    ticket_free(ticket);
}

static void answer_thing(Control *control, Thing *thing, const Request *request, void *last_replies)
{
    if (!request->key_pattern)
        answer_key(control, thing, request, request->key, last_replies);
    for (KeyId key = 0; request->key_pattern && key < KEY_COUNT; key++) {
        if (key_is_readable(key) && key_is_offered(key, thing->kind) &&
            KEYS[key].type != TYPE_ANYTHING &&
            pattern_matches(request->key_pattern, KEYS[key].name))
            answer_key(control, thing, request, key, last_replies);
    }
    // A lone query changes nothing, so it may go in parts, and spare the audio thread a spike.
    if (control->steps->len <= 1)
        batch_commit_past(control, BATCH_MODEST);
}

void query_answer(Control *control, const Request *request, GHashTable *last_replies)
{
    request_visit(control, request, answer_thing, last_replies);
}

static void echo_token(Control *control, Ticket *ticket)
{
    ticket_reply(control, ticket, ticket->reply->atoms, ticket->reply->count);
}

static void send_sync(Control *control, void *ticket)
{
    ticket_send(control, ticket, NULL);
}

void query_sync(Control *control, const Request *request)
{
    Ticket *ticket = ticket_new(control, ASK_NOTHING, echo_token);
    ticket->reply = message_copy(request->message);
    loads_then(control, send_sync, ticket, (GDestroyNotify)ticket_free);
}
