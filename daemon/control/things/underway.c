#include "daemon/control/things/underway.h"

#include "daemon/control/things/properties.h"
#include "daemon/control/things/travel.h"
#include "daemon/model/rules.h"
#include "protocol/schema/members.h"

// The arguments.
enum { KEY, FROM, SECONDS, ELAPSED, SHAPE, PARTNER, ARGUMENTS };

// A parameter's value has no name of its own.
static const char VALUE_NAME[] = "value";

void underway_dump(DumpLines *lines, const Thing *thing)
{
    Frame frame = MIN(lines->frame, thing_now(thing));
    for (guint i = 0; thing->glides && i < thing->glides->len; i++) {
        KeyId key = g_array_index(thing->glides, KeyGlide, i).key;
        const Glide *glide = &g_array_index(thing->glides, KeyGlide, i).glide;
        if (glide->end <= MAX(frame, glide->start))
            continue;
        const Atom atoms[ARGUMENTS] = {
            [KEY] = TEXT_ATOM(key == KEY_VALUE ? VALUE_NAME : KEYS[key].name),
            [FROM] = FLOAT_ATOM(rule_from_engine(key, glide->from)),
            [SECONDS] = dump_frames(lines, glide->end - glide->start),
            [ELAPSED] = dump_frames(lines, MAX(frame - glide->start, 0)),
            [SHAPE] = TEXT_ATOM(FADE_SHAPES[glide->shape]),
            [PARTNER] = FLOAT_ATOM(MAX(glide->partner, 0)),
        };
        bool has_shape = KEYS[key].timing == TIMING_SECONDS_SHAPE;
        g_array_append_vals(lines->atoms, atoms,
                            glide->partner != 0 ? ARGUMENTS
                            : has_shape         ? PARTNER
                                                : SHAPE);
        dump_line(lines, thing, KEY_UNDERWAY);
    }
    travel_dump(lines, thing);
}

static bool read_amount(const Message *verb, int index, double *amount, GError **error)
{
    *amount = 0;
    return index >= verb->count ||
           (atom_to_number(&verb->atoms[index], amount) && isfinite(*amount) && *amount >= 0) ||
           refuse(error, "ELAPSED and PARTNER are numbers, from 0 up");
}

// Returns the key with FROM as its value, and the glide's length and shape.
static Setting *read_glide(const KindRow *row, const Message *verb, double *elapsed,
                           double *partner, GError **error)
{
    const Atom *atoms = verb->atoms;
    KeyId key = KEY_VALUE;
    bool is_valid =
        ((verb->count >= SHAPE && verb->count <= ARGUMENTS && atoms[KEY].type == ATOM_TEXT) ||
         refuse(error, "it takes %s", KEYS[KEY_UNDERWAY].arguments)) &&
        ((row->kind == KIND_PARAM && name_equal(atoms[KEY].text, VALUE_NAME)) ||
         member_or_key_find(row->kind, atoms[KEY].text, false, &key, error)) &&
        ((property_glide_row(row, key_family(key)) && !KEYS[key].is_stem) ||
         refuse(error, "\"%s\" does not glide", KEYS[key].name)) &&
        read_amount(verb, ELAPSED, elapsed, error) && read_amount(verb, PARTNER, partner, error);
    if (!is_valid)
        return NULL;
    bool has_shape = verb->count > SHAPE;
    const Atom setting[] = {atoms[FROM], atoms[SECONDS], atoms[has_shape ? SHAPE : SECONDS]};
    return setting_parse(key, setting, has_shape ? 3 : 2, FROM_MESSAGE, error);
}

bool underway_check(const KindRow *row, const Setting *verb, GError **error)
{
    if (travel_is_underway(verb->message))
        return travel_check_underway(verb->message, error);
    double elapsed, partner;
    g_autoptr(Setting) origin = read_glide(row, verb->message, &elapsed, &partner, error);
    return origin;
}

static Move move_of(const Timeline *timeline, const Setting *origin, double elapsed)
{
    return (Move){
        .frames = timeline_frames(timeline, origin->seconds),
        .shape = KEYS[origin->key].timing == TIMING_SECONDS_SHAPE ? origin->shape : FADE_LINEAR,
        .elapsed = timeline_frames(timeline, MIN(elapsed, origin->seconds)),
    };
}

bool underway_read(const Tree *tree, const Setting *verb, KeyId *key, Glide *glide)
{
    double elapsed, partner;
    g_autoptr(Setting) origin =
        read_glide(tree->registries[KIND_EMITTER].row, verb->message, &elapsed, &partner, NULL);
    if (!origin)
        return false;
    *key = origin->key;
    *glide = glide_holding(rule_to_engine(*key, origin->numbers[0]));
    glide_start(glide, tree->timeline.now, move_of(&tree->timeline, origin, elapsed));
    return true;
}

bool underway_apply(Thing *thing, const Setting *verb)
{
    if (travel_is_underway(verb->message))
        return travel_resume(thing, verb->message);
    double elapsed, partner;
    g_autoptr(Setting) origin = read_glide(thing->row, verb->message, &elapsed, &partner, NULL);
    if (!origin || thing->is_dormant)
        return false;
    Move move = move_of(&thing->tree->timeline, origin, elapsed);
    if (thing->kind == KIND_TAG && verb->message->count == ARGUMENTS)
        move.partner = partner > 0 ? (float)MIN(partner, KEYS[KEY_GAIN].max) : PARTNER_RISES;
    property_move_from(thing, origin->key, rule_to_engine(origin->key, origin->numbers[0]), move);
    return true;
}
