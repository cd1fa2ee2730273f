#include "daemon/control/reload/engines.h"

#include "daemon/control/players/measures.h"
#include "daemon/control/players/phrase.h"
#include "daemon/control/players/playback.h"
#include "daemon/control/players/programme.h"
#include "daemon/control/things/loading.h"
#include "daemon/control/things/properties.h"

static bool have_same(const Section *a, const Section *b, const KeyId *keys, size_t count)
{
    bool is_same = name_equal(a->name ? a->name : "", b->name ? b->name : "");
    for (size_t i = 0; i < count; i++)
        is_same &= setting_equal(section_get(a, keys[i]), section_get(b, keys[i]));
    return is_same;
}

bool engine_suits(const Scene *old, const Scene *new)
{
    const KeyId keys[] = {KEY_VOICES, KEY_RESAMPLER, KEY_AXES, KEY_UNITS_PER_METRE};
    const KeyId of_outputs[] = {KEY_LAYOUT, KEY_PANNING, KEY_HRTF, KEY_CEILING};
    const KeyId of_speakers[] = {KEY_SPEAKER_POSITION, KEY_SUBWOOFER};
    bool suits = scene_has_same_channels(old, new) && new->inputs <= old->inputs;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        suits &= setting_equal(scene_get(old, keys[i]), scene_get(new, keys[i]));
    for (int i = 0; suits && i < new->output_count; i++)
        suits = have_same(old->outputs[i].section, new->outputs[i].section, of_outputs,
                          G_N_ELEMENTS(of_outputs));
    for (int i = 0; suits && i < new->channels; i++)
        suits =
            have_same(old->sections[KIND_SPEAKER]->pdata[i], new->sections[KIND_SPEAKER]->pdata[i],
                      of_speakers, G_N_ELEMENTS(of_speakers));
    return suits;
}

// Outputs that name the same head share it.
static const Hrtf *find_hrtf(EngineKit *kit, const Scene *scene, const EngineConfig *config,
                             int index, GError **error)
{
    const char *path = section_word(scene->outputs[index].section, KEY_HRTF);
    for (int i = 0; i < index; i++)
        if (config->outputs[i].hrtf &&
            !g_strcmp0(path, section_word(scene->outputs[i].section, KEY_HRTF)))
            return config->outputs[i].hrtf;
    Hrtf *hrtf = hrtf_load(path, config->rate, config->simd, error);
    if (hrtf)
        g_ptr_array_add(kit->hrtfs, hrtf);
    return hrtf;
}

static bool add_output(EngineKit *kit, const Scene *scene, EngineConfig *config, GError **error)
{
    int index = config->output_count++;
    const OutputPlan *plan = &scene->outputs[index];
    Panner *panner = scene_make_panner(scene, plan, error);
    if (!panner)
        return false;
    g_ptr_array_add(kit->panners, panner);
    bool has_ears = plan->layout == LAYOUT_BINAURAL;
    config->outputs[index] = (OutputConfig){
        .panner = panner,
        .hrtf = has_ears ? find_hrtf(kit, scene, config, index, error) : NULL,
        .ceiling = db_to_gain((float)section_get(plan->section, KEY_CEILING)->numbers[0]),
        .name = name_hash(plan->section->name),
    };
    return !has_ears || config->outputs[index].hrtf;
}

bool engine_kit_build(EngineKit *kit, const Scene *scene, int rate, Loader *loader, GError **error)
{
    SimdLevel simd;
    if (!simd_choose(&simd))
        return refuse(error, "EARFIELD_SIMD names no instruction set that this processor has; use "
                             "baseline, avx2 or avx512, or unset it");
    kit->emitters = MAX(kit->emitters, (int)scene_number(scene, KEY_EMITTERS));
    kit->panners = g_ptr_array_new_with_free_func((GDestroyNotify)panner_free);
    kit->hrtfs = g_ptr_array_new_with_free_func((GDestroyNotify)hrtf_free);
    EngineConfig config = {
        .rate = rate,
        .voices = (int)scene_number(scene, KEY_VOICES),
        .emitters = kit->emitters,
        .inputs = scene->inputs,
        .is_sinc = scene_number(scene, KEY_RESAMPLER) != RESAMPLER_CUBIC,
        .simd = simd,
        .world = scene->world,
        .streams = loader ? loader_stream_link(loader) : NULL,
    };
    while (config.output_count < scene->output_count)
        if (!add_output(kit, scene, &config, error))
            return false;
    kit->engine = loader ? engine_new(&config) : NULL;
    return kit->engine ||
           refuse(error, "there is not enough memory; lower `emitters` or `voices` in [server]");
}

