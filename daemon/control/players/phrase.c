#include "daemon/control/players/phrase.h"

#include <stddef.h>

#include "daemon/control/players/following.h"
#include "daemon/control/players/programme.h"
#include "daemon/control/things/batch.h"

// A record is a word, a sound and so many numbers.
typedef enum { RECORD_NOW, RECORD_PART, RECORD_NEXT, RECORD_COUNT } RecordType;
enum { SEED, TURN, COMMON };
enum {
    ROOT = COMMON,
    INCOMING,
    IS_COMMITTED,
    TIME,
    ROOT_EXIT,
    ASKED,
    EARLIEST,
    JOINT_TIME,
    NOW_NUMBERS
};
enum {
    FORM = COMMON,
    HOLDER,
    FLAGS,
    FILE_INDEX,
    GAIN,
    PITCH,
    PLACE,
    BEGAN,
    ENTERED,
    EXIT,
    MARKED,
    RELEASED,
    ENDS,
    FADE_FROM,
    FADE_START,
    FADE_END,
    PART_NUMBERS
};
enum { JOINT = COMMON, NEXT_NUMBERS };

static const struct {
    const char *word;
    int count;
} RECORDS[] = {{"now", NOW_NUMBERS}, {"part", PART_NUMBERS}, {"next", NEXT_NUMBERS}};

// In place of a time that is not known, or will never come.
static const char NO_TIME[] = "-";
static const double NUMBER_MAX = 1e10;

typedef struct {
    RecordType type;
    const Atom *sound;
    double numbers[PART_NUMBERS]; // NaN for no time
} Record;

typedef struct {
    const Tree *tree;
    const Performance *copy;
    GArray *atoms;
    int numbers[PARTS_MAX], count; // of the parts, as they are written
    int order[PARTS_MAX];          // their places, by those numbers
} Writer;

static void write_record(Writer *writer, RecordType type, uint32_t sound, Dice dice,
                         double *numbers)
{
    const Thing *thing = things_from(writer->tree, KIND_SOUND, sound);
    const Atom head[] = {TEXT_ATOM(RECORDS[type].word), TEXT_ATOM(thing->name),
                         INTEGER_ATOM(dice.seed), INTEGER_ATOM(dice.turn)};
    g_array_append_vals(writer->atoms, head, G_N_ELEMENTS(head));
    for (int i = COMMON; i < MIN(RECORDS[type].count, PART_NUMBERS); i++) {
        double number = round(numbers[i] * 1e9) / 1e9;
        number = isfinite(number) ? CLAMP(number, -NUMBER_MAX, NUMBER_MAX) : number;
        Atom atom = !isfinite(number)        ? TEXT_ATOM(NO_TIME)
                    : number == rint(number) ? INTEGER_ATOM((int64_t)number)
                                             : DOUBLE_ATOM(number);
        g_array_append_val(writer->atoms, atom);
    }
}

static double seconds_until(const Writer *writer, double time)
{
    return (time - (double)writer->copy->origin) / writer->tree->timeline.rate;
}

static double number_of(const Writer *writer, int index)
{
    return index == NO_SLOT ? NO_SLOT : writer->numbers[index];
}

static void write_part(Writer *writer, const SoundPart *part)
{
    const Playhead *head = &part->playhead;
    bool fades = part->fade.end > part->fade.start, has_times = part->form != FORM_NOTE;
    // A note's markers are looked for from its place on, unless it has only just passed one.
    bool is_marked = has_times || part->marked > (double)writer->copy->time;
    double numbers[PART_NUMBERS] = {
        [FORM] = part->form,
        [HOLDER] = number_of(writer, part->holder),
        [FLAGS] = part->flags & PART_KEPT_FLAGS,
        [FILE_INDEX] = part->file,
        [GAIN] = part->gain,
        [PITCH] = part->pitch,
        [PLACE] = ((double)head->index + (double)head->stride.fraction / UNIT_STEP) /
                  writer->tree->timeline.rate,
        [BEGAN] = seconds_until(writer, part->began),
        [ENTERED] = has_times ? seconds_until(writer, part->entered) : NAN,
        [EXIT] = has_times ? seconds_until(writer, part->exit) : NAN,
        [MARKED] = is_marked && !has_times ? seconds_until(writer, part->marked) : NAN,
        [RELEASED] = seconds_until(writer, part->released),
        [ENDS] = seconds_until(writer, part->ends),
        [FADE_FROM] = part->fade.from,
        [FADE_START] = fades ? seconds_until(writer, (double)part->fade.start) : NAN,
        [FADE_END] = fades ? seconds_until(writer, (double)part->fade.end) : NAN,
    };
    write_record(writer, RECORD_PART, part->sound, part->dice, numbers);
}

