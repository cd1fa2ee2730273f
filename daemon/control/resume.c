#include "daemon/control/state.h"

// The arguments of `resume`.
enum { TIME, AGE, VARIATION, GAIN, PITCH, OFFSET, SINCE, LEFT, RELEASING, FROM, SECONDS, CUT };

// A parameter's value has no name of its own.
static const char VALUE_NAME[] = "value";

void resume_describe(const Control *control, const Player *player, const Bookmark *mark,
                     GArray *atoms)
{
    const Progress *progress = &mark->progress;
    const Thing *thing = &player->thing;
    const Atom all[] = {
        [TIME] = dump_seconds(progress->seconds),
        [AGE] = dump_frames(control, progress->age),
        [VARIATION] = INTEGER_ATOM(player->variation),
        [GAIN] = FLOAT_ATOM(mark->gain),
        [PITCH] = FLOAT_ATOM(mark->pitch),
        [OFFSET] = dump_seconds(mark->offset),
        [SINCE] = dump_frames(control, progress->stop.since),
        [LEFT] = dump_frames(control, progress->stop.left),
        [RELEASING] = INTEGER_ATOM(progress->stop.is_release),
        [FROM] = FLOAT_ATOM(progress->stop.from),
        [SECONDS] = FLOAT_ATOM(progress->stop.seconds),
        [CUT] = FLOAT_ATOM(progress->stop.cut),
    };
    const GPtrArray *files = ((const Sound *)thing->sound)->samples;
    bool has_draws = !files || files->len > 1 || mark->gain != 1 || mark->pitch != 0 ||
                     (mark->offset != 0 && thing_number(control, thing, KEY_ON_RETURN, 0));
    guint count = progress->stop.left            ? G_N_ELEMENTS(all)
                  : mark->has_begun && has_draws ? SINCE
                                                 : VARIATION;
    g_array_append_vals(atoms, all, count);
}

// 0 if it was left out.
static double argument(const Setting *resumption, int index, double most)
{
    return resumption && index < resumption->count ? CLAMP(resumption->numbers[index], 0, most) : 0;
}

static double seconds_of(const Setting *resumption, int index)
{
    return argument(resumption, index, INFINITY);
}

int resume_variation(const Setting *resumption)
{
    return (int)argument(resumption, VARIATION, INT32_MAX);
}

void resume_draws(const Setting *resumption, Start *start)
{
    if (!resumption || resumption->count <= OFFSET)
        return;
    const Key *pitches = &KEYS[KEY_RANDOM_PITCH];
    start->gain = (float)argument(resumption, GAIN, KEYS[KEY_GAIN].max);
    start->pitch = (float)CLAMP(resumption->numbers[PITCH], pitches->min, pitches->max);
    start->offset = seconds_of(resumption, OFFSET);
    start->share = 0;
}

static Progress progress_of(const Control *control, const Setting *resumption)
{
    return (Progress){
        .seconds = seconds_of(resumption, TIME),
        .age = control_frames(control, seconds_of(resumption, AGE)),
        .stop = {control_frames(control, seconds_of(resumption, SINCE)),
                 control_frames(control, seconds_of(resumption, LEFT)),
                 (float)argument(resumption, FROM, 1), (float)seconds_of(resumption, SECONDS),
                 (float)seconds_of(resumption, CUT), argument(resumption, RELEASING, 1) > 0},
    };
}

// Only a limit on instances cares which is the oldest, and it also keeps this search short.
static void file_by_age(Control *control, Player *player)
{
    GQueue *instances = &((Sound *)player->thing.sound)->instances;
    GList *elder = instances->tail;
    guint most = (guint)thing_number(control, &player->thing, KEY_MAX_INSTANCES, 0);
    for (guint i = 0; i < most && elder && ((Player *)elder->data)->started_at > player->started_at;
         i++)
        elder = elder->prev;
    g_queue_insert_after_link(instances, elder, &player->link);
    player->queue = instances;
}

void resume_adopt(Control *control, Player *player, const Setting *resumption)
{
    Progress progress = progress_of(control, resumption);
    player->resumption = setting_ref(resumption);
    player->started_at -= progress.age;
    player->is_stopping = progress.stop.left > 0;
    player_enqueue(player, NULL);
    if (!player->is_stopping)
        file_by_age(control, player);
}

