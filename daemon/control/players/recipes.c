#include "daemon/control/players/recipes.h"

#include "daemon/control/players/measures.h"
#include "daemon/control/players/traits.h"
#include "daemon/control/things/implicit.h"
#include "daemon/control/things/loading.h"
#include "daemon/control/things/properties.h"
#include "daemon/control/things/underway.h"
#include "daemon/control/things/users.h"
#include "daemon/model/rules.h"

const KeyId RECIPE_KEYS[RECIPE_GLIDES] = {[GLIDE_GAIN] = KEY_GAIN,
                                          [GLIDE_PITCH] = KEY_PITCH,
                                          [GLIDE_LOWPASS] = KEY_LOWPASS,
                                          [GLIDE_HIGHPASS] = KEY_HIGHPASS,
                                          [GLIDE_REVERB] = KEY_REVERB};

static bool is_wanted(const Sound *sound)
{
    return sound->holds > 0 || sound->is_kept;
}

static void want(Sound *sound)
{
    if (sound->lent_to != sound->thing.tree->engine_number + 1)
        thing_mark(&sound->thing);
}

void recipe_hold(Thing *thing)
{
    Sound *sound = (Sound *)thing;
    sound->holds++;
    sound->is_kept |= thing->section && thing->section->is_used;
    want(sound);
}

void recipe_release(Thing *thing)
{
    Sound *sound = (Sound *)thing;
    sound->holds--;
    if (!is_wanted(sound))
        thing_mark(thing);
}

static int32_t keep(Thing *part)
{
    if (!part)
        return NO_SLOT;
    ((Sound *)part)->is_kept = ((Sound *)part)->has_played = true;
    want((Sound *)part);
    return (int32_t)part->slot;
}

Chances chances_of(const Thing *thing)
{
    const Setting *repeat = thing_get(thing, KEY_REPEAT);
    double rate = thing->tree->timeline.rate, least = repeat->numbers[0],
           most = repeat->numbers[repeat->count - 1];
    Chances chances = {0};
    for (int i = 0; i < 2; i++) {
        chances.db[i] = thing_number_at(thing, KEY_RANDOM_DB, i);
        chances.pitch[i] = thing_number_at(thing, KEY_RANDOM_PITCH, i);
        chances.interval[i] = most > 0 ? MAX(i ? most : least, LAP_SECONDS_MIN) * rate : 0;
    }
    return chances;
}

// A sound's own glides are kept only while it has a recipe.
static Glide *glide_of(Thing *sound, KeyId key)
{
    if (!sound->glides)
        sound->glides = g_array_new(FALSE, FALSE, sizeof(KeyGlide));
    KeyGlide held = {key, glide_holding(rule_to_engine(key, thing_number(sound, key)))};
    if (!property_glide(sound, key))
        g_array_append_val(sound->glides, held);
    return property_glide(sound, key);
}

static int compare_markers(gconstpointer first, gconstpointer second)
{
    Frame a = ((const RecipeMarker *)first)->frame, b = ((const RecipeMarker *)second)->frame;
    return (a > b) - (a < b);
}

static void add_markers(const Thing *sound, Recipe *recipe)
{
    GArray *markers = g_array_new(FALSE, FALSE, sizeof(RecipeMarker));
    const GPtrArray *lines = sound->section->settings;
    for (guint i = 0; i < lines->len; i++) {
        const Setting *line = lines->pdata[i];
        double seconds;
        const char *name;
        if (line->key == KEY_MARKER && rule_read_marker(line->words[0], &seconds, &name, NULL))
            g_array_append_vals(markers,
                                &((RecipeMarker){timeline_frames(&sound->tree->timeline, seconds),
                                                 NO_SLOT, g_strdup(name)}),
                                1);
    }
    for (int file = 0; file < recipe->count; file++) {
        const Sample *sample = recipe->ingredients[file].sample;
        for (int i = 0; sample && i < sample->marker_count; i++)
            g_array_append_vals(markers,
                                &((RecipeMarker){sample->markers[i].frame, file,
                                                 g_strdup(sample->markers[i].name)}),
                                1);
    }
    g_array_sort(markers, compare_markers);
    recipe->marker_count = (int)markers->len;
    recipe->markers = (RecipeMarker *)g_array_free(markers, FALSE);
}

static Ingredient take_file(Thing *sound, Sample *sample, Recipe *recipe)
{
    sample_retain(sample);
    LoadState state = sound_require(sound, sample);
    if (state == LOAD_READY)
        return (Ingredient){sample, .is_playable = true};
    if (state == LOAD_PENDING)
        loading_await(sound, sample);
    recipe->is_loading |= state == LOAD_PENDING;
    sample_release(sample);
    return (Ingredient){0};
}

static Ingredient take_part(Thing *part)
{
    return part ? (Ingredient){NULL, keep(part), measures_of(part)->is_playable} : (Ingredient){0};
}

