#include "daemon/engine/parts/parts.h"

#include "daemon/engine/parts/colour.h"
#include "daemon/engine/parts/notes.h"
#include "daemon/engine/parts/timing.h"
#include "daemon/engine/state.h"

const Recipe *recipe_of(const Engine *engine, uint32_t sound)
{
    static const Recipe blank = {
        .glides[GLIDE_GAIN] = {1, 1}, .param = NO_SLOT, .tail = NO_SLOT, .input = NO_SLOT};
    const Recipe *recipe = engine->performances.recipes[sound];
    return recipe ? recipe : &blank;
}

bool part_is_within(const Performance *performance, const SoundPart *part, const SoundPart *top)
{
    while (top && part->depth > top->depth)
        part = part_holder(performance, part);
    return part == top;
}

bool part_loops(const Performance *performance, const SoundPart *part)
{
    if (!(part->flags & PART_TAKES_LOOP))
        return false;
    while (part->holder != NO_SLOT)
        part = part_holder(performance, part);
    return part_follows_emitter(performance, part, OWNS_LOOP)
               ? performance->emitter->traits->is_looping
               : part_recipe(performance, part)->is_looping;
}

Chances part_chances(const Performance *performance, const SoundPart *part)
{
    Chances chances = part_recipe(performance, part)->chances;
    const Terms *terms = &performance->terms;
    if (part->depth > (part->flags & PART_IS_BODY ? 1 : 0))
        return chances;
    if (terms->owns & OWNS_DB)
        memcpy(chances.db, terms->chances.db, sizeof chances.db);
    if (terms->owns & OWNS_PITCH)
        memcpy(chances.pitch, terms->chances.pitch, sizeof chances.pitch);
    if (terms->owns & OWNS_INTERVAL)
        memcpy(chances.interval, terms->chances.interval, sizeof chances.interval);
    return chances;
}

static Frame note_entry(const Performance *performance, const SoundPart *note)
{
    Frame entry = 0;
    for (const SoundPart *part = note; part && !entry; part = part_lender(performance, part))
        entry = part_recipe(performance, part)->entry;
    return entry;
}

Frame note_exit(const Performance *performance, const SoundPart *note)
{
    Frame exit = 0;
    for (const SoundPart *part = note; part && !exit; part = part_lender(performance, part))
        exit = part_recipe(performance, part)->exit;
    return exit > note_entry(performance, note) ? exit : 0;
}

void part_end(Performance *performance, SoundPart *part)
{
    SoundPart *holder = part_holder(performance, part);
    int index = part_index(performance, part);
    double *exit = index == performance->root                ? &performance->exit
                   : holder && part->flags & PART_IS_CURRENT ? &holder->exit
                                                             : NULL;
    double own = exit ? timing_exit(performance, part, -INFINITY) : INFINITY;
    if (exit && isfinite(own))
        *exit = MAX(*exit, own);
    if (part->flags & PART_HAS_BEGUN)
        note_release_voices(performance, part);
    if (part->sample)
        sample_release(part->sample);
    if (holder)
        holder->children--;
    performance->root = performance->root == index ? NO_SLOT : performance->root;
    performance->incoming = performance->incoming == index ? NO_SLOT : performance->incoming;
    part->form = FORM_NONE;
    performance->live--;
    while (performance->used && performance->parts[performance->used - 1].form == FORM_NONE)
        performance->used--;
}

void part_drop(Performance *performance, SoundPart *top)
{
    int index = part_index(performance, top);
    FOR_EACH_PART (part, performance)
        if (part->holder == index)
            part_drop(performance, part);
    if (!top)
        return;
    top->flags &= ~PART_IS_CURRENT;
    part_end(performance, top);
}

static void make_room(Performance *performance)
{
    SoundPart *oldest = NULL;
    FOR_EACH_PART (part, performance)
        if (part->form == FORM_NOTE && part->flags & PART_HAS_BEGUN &&
            (!oldest || part->began < oldest->began))
            oldest = part;
    if (oldest)
        part_end(performance, oldest);
}