void resume_send(Control *control, Player *player)
{
    batch_add(control, &player->thing,
              (Command){COMMAND_RESUME, .slot = player->emitter,
                        .progress = progress_of(control, player->resumption)});
}

void resume_describe_glide(const Control *control, const Thing *thing, const Change *change,
                           Frame frame, GArray *atoms)
{
    const Glide *glide = &change->glide;
    const Atom all[] = {
        TEXT_ATOM(change->key == KEY_VALUE ? VALUE_NAME : KEYS[change->key].name),
        FLOAT_ATOM(property_from_engine(change->key, glide->from)),
        dump_frames(control, glide->end - glide->start),
        dump_frames(control, MAX(frame - glide->start, 0)),
        TEXT_ATOM(FADE_SHAPES[glide->shape]),
        FLOAT_ATOM(glide->partner),
    };
    bool is_crossfade = thing->kind == KIND_TAG && ((const Tag *)thing)->is_crossfading;
    bool has_shape = KEYS[change->key].timing == TIMING_SECONDS_SHAPE;
    g_array_append_vals(atoms, all, is_crossfade ? 6 : has_shape ? 5 : 4);
}

typedef struct {
    Setting *origin; // the key with FROM as its value, and the glide's length and shape
    double elapsed, partner;
} Underway;

static bool read_amount(const Atom *atom, double *amount, GError **error)
{
    return (atom_to_number(atom, amount) && isfinite(*amount) && *amount >= 0) ||
           refuse(error, "ELAPSED and PARTNER are numbers, from 0 up");
}

static bool read_underway(Kind kind, const Message *message, Underway *glide, GError **error)
{
    const Atom *atoms = message->atoms;
    *glide = (Underway){0};
    if (message->count < 4 || message->count > 6 || atoms[0].type != ATOM_TEXT)
        return refuse(error, "it takes %s", KEYS[KEY_UNDERWAY].arguments);
    KeyId key = KEY_VALUE;
    kind = kind == KIND_ROOT ? KIND_EMITTER : kind;
    bool is_value = kind == KIND_PARAM && name_equal(atoms[0].text, VALUE_NAME);
    if (!is_value && !schema_find_key(kind, atoms[0].text, false, &key, error))
        return false;
    if (!property_glides(&(Thing){.kind = kind}, key_family(key)))
        return refuse(error, "\"%s\" does not glide", KEYS[key].name);
    if (!read_amount(&atoms[3], &glide->elapsed, error) ||
        (message->count == 6 && !read_amount(&atoms[5], &glide->partner, error)))
        return false;
    bool has_shape = message->count > 4;
    const Atom setting[] = {atoms[1], atoms[2], atoms[has_shape ? 4 : 2]};
    glide->origin = setting_parse(key, setting, has_shape ? 3 : 2, FROM_MESSAGE, error);
    return glide->origin;
}

bool resume_check_glide(Kind kind, const Setting *underway, GError **error)
{
    Underway glide;
    bool is_valid = read_underway(kind, underway->message, &glide, error);
    g_clear_pointer(&glide.origin, setting_unref);
    return is_valid;
}

void resume_glide(Control *control, Thing *thing, const Setting *underway)
{
    if (thing->kind == KIND_ROOT)
        thing = (Thing *)control->players.last_played;
    Underway glide;
    if (!thing || (kind_is_player(thing->kind) && !((Player *)thing)->is_live) ||
        !read_underway(thing->kind, underway->message, &glide, NULL))
        return;
    g_autoptr(Setting) origin = glide.origin;
    bool has_shape = KEYS[origin->key].timing == TIMING_SECONDS_SHAPE;
    bool is_crossfade = thing->kind == KIND_TAG && underway->message->count == 6;
    Move move = {.frames = control_frames(control, origin->seconds),
                 .shape = has_shape ? origin->shape : FADE_LINEAR,
                 .partner = is_crossfade ? (float)MIN(glide.partner, KEYS[KEY_GAIN].max) : 0,
                 .elapsed = control_frames(control, MIN(glide.elapsed, origin->seconds))};
    property_move_from(control, thing, origin->key, origin->numbers[0], move);
    if (thing->kind == KIND_TAG)
        tag_note_fade(control, (Tag *)thing, is_crossfade);
}