static Recipe *build(Thing *sound)
{
    Tree *tree = sound->tree;
    const Setting *param = thing_own(sound, KEY_SWITCH), *input = thing_own(sound, KEY_INPUT);
    const Measures measures = *measures_of(sound);
    int count = sound_part_count(sound);
    Recipe *recipe = g_malloc(sizeof(Recipe) + count * sizeof(Ingredient));
    *recipe = (Recipe){
        .curves = traits_curves(sound),
        .chances = chances_of(sound),
        .order = (Order)thing_number(sound, KEY_ORDER),
        .param = param ? implicit_param_slot(tree, param->words[0]) : NO_SLOT,
        .tail = keep(things_find_named(tree, thing_own(sound, KEY_TAIL))),
        .input = input ? (int32_t)input->numbers[0] - 1 : NO_SLOT,
        .entry = (Frame)measures.entry,
        .exit = timeline_frames(&tree->timeline, thing_number(sound, KEY_EXIT)),
        .holds_sounds = thing_own(sound, KEY_PARTS),
        .is_looping = thing_number(sound, KEY_LOOP),
        .has_laps = sound_has_laps(sound),
        .lead = measures.lead,
        .length = measures.length,
        .longest = measures.longest,
        .has_markers = measures.has_markers,
        .is_loading = measures.is_loading,
        .count = count,
    };
    for (int i = 0; i < RECIPE_GLIDES; i++)
        recipe->glides[i] = *glide_of(sound, RECIPE_KEYS[i]);
    if (thing_number(sound, KEY_MUTE))
        recipe->glides[GLIDE_GAIN] = glide_holding(0);
    double offset = thing_number(sound, KEY_OFFSET);
    for (int i = 0; i < 2; i++)
        recipe->offset[i] =
            (MAX(offset, 0) + thing_number_at(sound, KEY_RANDOM_OFFSET, i)) * tree->timeline.rate +
            (i && offset == THE_WORD ? measures.length : 0);
    for (int i = 0; i < count; i++)
        recipe->ingredients[i] = recipe->holds_sounds ? take_part(sound_part(sound, i))
                                 : input              ? (Ingredient){.is_playable = true}
                                         : take_file(sound, sound_samples(sound)->pdata[i], recipe);
    add_markers(sound, recipe);
    return recipe;
}

// One that has left the scene keeps its last recipe while its players fade out.
void recipe_lend(Thing *thing)
{
    Sound *sound = (Sound *)thing;
    if (is_wanted(sound) ? !thing->section : !sound->lent_to)
        return;
    Recipe *recipe = is_wanted(sound) ? build(thing) : NULL;
    sound->lent_to = recipe ? thing->tree->engine_number + 1 : 0;
    if (!recipe)
        g_clear_pointer(&thing->glides, g_array_unref);
    thing_send(thing, (Command){COMMAND_LEND, LOAN_RECIPE, .loan = recipe});
}

void recipe_renew(Thing *sound)
{
    if (is_wanted((Sound *)sound))
        thing_mark(sound);
}

void recipes_renew_all(Tree *tree)
{
    measures_forget(tree);
    FOR_EACH_THING (Sound, sound, tree, KIND_SOUND) {
        // One that is only now leaving the scene may still be sounding.
        sound->is_kept &= sound->thing.section || sound->thing.earlier;
        if (sound->lent_to)
            thing_mark(&sound->thing);
    }
}

static void renew_holders(Thing *sound, GHashTable *seen)
{
    if (!g_hash_table_add(seen, sound))
        return;
    if (((Sound *)sound)->lent_to)
        thing_mark(sound);
    g_autoptr(GPtrArray) holders = users_of(sound);
    for (guint i = 0; i < holders->len; i++)
        renew_holders(holders->pdata[i], seen);
}

void recipe_renew_with_holders(Thing *sound)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    measures_forget(sound->tree);
    renew_holders(sound, seen);
}

static bool glides(KeyId key)
{
    for (int i = 0; i < RECIPE_GLIDES; i++)
        if (RECIPE_KEYS[i] == key)
            return true;
    return false;
}

void recipe_follow_key(Thing *sound, KeyId key, Pace pace)
{
    Tree *tree = sound->tree;
    Glide *glide = property_glide(sound, key);
    if (glide)
        glide_start(glide, tree->timeline.now,
                    (Move){rule_to_engine(key, thing_number(sound, key)),
                           timeline_frames(&tree->timeline, pace.seconds),
                           KEYS[key].timing == TIMING_SECONDS_SHAPE ? pace.shape : FADE_LINEAR});
    bool shapes_holders = key == KEY_ORDER || key == KEY_SWITCH || key == KEY_TAIL ||
                          key == KEY_ENTRY || key == KEY_EXIT || key == KEY_STREAM ||
                          key == KEY_LOOP_POINTS;
    // An edit renews them all by itself.
    if (shapes_holders && sound->earlier == sound->section && ((Sound *)sound)->lent_to)
        recipe_renew_with_holders(sound);
    else if (shapes_holders || key == KEY_REPEAT)
        measures_forget(tree);
    recipe_renew(sound);
}

void recipe_dump(Thing *thing, DumpLines *lines)
{
    const Sound *sound = (Sound *)thing;
    if (!sound->has_dice)
        return;
    dump_add(lines, INTEGER_ATOM(sound->dice.seed));
    dump_add(lines, INTEGER_ATOM(sound->dice.turn));
    dump_line(lines, thing, KEY_TURN);
}

bool recipe_act(Thing *thing, const Request *request)
{
    Sound *sound = (Sound *)thing;
    const Setting *verb = request->setting;
    if (verb->key == KEY_TURN) {
        sound->dice = (Dice){(uint32_t)verb->numbers[0], (uint32_t)verb->numbers[1]};
        sound->has_dice = true;
    } else if (verb->key == KEY_UNDERWAY) {
        KeyId key;
        Glide glide;
        if (underway_read(thing->tree, verb, &key, &glide) && glides(key)) {
            glide.to = rule_to_engine(key, thing_number(thing, key));
            *glide_of(thing, key) = glide;
            recipe_renew(thing);
        }
    }
    return verb->key == KEY_TURN || verb->key == KEY_UNDERWAY;
}
