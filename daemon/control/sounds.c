#include "daemon/control/state.h"

static StreamMode stream_mode(const Control *control, const Thing *thing)
{
    static const StreamMode modes[] = {STREAM_AUTO, STREAM_YES, STREAM_NO};
    return modes[(int)thing_number(control, thing, KEY_STREAM, 0)];
}

static GPtrArray *find_samples(Control *control, const Thing *sound, StreamMode mode)
{
    GPtrArray *samples = g_ptr_array_new();
    const GPtrArray *settings = sound->section->settings;
    for (guint i = 0; i < settings->len; i++) {
        const Setting *file = settings->pdata[i];
        if (file->key == KEY_FILE)
            g_ptr_array_add(samples, loader_sample(control->loader, file->words[0], mode));
    }
    return samples;
}

static GPtrArray *samples_of(Control *control, Sound *sound)
{
    if (!sound->samples)
        sound->samples = find_samples(control, &sound->thing, stream_mode(control, &sound->thing));
    return sound->samples;
}

void sound_forget_samples(Sound *sound)
{
    g_clear_pointer(&sound->samples, g_ptr_array_unref);
}

// Retains it, unless it has failed.
static LoadState require(Control *control, Sample *sample)
{
    sample_retain(sample);
    LoadState state = loader_require(control->loader, sample);
    if (state == LOAD_FAILED)
        sample_release(sample);
    return state;
}

static void report_failures(Control *control, Sound *sound)
{
    const GPtrArray *samples = samples_of(control, sound);
    const Section *section = sound->thing.section;
    for (guint i = 0; i < samples->len; i++) {
        if (require(control, samples->pdata[i]) != LOAD_FAILED) {
            sample_release(samples->pdata[i]);
            continue;
        }
        g_autofree char *line = section->line ? g_strdup_printf(":%d", section->line) : NULL;
        control_log(control, true, "%s%s: %s", control->scene->path, line ? line : "",
                    loader_failure(control->loader, samples->pdata[i]));
    }
}

void sounds_load(Control *control)
{
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    FOR_EACH_THING (Sound, sound, control, KIND_SOUND) {
        sound_forget_samples(sound);
        if (sound->thing.section && sound->thing.section->is_used)
            g_ptr_array_extend(named, samples_of(control, sound), NULL, NULL);
    }
    loader_pin(control->loader, (Sample *const *)named->pdata, named->len);
    FOR_EACH_THING (Sound, sound, control, KIND_SOUND) {
        const Section *section = sound->thing.section;
        if (section && section->is_used)
            report_failures(control, sound);
        else if (section && control->has_threads)
            loader_preload(control->loader, samples_of(control, sound)->pdata[0]);
    }
}

// The first of the variations from `first` on, round the list, that has not failed.
static int require_any(Control *control, const GPtrArray *samples, int first, LoadState *state,
                       GError **error)
{
    for (guint i = 0; i < samples->len; i++) {
        int variation = (int)((first + i) % samples->len);
        *state = require(control, samples->pdata[variation]);
        if (*state != LOAD_FAILED)
            return variation;
    }
    (void)refuse(error, "%s", loader_failure(control->loader, samples->pdata[first]));
    return -1;
}

bool sound_check(Control *control, Sound *sound, GError **error)
{
    const GPtrArray *samples = samples_of(control, sound);
    if (samples->len == 0)
        return true;
    LoadState state;
    int variation = require_any(control, samples, 0, &state, error);
    if (variation >= 0)
        sample_release(samples->pdata[variation]);
    return variation >= 0;
}

static int draw_variation(Control *control, const Sound *sound, int count)
{
    if (count == 1)
        return 0;
    if (sound->last_variation == 0)
        return g_rand_int_range(control->random, 0, count);
    return (sound->last_variation + g_rand_int_range(control->random, 0, count - 1)) % count;
}

