#include "daemon/engine/rooms/room_hearing.h"

#include "daemon/engine/state.h"

static const RoomResponse *response_at(const Engine *engine, const Emitter *emitter,
                                       const Listener *listener)
{
    const LentResponse *lent = emitter->responses;
    while (lent && lent->listener != listener - engine->listeners)
        lent = lent->next;
    return lent ? &lent->response : NULL;
}

void hear_room(const Engine *engine, const Listener *listener, const Emitter *emitter, Vec3 place,
               float distance, float gain, RoomSounding *room)
{
    const Rolloff *rolloff = &emitter->traits->rolloff;
    const RoomResponse *response = response_at(engine, emitter, listener);
    const Glide *db = &engine->acoustics.db;
    float metre = engine->view.scale.metre;
    if (!response)
        return;
    room->near = MIN(rolloff->min_distance / metre, 1);
    room->gain = MIN(gain * room->near * rolloff_fade(rolloff, distance), 1e6F);
    room->muffling = response->muffling;
    room->place = place;
    room->listener = listener;
    room->response = response;
    // The loudest that a fade makes it, so that a voice at rest need not follow the fade.
    float loudest = engine->view.time < db->end ? MAX(db->from, db->to) : db->to;
    room->level = room->gain * sqrtf(response->gain * response->gain + response->mirrored) *
                  db_to_gain(loudest);
}

void responses_take(Engine *engine, Emitter *emitter, LentResponse *response)
{
    LentResponse **link = &emitter->responses;
    while (*link && (*link)->listener != response->listener)
        link = &(*link)->next;
    LentResponse *old = *link;
    response->next = old ? g_steal_pointer(&old->next) : NULL;
    *link = response;
    emitter->changed_at = engine->moment;
    engine_return_loan(engine, LOAN_RESPONSE, old);
}

void responses_return(Engine *engine, Emitter *emitter)
{
    engine_return_loan(engine, LOAN_RESPONSE, g_steal_pointer(&emitter->responses));
}

void acoustics_set_traits(Engine *engine, const AcousticsTraits *traits)
{
    engine->acoustics = *traits;
    FOR_EACH_OUTPUT (output, engine)
        output->changed_at = engine->moment;
    engine_return_loan(engine, LOAN_ACOUSTICS, traits);
}