void engine_kit_clear(EngineKit *kit)
{
    g_clear_pointer(&kit->engine, engine_free);
    g_clear_pointer(&kit->hrtfs, g_ptr_array_unref);
    g_clear_pointer(&kit->panners, g_ptr_array_unref);
}

static void ignore(Answer *answer G_GNUC_UNUSED)
{
}

// The old engine applies all that it has been sent, and so gives every answer that it owes.
static Bookmark *take_bookmarks(Tree *tree, uint32_t count)
{
    Answer answer = {.thing = things_find(tree, KIND_SERVER, NULL)};
    answer.inquiry.bookmarks.each = g_new(Bookmark, count);
    answer.inquiry.bookmarks.count = count;
    answer.inquiry.bookmarks.frame = tree->timeline.now;
    for (uint32_t slot = 0; slot < count; slot++)
        answer.inquiry.bookmarks.each[slot].performance =
            programme_make_bookmark(things_player_at(tree, slot));
    batch_ask(&answer, ASK_BOOKMARKS, 0, ignore);
    batch_commit(tree);
    const Host *host = &tree->replies.host;
    if (host->settle)
        host->settle(host->context, tree->engine, tree->timeline.now);
    else
        engine_settle(tree->engine, tree->timeline.now);
    batch_take_events(tree);
    return answer.inquiry.bookmarks.each;
}

// As text they hold for any rate, and point at nothing of the old engine's.
static GPtrArray *write_phrases(const Tree *tree, Bookmark *marks, uint32_t count)
{
    GPtrArray *phrases = g_ptr_array_new_full(count, g_free);
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
    for (Bookmark *mark = marks; mark < marks + count; mark++) {
        g_array_set_size(atoms, 0);
        if (mark->has_parts)
            phrase_write(tree, mark->performance, atoms);
        g_ptr_array_add(
            phrases,
            atoms->len ? message_copy(&(Message){"", (int)atoms->len, (Atom *)atoms->data}) : NULL);
        g_clear_pointer(&mark->performance, g_free);
    }
    return phrases;
}

static void rescale_progress(Progress *progress, double ratio)
{
    progress->age = llround((double)progress->age * ratio);
    progress->stop.since = llround((double)progress->stop.since * ratio);
    progress->stop.left = (Frame)ceil((double)progress->stop.left * ratio);
}

static void change_rate(Tree *tree, int rate, Bookmark *marks)
{
    int old_rate = tree->timeline.rate;
    timeline_change_rate(&tree->timeline, rate);
    FOR_ALL_THINGS (thing, tree) {
        thing->held_at = timeline_rescale(&tree->timeline, thing->held_at, old_rate);
        for (guint i = 0; thing->glides && i < thing->glides->len; i++) {
            Glide *glide = &g_array_index(thing->glides, KeyGlide, i).glide;
            glide->start = timeline_rescale(&tree->timeline, glide->start, old_rate);
            glide->end = timeline_rescale(&tree->timeline, glide->end, old_rate);
        }
        if (thing->kind == KIND_SOUND)
            sound_forget_samples(thing);
        if (kind_is_player(thing->kind))
            rescale_progress(&marks[thing->engine_slot].progress, (double)rate / old_rate);
        if (kind_is_player(thing->kind) && ((Player *)thing)->resumption)
            rescale_progress(&((Player *)thing)->resumption->mark.progress,
                             (double)rate / old_rate);
    }
}

void engine_take_over(Tree *tree, Engine *engine, int rate, Loader *loader)
{
    // The new engine begins at `now`. In step with the old one, its blocks fit JACK's periods, and
    // it can take that one's tails.
    if (tree->tasks.is_sliced)
        tree->timeline.now = engine_next_tick(tree->engine, tree->timeline.now);
    uint32_t count = tree->registries[KIND_EMITTER].by_slot->len;
    g_autofree Bookmark *marks = take_bookmarks(tree, count);
    g_autoptr(GPtrArray) phrases = write_phrases(tree, marks, count);
    loading_cancel(tree);
    measures_forget(tree);
    if (rate != tree->timeline.rate)
        change_rate(tree, rate, marks);
    tree->loader = loader;
    tree->engine = engine;
    tree->engine_number++;
    memset(tree->meters, 0, sizeof tree->meters);
    engine_set_origin(engine, tree->timeline.clock = tree->timeline.now);
    if (count)
        engine_prepare_emitter(engine, count - 1);
    for (uint32_t slot = 0; slot < count; slot++) {
        Player *player = things_player_at(tree, slot);
        if (player)
            player_hand_over(player, &marks[slot]);
        if (player && phrases->pdata[slot])
            phrase_resume(player, phrases->pdata[slot]);
    }
}