// Each holder comes before what it holds.
static void order_parts(Writer *writer, int holder)
{
    FOR_EACH_PART (part, writer->copy) {
        if (part->holder != holder)
            continue;
        writer->order[writer->count] = part_index(writer->copy, part);
        writer->numbers[part_index(writer->copy, part)] = writer->count++;
        order_parts(writer, part_index(writer->copy, part));
    }
}

void phrase_write(const Tree *tree, const Performance *copy, GArray *atoms)
{
    Writer writer = {tree, copy, atoms};
    order_parts(&writer, NO_SLOT);
    bool waits = copy->follower_count;
    double numbers[PART_NUMBERS] = {
        [ROOT] = number_of(&writer, copy->root),
        [INCOMING] = number_of(&writer, copy->incoming),
        [IS_COMMITTED] = copy->is_committed,
        [TIME] = seconds_until(&writer, (double)copy->time),
        [ROOT_EXIT] = seconds_until(&writer, copy->exit),
        [ASKED] = waits ? seconds_until(&writer, copy->asked) : NAN,
        [EARLIEST] = seconds_until(&writer, copy->earliest),
        [JOINT_TIME] = copy->is_committed ? seconds_until(&writer, copy->joint) : NAN,
    };
    const Follower *followers = performance_followers(copy);
    bool has_begun = copy->live || !waits || isfinite(copy->exit);
    const Follower *present = has_begun ? &copy->present : followers;
    write_record(&writer, RECORD_NOW, present->sound, present->dice, numbers);
    for (int i = 0; i < writer.count; i++)
        write_part(&writer, &copy->parts[writer.order[i]]);
    for (int i = 0; i < copy->follower_count; i++)
        write_record(&writer, RECORD_NEXT, followers[i].sound, followers[i].dice,
                     (double[PART_NUMBERS]){[JOINT] = followers[i].joint});
}

static bool read_record(const Atom **atom, const Atom *end, Record *record)
{
    for (record->type = 0; record->type < RECORD_COUNT; record->type++)
        if ((*atom)->type == ATOM_TEXT && name_equal((*atom)->text, RECORDS[record->type].word))
            break;
    if (record->type == RECORD_COUNT || end - *atom < 2 + RECORDS[record->type].count)
        return false;
    record->sound = *atom + 1;
    *atom += 2;
    for (int i = 0; i < RECORDS[record->type].count; i++, ++*atom) {
        double *number = &record->numbers[i];
        if ((*atom)->type == ATOM_TEXT && name_equal((*atom)->text, NO_TIME))
            *number = NAN;
        else if (!atom_to_number(*atom, number) || !(fabs(*number) <= NUMBER_MAX))
            return false;
    }
    return true;
}

// NULL unless it is one `now`, and then no more of the others than there may be.
static GArray *read_records(const Message *verb)
{
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(Record));
    int counts[RECORD_COUNT] = {0};
    for (const Atom *atom = verb->atoms, *end = verb->count ? atom + verb->count : atom;
         atom < end;) {
        Record record;
        if (!read_record(&atom, end, &record) || (record.type == RECORD_NOW) != (records->len == 0))
            return NULL;
        counts[record.type]++;
        g_array_append_val(records, record);
    }
    bool fits = records->len && counts[RECORD_PART] <= PARTS_MAX &&
                counts[RECORD_NEXT] <= 2 * FOLLOWERS_MAX;
    return fits ? g_steal_pointer(&records) : NULL;
}

