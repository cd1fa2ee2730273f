#include "daemon/control/players/sounds.h"

#include "daemon/control/things/values.h"

#define HAS_NO_FILE "the sound \"%s\" has no file"

// In the order of the choices of `stream`.
static const StreamMode MODES[] = {STREAM_AUTO, STREAM_YES, STREAM_NO};

static StreamMode mode_of(const Setting *stream)
{
    return MODES[(int)stream->numbers[0]];
}

static GPtrArray *find_samples(Loader *loader, const Section *section, StreamMode mode,
                               const Setting *points)
{
    GPtrArray *samples = g_ptr_array_new();
    for (guint i = 0; section && i < section->settings->len; i++) {
        const Setting *file = section->settings->pdata[i];
        if (file->key == KEY_FILE)
            g_ptr_array_add(samples,
                            loader_sample(loader, file->words[0], mode,
                                          loop_points_of(points ? points->numbers : NULL)));
    }
    return samples;
}

GPtrArray *sound_find_samples(Loader *loader, const Section *section, const Thing *sound)
{
    return find_samples(
        loader, section,
        mode_of(sound ? thing_get(sound, KEY_STREAM) : section_get(section, KEY_STREAM)),
        sound ? thing_get(sound, KEY_LOOP_POINTS) : section_get(section, KEY_LOOP_POINTS));
}

GPtrArray *sound_samples(Thing *thing)
{
    Sound *sound = (Sound *)thing;
    if (!sound->samples)
        sound->samples = sound_find_samples(thing->tree->loader, thing->section, thing);
    return sound->samples;
}

static GPtrArray *samples_in_mode(const Thing *sound, StreamMode mode)
{
    return find_samples(sound->tree->loader, sound->section, mode,
                        thing_get(sound, KEY_LOOP_POINTS));
}

static GPtrArray *samples_for(const Thing *player)
{
    const Setting *stream = thing_own(player, KEY_STREAM);
    return stream ? samples_in_mode(player->sound, mode_of(stream))
                  : g_ptr_array_ref(sound_samples(player->sound));
}

bool sound_measure(Thing *sound, double *seconds)
{
    const GPtrArray *samples = sound_samples(sound);
    bool is_known = true;
    *seconds = 0;
    for (guint i = 0; i < samples->len; i++) {
        double length;
        LoadState state = loader_measure(sound->tree->loader, samples->pdata[i], &length);
        *seconds = state == LOAD_READY ? fmax(*seconds, length) : *seconds;
        is_known &= state != LOAD_PENDING;
    }
    return is_known;
}

void sound_forget_samples(Thing *sound)
{
    g_clear_pointer(&((Sound *)sound)->samples, g_ptr_array_unref);
}

// Only the sounds that have been found unready are looked at for faults. Each is kept with its
// latest fault, if it has had one.
static void doubt(const Thing *sound)
{
    if (!g_hash_table_contains(sound->tree->doubted_sounds, sound))
        g_hash_table_insert(sound->tree->doubted_sounds, (gpointer)sound, NULL);
}

static bool is_incomplete(const Sample *sample)
{
    return sample->is_incomplete;
}

LoadState sound_require(const Thing *sound, Sample *sample)
{
    LoadState state = loader_require(sound->tree->loader, sample);
    if (state != LOAD_READY || is_incomplete(sample))
        doubt(sound);
    return state;
}

bool sound_has_cue_points(const Thing *sound, const Sample *sample)
{
    return sample && loader_require(sound->tree->loader, (Sample *)sample) == LOAD_READY &&
           sample->marker_count;
}

// Sets `*fault` if it returns LOAD_FAILED.
static LoadState examine(Thing *sound, char **fault)
{
    Loader *loader = sound->tree->loader;
    if (!sound->section || thing_own(sound, KEY_INPUT) || thing_own(sound, KEY_PARTS))
        return LOAD_READY;
    const GPtrArray *samples = sound_samples(sound);
    LoadState worst = samples->len ? LOAD_READY : LOAD_FAILED;
    *fault = samples->len ? NULL : g_strdup_printf(HAS_NO_FILE, sound->name);
    for (guint i = 0; i < samples->len && !*fault; i++) {
        LoadState state = loader_require(loader, samples->pdata[i]);
        worst = MAX(worst, state);
        if (state == LOAD_FAILED)
            *fault = g_strdup(loader_failure(loader, samples->pdata[i]));
        else if (is_incomplete(samples->pdata[i]))
            *fault = g_strdup_printf("%s: is cut short or damaged", loader_path(samples->pdata[i]));
    }
    return *fault ? LOAD_FAILED : worst;
}

void sounds_add_faults(Tree *tree, GPtrArray *faults, guint most)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, tree->doubted_sounds);
    for (gpointer sound, known; most && g_hash_table_iter_next(&each, &sound, &known);) {
        char *fault = NULL;
        if (examine(sound, &fault) == LOAD_READY) {
            g_hash_table_iter_remove(&each);
            continue;
        }
        if (fault)
            g_hash_table_iter_replace(&each, known = fault);
        if (known) {
            g_ptr_array_add(faults, g_strdup(known));
            most--;
        }
    }
}