static GPtrArray *samples_for(Control *control, const Thing *player)
{
    if (thing_own(player, KEY_STREAM))
        return find_samples(control, player->sound, stream_mode(control, player));
    return g_ptr_array_ref(samples_of(control, (Sound *)player->sound));
}

bool sound_offers(Control *control, const Thing *player, const Sample *sample)
{
    g_autoptr(GPtrArray) samples = samples_for(control, player);
    return sample ? g_ptr_array_find(samples, sample, NULL) : samples->len == 0;
}

bool sound_choose(Control *control, const Thing *player, int wanted, Start *start, GError **error)
{
    Sound *sound = (Sound *)player->sound;
    if (!thing_is_present(&sound->thing))
        return refuse(error, "the scene no longer has the sound \"%s\"", sound->thing.name);
    sound->has_played = true;
    const Setting *input = thing_own(&sound->thing, KEY_INPUT);
    if (input) {
        start->input = (uint8_t)(input->numbers[0] - 1);
        return true;
    }
    g_autoptr(GPtrArray) samples = samples_for(control, player);
    LoadState state = LOAD_FAILED;
    int count = (int)samples->len;
    int first = wanted > 0 ? (wanted - 1) % count : draw_variation(control, sound, count);
    int variation = require_any(control, samples, first, &state, error);
    if (variation < 0)
        return false;
    sound->last_variation = variation + 1;
    start->sample = samples->pdata[variation];
    start->is_loading = state == LOAD_PENDING;
    control->draft.must_wait |= start->is_loading;
    return true;
}

bool control_has_played(const Control *control, const Section *sound)
{
    return ((const Sound *)things_find(control, KIND_SOUND, sound->name))->has_played;
}

GPtrArray *sounds_load_ahead(Control *control, const Scene *scene)
{
    GPtrArray *needed = g_ptr_array_new_with_free_func((GDestroyNotify)sample_release);
    for (guint i = 0; i < scene->sections[KIND_SOUND]->len; i++) {
        const Thing sound = {KIND_SOUND, .section = scene->sections[KIND_SOUND]->pdata[i]};
        if (!sound.section->is_used)
            continue;
        g_autoptr(GPtrArray) samples = find_samples(control, &sound, stream_mode(control, &sound));
        for (guint j = 0; j < samples->len; j++)
            if (require(control, samples->pdata[j]) != LOAD_FAILED)
                g_ptr_array_add(needed, samples->pdata[j]);
    }
    return needed;
}

bool sounds_have_arrived(Control *control, const GPtrArray *samples)
{
    for (guint i = samples->len; i-- > 0;)
        if (loader_require(control->loader, samples->pdata[i]) == LOAD_PENDING)
            return false;
    return true;
}

static bool names_file(const Section *sound, const Setting *file)
{
    for (guint i = 0; sound && sound->is_used && i < sound->settings->len; i++)
        if (setting_equal(sound->settings->pdata[i], file))
            return true;
    return false;
}

bool control_check_edit(Control *control, const Scene *playing, const Scene *scene, GError **error)
{
    for (guint i = 0; i < scene->sections[KIND_SOUND]->len; i++) {
        const Section *sound = scene->sections[KIND_SOUND]->pdata[i];
        const Section *old = scene_find(playing, KIND_SOUND, sound->name);
        StreamMode mode = stream_mode(control, &(Thing){KIND_SOUND, .section = sound});
        for (guint j = 0; sound->is_used && j < sound->settings->len; j++) {
            const Setting *file = sound->settings->pdata[j];
            if (file->key != KEY_FILE || names_file(old, file))
                continue;
            Sample *sample = loader_sample(control->loader, file->words[0], mode);
            if (loader_require(control->loader, sample) == LOAD_FAILED)
                return refuse(error, "%s", loader_failure(control->loader, sample));
        }
    }
    return true;
}

void sounds_clear(Control *control)
{
    FOR_EACH_THING (Sound, sound, control, KIND_SOUND)
        sound_forget_samples(sound);
}