bool phrase_check(const Message *verb, GError **error)
{
    g_autoptr(GArray) records = read_records(verb);
    return records ||
           refuse(error,
                  "it takes the records that a dump writes: one now, then each part and each next");
}

typedef struct {
    Player *player;
    Performance *performance;
    int places[PARTS_MAX], count; // of the parts as they were written; NO_SLOT for one left out
} Reader;

static double within(double number, double least, double most)
{
    return isnan(number) ? least : CLAMP(number, least, most);
}

// What was a whole frame is one again.
static double frames_of(const Reader *reader, double seconds, double otherwise)
{
    double frames = seconds * reader->player->thing.tree->timeline.rate;
    return isnan(seconds)                        ? otherwise
           : fabs(frames - round(frames)) < 1e-3 ? round(frames)
                                                 : frames;
}

static Dice dice_in(const Record *record)
{
    return (Dice){(uint32_t)within(record->numbers[SEED], 0, UINT32_MAX),
                  (uint32_t)within(record->numbers[TURN], 0, UINT32_MAX)};
}

static SoundPart *find_part(const Reader *reader, double number)
{
    return number >= 0 && number < reader->count
               ? performance_part(reader->performance, reader->places[(int)number])
               : NULL;
}

static void read_part(Reader *reader, const Record *record, const Thing *sound)
{
    Performance *performance = reader->performance;
    const double *n = record->numbers;
    int place_in_block = performance->used;
    SoundPart *holder = find_part(reader, n[HOLDER]);
    bool is_held = holder && holder->form != FORM_NOTE && holder->depth < DEPTH_MAX;
    bool is_kept = sound && (is_held || n[HOLDER] == NO_SLOT);
    reader->places[reader->count++] = is_kept ? place_in_block : NO_SLOT;
    if (!is_kept)
        return;
    double place = frames_of(reader, n[PLACE], 0);
    SoundPart *part = &performance->parts[performance->used++];
    *part = (SoundPart){
        .playhead = {.index = (Frame)floor(place),
                     .stride.fraction = (uint32_t)((place - floor(place)) * UNIT_STEP)},
        .form = (uint8_t)within(n[FORM], FORM_NOTE, FORM_COUNT - 1),
        .depth = holder ? holder->depth + 1 : 0,
        .flags = (uint16_t)within(n[FLAGS], 0, PART_KEPT_FLAGS) & (holder ? ~0 : ~PART_IS_BODY),
        .file = (uint16_t)within(n[FILE_INDEX], 0, UINT16_MAX),
        .holder = (int16_t)part_index(performance, holder),
        .sound = sound->slot,
        .dice = dice_in(record),
        .gain = (float)within(n[GAIN], 0, KEYS[KEY_GAIN].max),
        .pitch = (float)within(n[PITCH], KEYS[KEY_RANDOM_PITCH].min, KEYS[KEY_RANDOM_PITCH].max),
        .began = frames_of(reader, n[BEGAN], 0),
        .entered = frames_of(reader, n[ENTERED], n[FORM] == FORM_PLAYLIST ? -INFINITY : 0),
        .exit = frames_of(reader, n[EXIT], 0),
        .marked = frames_of(reader, n[MARKED], -NUMBER_MAX),
        .released = frames_of(reader, n[RELEASED], INFINITY),
        .ends = frames_of(reader, n[ENDS], INFINITY),
        .fade = glide_holding(1),
    };
    if (n[FADE_END] > n[FADE_START])
        part->fade = (Glide){(float)within(n[FADE_FROM], 0, 1), 0,
                             llround(frames_of(reader, MIN(n[FADE_START], 0), 0)),
                             llround(frames_of(reader, n[FADE_END], 0)), FADE_POWER};
    if (holder)
        holder->children++;
    performance->live++;
}

static int find_top(const Reader *reader, double number)
{
    const SoundPart *part = find_part(reader, number);
    return part && part->holder == NO_SLOT ? part_index(reader->performance, part) : NO_SLOT;
}

