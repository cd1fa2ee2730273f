#include "daemon/control/reload/engines.h"

#include "daemon/control/players/playback.h"
#include "daemon/control/players/sounds.h"
#include "daemon/control/things/loading.h"
#include "daemon/control/things/properties.h"

bool engine_suits(const Scene *old, const Scene *new)
{
    const KeyId keys[] = {KEY_VOICES, KEY_RESAMPLER, KEY_AXES, KEY_UNITS_PER_METRE,
                          KEY_LAYOUT, KEY_PANNING,   KEY_HRTF, KEY_CEILING};
    bool suits = new->channels == old->channels &&new->inputs <= old->inputs;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        suits &= setting_equal(scene_get(old, keys[i]), scene_get(new, keys[i]));
    for (int i = 0; suits && i < new->channels; i++) {
        const Section *before = old->sections[KIND_SPEAKER]->pdata[i];
        const Section *after = new->sections[KIND_SPEAKER]->pdata[i];
        suits = name_equal(before->name, after->name) &&
                setting_equal(section_get(before, KEY_SPEAKER_POSITION),
                              section_get(after, KEY_SPEAKER_POSITION));
    }
    return suits;
}

bool engine_kit_build(EngineKit *kit, const Scene *scene, int rate, Loader *loader, GError **error)
{
    SimdLevel simd;
    if (!simd_choose(&simd))
        return refuse(error, "EARFIELD_SIMD names no instruction set that this processor has; use "
                             "baseline, avx2 or avx512, or unset it");
    kit->emitters = MAX(kit->emitters, (int)scene_number(scene, KEY_EMITTERS));
    kit->panner = scene_make_panner(scene, error);
    if (kit->panner && scene->layout == LAYOUT_BINAURAL)
        kit->hrtf = hrtf_load(scene_word(scene, KEY_HRTF), rate, simd, error);
    if (!kit->panner || (scene->layout == LAYOUT_BINAURAL && !kit->hrtf))
        return false;
    if (loader)
        kit->engine = engine_new(&(EngineConfig){
            .rate = rate,
            .voices = (int)scene_number(scene, KEY_VOICES),
            .emitters = kit->emitters,
            .inputs = scene->inputs,
            .is_sinc = scene_number(scene, KEY_RESAMPLER) != RESAMPLER_CUBIC,
            .ceiling = db_to_gain((float)scene_number(scene, KEY_CEILING)),
            .simd = simd,
            .world = scene->world,
            .panner = kit->panner,
            .hrtf = kit->hrtf,
            .streams = loader_stream_link(loader),
        });
    return kit->engine ||
           refuse(error, "there is not enough memory; lower `emitters` or `voices` in [server]");
}

void engine_kit_clear(EngineKit *kit)
{
    g_clear_pointer(&kit->engine, engine_free);
    g_clear_pointer(&kit->hrtf, hrtf_free);
    g_clear_pointer(&kit->panner, panner_free);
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
    batch_ask(&answer, ASK_BOOKMARKS, 0, ignore);
    batch_commit(tree);
    engine_settle(tree->engine, tree->timeline.now);
    batch_take_events(tree);
    return answer.inquiry.bookmarks.each;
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
    uint32_t count = tree->registries[KIND_EMITTER].by_slot->len;
    g_autofree Bookmark *marks = take_bookmarks(tree, count);
    loading_cancel(tree);
    if (rate != tree->timeline.rate)
        change_rate(tree, rate, marks);
    tree->loader = loader;
    tree->engine = engine;
    tree->engine_number++;
    tree->meter = NULL;
    engine_set_origin(engine, tree->timeline.clock = tree->timeline.now);
    if (count)
        engine_prepare_emitter(engine, count - 1);
    for (uint32_t slot = 0; slot < count; slot++)
        if (things_player_at(tree, slot))
            player_hand_over(things_player_at(tree, slot), &marks[slot]);
}