SoundPart *part_add(Performance *performance, SoundPart *holder, uint32_t sound, unsigned flags)
{
    if (performance->live == performance->terms.part_room)
        make_room(performance);
    if (performance->live == performance->terms.part_room || (holder && holder->depth == DEPTH_MAX))
        return NULL;
    SoundPart *part = performance->parts;
    while (part < performance->parts + performance->used && part->form != FORM_NONE)
        part++;
    bool is_bound = holder && !(flags & PART_IS_TAIL);
    *part = (SoundPart){
        .form = FORM_GROUP,
        .depth = holder ? holder->depth + 1 : 0,
        .flags = flags,
        .holder = (int16_t)part_index(performance, holder),
        .sound = sound,
        .gain = 1,
        .began = (double)MAX(performance->time, performance->skipped_to),
        .entered = -INFINITY,
        .exit = -INFINITY,
        .marked = -INFINITY,
        .released = is_bound ? holder->released : INFINITY,
        .ends = is_bound ? holder->ends : INFINITY,
        .fade = glide_holding(1),
    };
    if (holder)
        holder->children++;
    performance->used = MAX(performance->used, part_index(performance, part) + 1);
    performance->live++;
    return part;
}

// A lap is no new start. The emitter's own start is moved on as a whole, by part_align().
static bool has_offset(const Performance *performance, const SoundPart *note)
{
    const SoundPart *top = note;
    while (top->flags & PART_IS_BODY)
        top = part_holder(performance, top);
    bool is_lap = top->form == FORM_PLAYLIST && isfinite(top->entered);
    return !is_lap && !(top->holder == NO_SLOT && performance->is_skipping);
}

static void start_note(Performance *performance, SoundPart *note, int file, Dice dice, double entry)
{
    const Recipe *recipe = part_recipe(performance, note);
    note->form = FORM_NOTE;
    note->file = file;
    note->sample = recipe->ingredients[file].sample;
    if (note->sample)
        sample_retain(note->sample);
    int32_t step = note_step(performance, note);
    double speed = (double)step / UNIT_STEP, lead = (double)note_entry(performance, note);
    double offset =
        has_offset(performance, note) ? round(dice_draw(dice, DRAW_OFFSET, recipe->offset)) : 0;
    note->flags |= offset > 0 ? PART_IS_OFFSET : 0;
    // What goes on from another note is as late as that was.
    if (note->sample && !(note->flags & PART_IS_JOINED))
        entry += (double)note_flight(performance);
    note->entered = step == UNIT_STEP ? round(entry) : entry;
    double place = lead + offset + ((double)performance->time - note->entered) * speed;
    note->playhead = playhead_new(performance->origin + performance->time, (Frame)floor(place),
                                  part_loops(performance, note));
    note->playhead.stride.fraction = (uint32_t)((place - floor(place)) * UNIT_STEP);
    playhead_set_step(&note->playhead, step);
    note->early = note_head_start(performance, note);
    note->marked = note->began;
    note->began = MAX(note->began, note->entered - lead / speed);
}

// A switch that counts past its parts plays the nearest. A file that has failed is passed over.
static int pick(const Performance *performance, const Recipe *recipe, Dice dice)
{
    if (recipe->param != NO_SLOT)
        return (int)CLAMP(roundf(colour_param(performance, recipe->param)), 0, recipe->count - 1);
    int picked = dice_pick(dice, recipe->order, recipe->count);
    for (int left = recipe->count; left > 1 && !recipe->ingredients[picked].is_playable; left--)
        picked = (picked + 1) % recipe->count;
    return picked;
}

static void fill(Performance *performance, SoundPart *part, Dice dice, double entry)
{
    const Recipe *recipe = part_recipe(performance, part);
    part->entered = part->exit = entry;
    if (recipe->count == 0)
        return;
    bool are_layers =
        recipe->order == ORDER_TOGETHER && recipe->param == NO_SLOT && recipe->count > 1;
    int first = are_layers ? 0 : pick(performance, recipe, dice);
    for (int i = first; i < (are_layers ? recipe->count : first + 1); i++) {
        const Ingredient *ingredient = &recipe->ingredients[i];
        if (!ingredient->is_playable)
            continue;
        unsigned flags = (part->flags & (PART_TAKES_LOOP | PART_IS_JOINED)) | PART_IS_CURRENT |
                         (!are_layers || i == recipe->longest ? PART_LEADS : 0);
        Order order = recipe->param != NO_SLOT ? ORDER_TOGETHER : recipe->order;
        SoundPart *inner =
            recipe->holds_sounds
                ? part_start(performance, part, ingredient->sound,
                             dice_of_part(dice, order, recipe->count, i), flags, entry)
            : are_layers ? part_add(performance, part, part->sound, flags | PART_IS_BODY)
                         : part;
        if (!inner)
            return;
        if (!recipe->holds_sounds)
            start_note(performance, inner, i, dice, entry);
    }
}