static void read_now(const Reader *reader, const Record *record, bool has_first_follower)
{
    Performance *performance = reader->performance;
    const double *n = record->numbers;
    performance->root = find_top(reader, n[ROOT]);
    performance->time = llround(frames_of(reader, MIN(within(n[TIME], -NUMBER_MAX, 0), 0), 0));
    performance->exit = frames_of(reader, n[ROOT_EXIT], -INFINITY);
    if (!has_first_follower)
        return;
    performance->asked = frames_of(reader, within(n[ASKED], -NUMBER_MAX, 0), 0);
    performance->is_committed =
        n[IS_COMMITTED] > 0 && isfinite(n[JOINT_TIME]) && n[INCOMING] != n[ROOT];
    performance->incoming = performance->is_committed ? find_top(reader, n[INCOMING]) : NO_SLOT;
    performance->incoming =
        performance->incoming == performance->root ? NO_SLOT : performance->incoming;
    performance->joint = performance->is_committed ? frames_of(reader, n[JOINT_TIME], 0) : INFINITY;
    // A joint on the clock is found anew, unless its sound has begun.
    if (performance->is_committed || performance_followers(performance)->joint == JOINT_END)
        performance->earliest = frames_of(reader, n[EARLIEST], NAN);
}

static Thing *sound_of(const Tree *tree, const Record *record)
{
    char buffer[ATOM_TEXT_SIZE];
    return things_find(tree, KIND_SOUND, atom_to_text(record->sound, buffer));
}

// Followers are numbered after all that is playing.
static void hold_sounds(Player *player, const GArray *records, uint32_t *runs)
{
    Players *players = player->thing.tree->players;
    g_autoptr(GHashTable) held = g_hash_table_new(NULL, NULL);
    programme_close(player);
    programme_add(player, player->thing.sound, player->run);
    g_hash_table_add(held, player->thing.sound);
    for (int are_followers = 0; are_followers < 2; are_followers++) {
        for (guint i = 0; i < records->len; i++) {
            const Record *record = &g_array_index(records, Record, i);
            Thing *sound = sound_of(player->thing.tree, record);
            if (sound && (record->type == RECORD_NEXT) == are_followers &&
                (are_followers || g_hash_table_add(held, sound)))
                programme_add(player, sound,
                              runs[i] = are_followers ? ++players->runs : player->run);
        }
    }
}

void phrase_resume(Player *player, const Message *verb)
{
    Tree *tree = player->thing.tree;
    g_autoptr(GArray) records = read_records(verb);
    if (!records || !player->is_live || player->thing.is_dormant || player_is_waiting(player))
        return;
    const Record *now = &g_array_index(records, Record, 0);
    Thing *present = sound_of(tree, now);
    if (present)
        player_take_sound(player, present);
    g_autofree uint32_t *runs = g_new0(uint32_t, records->len);
    Terms earlier = player->programme ? player->programme->terms : (Terms){0};
    hold_sounds(player, records, runs);
    earlier.part_room = MAX(earlier.part_room, (int)MIN(records->len, PARTS_MAX));
    player->programme->terms = earlier;
    player->programme->terms = programme_terms(player, PURPOSE_RESTORE);
    Performance *performance = performance_new(&player->programme->terms);
    Reader reader = {player, performance};
    int followers = 0;
    bool has_first_follower = false;
    for (guint i = 1; i < records->len; i++) {
        const Record *record = now + i;
        const Thing *sound = sound_of(tree, record);
        if (record->type == RECORD_PART) {
            read_part(&reader, record, sound);
            continue;
        }
        has_first_follower |= followers++ == 0 && sound;
        if (sound)
            performance_followers(performance)[performance->follower_count++] =
                (Follower){sound->slot, runs[i], dice_in(record),
                           (Joint)within(record->numbers[JOINT], 0, JOINT_NOW)};
    }
    performance->present = (Follower){player->thing.sound->slot, player->run, dice_in(now)};
    read_now(&reader, now, has_first_follower);
    thing_send(&player->thing, (Command){COMMAND_LEND, LOAN_PERFORMANCE, .loan = performance});
}