static void report_failures(Thing *sound)
{
    Tree *tree = sound->tree;
    const GPtrArray *samples = sound_samples(sound);
    if (samples->len == 0 && !thing_own(sound, KEY_PARTS))
        doubt(sound);
    for (guint i = 0; i < samples->len; i++) {
        if (is_incomplete(samples->pdata[i]))
            doubt(sound);
        if (loader_require(tree->loader, samples->pdata[i]) != LOAD_FAILED)
            continue;
        doubt(sound);
        int number = sound->section->line;
        g_autofree char *line = number ? g_strdup_printf(":%d", number) : g_strdup("");
        replies_log(&tree->replies, true, "%s%s: %s", tree->scene->path, line,
                    loader_failure(tree->loader, samples->pdata[i]));
    }
}

void sounds_load(Tree *tree)
{
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    FOR_EACH_THING (Thing, sound, tree, KIND_SOUND) {
        sound_forget_samples(sound);
        if (sound->section && sound->section->is_used)
            g_ptr_array_extend(named, sound_samples(sound), NULL, NULL);
    }
    loader_pin(tree->loader, (Sample *const *)named->pdata, named->len);
    FOR_EACH_THING (Thing, sound, tree, KIND_SOUND) {
        if (sound->section && sound->section->is_used)
            report_failures(sound);
        else if (sound->section && tree->tasks.is_sliced && sound_samples(sound)->len)
            loader_preload(tree->loader, sound_samples(sound)->pdata[0]);
    }
}

// Retains the first of the variations from `*variation` on, round the list, that has not failed.
static LoadState require_any(const Thing *sound, const GPtrArray *samples, int *variation,
                             GError **error)
{
    Loader *loader = sound->tree->loader;
    for (guint i = 0; i < samples->len; i++, *variation = (*variation + 1) % (int)samples->len) {
        sample_retain(samples->pdata[*variation]);
        LoadState state = loader_require(loader, samples->pdata[*variation]);
        if (state == LOAD_FAILED || is_incomplete(samples->pdata[*variation]) ||
            (state == LOAD_PENDING && samples == ((Sound *)sound)->samples))
            doubt(sound);
        if (state != LOAD_FAILED)
            return state;
        sample_release(samples->pdata[*variation]);
    }
    doubt(sound);
    if (samples->len)
        (void)refuse(error, "%s", loader_failure(loader, samples->pdata[*variation]));
    else
        (void)refuse(error, HAS_NO_FILE, sound->name);
    return LOAD_FAILED;
}

bool sound_check(Thing *sound, GError **error)
{
    int variation = 0;
    if (thing_own(sound, KEY_INPUT))
        return true;
    if (require_any(sound, sound_samples(sound), &variation, error) == LOAD_FAILED)
        return false;
    sample_release(sound_samples(sound)->pdata[variation]);
    return true;
}

Dice sound_roll_dice(Thing *thing, bool counts)
{
    Sound *sound = (Sound *)thing;
    if (!sound->has_dice)
        sound->dice = (Dice){g_rand_int(thing->tree->random) >> 1, 0};
    sound->has_dice = true;
    Dice dice = sound->dice;
    sound->dice.turn += counts;
    return dice;
}

// Never the same twice running.
static int draw_variation(Sound *sound, int count, bool is_update)
{
    GRand *random = sound->thing.tree->random;
    if (count <= 1)
        return 0;
    Order order = (Order)thing_number(&sound->thing, KEY_ORDER);
    if (order != ORDER_RANDOM)
        return dice_pick(sound_roll_dice(&sound->thing, !is_update), order, count);
    if (sound->last_variation == 0)
        return g_rand_int_range(random, 0, count);
    return (sound->last_variation + g_rand_int_range(random, 0, count - 1)) % count;
}

bool sound_choose(const Thing *player, int *variation, Start *start, GError **error)
{
    Sound *sound = (Sound *)player->sound;
    sound->has_played = true;
    const Setting *input = thing_own(&sound->thing, KEY_INPUT);
    if (input) {
        start->input = (uint8_t)(input->numbers[0] - 1);
        return true;
    }
    g_autoptr(GPtrArray) samples = samples_for(player);
    int count = (int)samples->len;
    int chosen = *variation > 0 && count ? (*variation - 1) % count
                                         : draw_variation(sound, count, start->is_update);
    LoadState state = require_any(&sound->thing, samples, &chosen, error);
    if (state == LOAD_FAILED)
        return false;
    *variation = chosen + 1;
    start->sample = samples->pdata[chosen];
    player->tree->batch.must_wait |= start->is_loading = state == LOAD_PENDING;
    return true;
}

bool sound_offers(const Thing *player, const Sample *sample)
{
    g_autoptr(GPtrArray) samples = samples_for(player);
    bool is_offered = sample ? g_ptr_array_find(samples, sample, NULL) : samples->len == 0;
    for (size_t i = 0; sample && !is_offered && i < G_N_ELEMENTS(MODES); i++) {
        g_autoptr(GPtrArray) others = samples_in_mode(player->sound, MODES[i]);
        is_offered = g_ptr_array_find(others, sample, NULL);
    }
    return is_offered;
}