void part_close_lap(Performance *performance, SoundPart *part)
{
    int index = part_index(performance, part);
    FOR_EACH_PART (inner, performance) {
        if (inner->holder == index)
            inner->flags &= ~PART_IS_CURRENT;
        if (inner->form == FORM_REPEAT && inner != part && part_is_within(performance, inner, part))
            inner->flags |= PART_IS_OVER;
    }
}

void part_start_lap(Performance *performance, SoundPart *part, double entry)
{
    bool is_repeat = part->form == FORM_REPEAT, is_first = isinf(part->exit);
    bool is_joined = is_first ? part->flags & PART_IS_JOINED : !is_repeat;
    Dice dice = part->dice;
    part_close_lap(performance, part);
    part->dice.turn++;
    part->entered = is_first && !is_repeat ? -INFINITY : entry;
    part->exit = entry + LAP_SECONDS_MIN * performance->engine->config.rate;
    part_start(performance, part, part->sound, dice,
               PART_IS_BODY | PART_IS_CURRENT | PART_LEADS | (is_joined ? PART_IS_JOINED : 0),
               is_repeat && !is_joined ? round(entry) : entry);
}

SoundPart *part_start(Performance *performance, SoundPart *holder, uint32_t sound, Dice dice,
                      unsigned flags, double entry)
{
    SoundPart *part = part_add(performance, holder, sound, flags);
    if (!part)
        return NULL;
    Chances chances = part_chances(performance, part);
    bool is_body = flags & PART_IS_BODY;
    if (!is_body && chances.interval[1] > 0)
        part->form = FORM_REPEAT;
    else if (flags & PART_TAKES_LOOP && part_recipe(performance, part)->has_laps)
        part->form = FORM_PLAYLIST;
    // Each repeat is a start, and draws anew.
    if (is_body ? holder->form == FORM_REPEAT : part->form != FORM_REPEAT) {
        part->gain = db_to_gain((float)dice_draw(dice, DRAW_DB, chances.db));
        part->pitch = (float)dice_draw(dice, DRAW_PITCH, chances.pitch);
    }
    if (part->form == FORM_GROUP) {
        fill(performance, part, dice, entry);
        return part;
    }
    bool recurs = part->form == FORM_REPEAT || part_loops(performance, part);
    part->dice = recurs ? dice_of_series(dice) : dice;
    part_start_lap(performance, part, entry);
    return part;
}

void part_align(Performance *performance, SoundPart *top, double skip)
{
    double lead = 0;
    FOR_EACH_PART (note, performance)
        if (note->form == FORM_NOTE && part_is_within(performance, note, top))
            lead = MAX(lead, (double)note_entry(performance, note) / note_speed(note));
    double speed = skip > 0 ? (double)note_step(performance, top) / UNIT_STEP : 1;
    Frame shift = (Frame)ceil(lead) - llround(skip / speed);
    Frame anchor = performance->time + MIN(shift, 0);
    FOR_EACH_PART (part, performance) {
        if (!part_is_within(performance, part, top))
            continue;
        part->entered += (double)shift;
        part->exit += (double)shift;
        if (part->form != FORM_NOTE)
            continue;
        part->playhead.at += shift;
        playhead_advance(&part->playhead, part->sample, performance->origin + anchor,
                         performance->engine->segment);
        part->began = MAX(part->began,
                          part->entered - (double)note_entry(performance, part) / note_speed(part));
    }
    if (shift < 0)
        performance->skipped_to = performance->time;
    performance->time = anchor;
    performance->behind_since = MIN(performance->behind_since, anchor);
}
