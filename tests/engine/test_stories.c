// A streamed, switched, repeating sound behind a swinging door, heard by two listeners through
// effects, is paused, while the schema's properties are set in turn. Each such story is
// played twice. The second time the server also sheds the sound, reloads, and is restored from its
// dump, and afterwards none of that may be heard.

#include <string.h>

#include "daemon/dsp/kernels/block.h"
#include "tests/support/drawing.h"
#include "tests/support/stage.h"

enum {
    STEPS = 60,
    PROPERTIES_EACH = 20,
    WINDOWS = 4,
    FILE_FRAMES = 30 * STAGE_RATE,
    OTHER_VOICES = 3
};
enum { LOW = 200, HIGH = 350 }; // the two files, in Hz

// A dump is taken between segments, where the engine smooths a jump.
#define STEP (4.0 * segment_frames(STAGE_RATE) / STAGE_RATE)
#define SETTLED (STEPS * STEP + 1.8)
#define WINDOW 0.1

static const char SCENE[] =
    "[server]\nvoices = %d\nemitters = 256\n%s[output x]\n%s"
    "[listener]\nposition = 0 0 3\n[listener x]\nposition = -2 0 2\n"
    "[geometry room]\nbox = 0 0 0 12 10 11\nmaterial = tile\n"
    "[geometry y]\nbox = -2.5 0 0 7 10 0.2\nmaterial = wood\n"
    "[geometry x]\nbox = 2.5 0 0 5 10 0.05\nposition = 1 0 0\nmaterial = wood\n"
    "[sound x]\nfile = low.wav\nstream = yes\noffset = 1\n[sound z]\nfile = high.wav\nstream = "
    "yes\noffset = 1\n"
    "[sound y]\nsounds = x z\nswitch = ground\nrepeat = 0.3 0.5\nrandom_db = -6 0\n"
    "[param ground]\nchoices = gravel planks\n[param x]\n"
    "[emitter x]\nsound = y\nposition = -1 0 -3\nbus = x\ntags = x\n"
    "[emitter y]\nsound = hum\nloop = yes\ngain = 0.01\n"
    "[emitter alarm]\nsound = hum\nloop = yes\ngain = 0.001\nvoice_priority = 1000000\n"
    "[bus x]\nparent = world\neffects = x y z\n[bus y]\n[bus master]\ngain = 0.3\n"
    "[effect x]\ntype = compressor\nthreshold = -50\n[effect y]\ntype = delay\ntime = 0.02\nmix = "
    "0.3\n"
    "[effect z]\ntype = peak\ndb = 6\n[effect w]\ntype = drive\n"
    "[curve x]\ninput = x\npoints = 0 0, 1 -3\n[curve y]\ninput = distance\npoints = 0 0, 9 -3\n"
    "[path x]\npoints = 0 0 -2, 3 1 -1, -1 0 -4\n[path y]\npoints = 1 0 1, 0 0 4, -1 0 1\n"
    "[ambience x]\nsound = hum\ngain = 0.01\n[scatter x]\nsound = blip\ngain = 0\n"
    "[reverb x]\ndecay = 0.2\n[detector y]\nmatch = x\n";

typedef struct {
    char *rig;
    bool has_rooms, is_engine_new;
    uint32_t seed;
    const char *pauser;
    double swing;                                      // degrees
    int pause, resume, shed, relieve, reload, restore; // steps
    char *property[STEPS];                             // a message, or NULL
} Story;

// What is seen to happen to the sound, so that no story passes for want of it.
typedef enum {
    STREAMED,
    SWITCHED,
    REPEATED,
    HIDDEN,
    SWUNG,
    COMPRESSED,
    PAUSED,
    SHED,
    RELOADED,
    RESTORED,
    FEATURES
} Feature;

typedef struct {
    Kind kind;
    KeyId key;
} Property;

static bool is_left_out(KeyId key)
{
    // These can make an effect remember the shedding for longer than a story waits.
    if (key == KEY_ECHO_TIME || key == KEY_FEEDBACK || key == KEY_DECAY ||
        key == KEY_EFFECT_ATTACK || key == KEY_EFFECT_RELEASE)
        return true;
    // A plain loop takes these up at its next start, and a restart of the server is one.
    return key == KEY_ENTRY || key == KEY_EXIT || key == KEY_LOOP_POINTS || key == KEY_SWITCH ||
           key == KEY_REPEAT;
}

static GArray *shuffle_properties(void)
{
    GArray *deck = g_array_new(FALSE, FALSE, sizeof(Property));
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        for (KeyId key = 0; key < KEY_COUNT; key++)
            if (can_be_drawn(kind, key) && KEYS[key].access == ACCESS_PROPERTY && !is_left_out(key))
                g_array_insert_vals(deck, random_below((int)deck->len + 1), &(Property){kind, key},
                                    1);
    return deck;
}

static char *write_scene(const Story *story, bool is_edited)
{
    char *text = g_strdup_printf(SCENE, 32 + (is_edited && story->is_engine_new), story->rig,
                                 story->has_rooms ? "[acoustics]\n" : "");
    stage_write_scene(text);
    return text;
}

static void open_story(const Story *story)
{
    g_autofree char *scene = write_scene(story, false);
    stage_open_with(scene,
                    (StageOptions){.seed = story->seed, .period = 1 + (int)story->seed % 600});
    draw_for_open_stage();
}

static int some_step(int first, int end)
{
    return first + random_below(end - first);
}

// It leaves the story open.
static Story invent_story(int number, GArray *deck)
{
    static const char *const pausers[] = {"emitter", "tag", "bus"};
    Story story = {.rig = stage_rig(number % STAGE_RIGS), .has_rooms = number % 5 == 4};
    story.is_engine_new = random_below(2);
    story.seed = random_below(1000);
    story.pauser = pausers[random_below(3)];
    story.swing = random_between(20, 80);
    story.pause = some_step(10, 40);
    story.resume = story.pause + some_step(2, 10);
    story.shed = some_step(3, story.pause - 3);
    story.relieve = some_step(story.shed + 3, STEPS);
    story.restore = some_step(story.shed + 3, STEPS);
    story.reload = (story.restore + some_step(1, STEPS)) % STEPS;
    open_story(&story);
    for (int i = 0; i < PROPERTIES_EACH && deck->len; i++) {
        Property property = g_array_index(deck, Property, deck->len - 1);
        g_array_set_size(deck, deck->len - 1);
        GString *text = g_string_new(NULL);
        draw_message(text, property.kind, property.key);
        int step = i * STEPS / PROPERTIES_EACH + random_below(STEPS / PROPERTIES_EACH);
        story.property[step] = g_string_free(text, FALSE);
    }
    return story;
}

static void clear_story(Story *story)
{
    g_free(story->rig);
    for (int step = 0; step < STEPS; step++)
        g_free(story->property[step]);
}

static void print_story(const Story *story)
{
    print_error("%s%sWith seed %u, the %s is paused from step %d to %d. It is shed from %d to %d, "
                "reloaded at %d%s, and restored at %d.\n",
                story->rig, story->has_rooms ? "[acoustics]\n" : "", story->seed, story->pauser,
                story->pause, story->resume, story->shed, story->relieve, story->reload,
                story->is_engine_new ? " with a new engine" : "", story->restore);
    for (int step = 0; step < STEPS; step++)
        if (story->property[step])
            print_error("%d: %s\n", step, story->property[step]);
}

static void send_step(const Story *story, int step, double now)
{
    stage_send(now, "/geometry/x/rotation %g", story->swing * fabs(sin(step * 0.07)));
    if (step % 20 == 10)
        stage_try(now, "/param/ground %s", step == 30 ? "gravel" : "planks");
    if (step == story->pause || step == story->resume)
        stage_send(now, "/%s/x/pause %d", story->pauser, step == story->pause);
    if (step == story->restore + 1)
        stage_send(now, "/server/seed 1"); // a dump does not keep the draws that are yet to be made
    // What a virtual container has skipped would else be worked out with the new value.
    stage_try(now, "/emitter/x/time");
    if (story->property[step])
        stage_try(now, "%s", story->property[step]);
}

// What follows the address in the answer, as an output hears it. It is empty if there is none.
static const char *ask(double now, const char *output, const char *address)
{
    stage_replies();
    stage_try(now, "/output/%s/get %s", output, address);
    const char *reply = strstr(stage_replies(), address);
    return reply ? reply + strlen(address) + 1 : "";
}

static double ask_number(double now, const char *output, const char *address)
{
    return g_ascii_strtod(ask(now, output, address), NULL);
}

static bool is_heard_by_both(double now)
{
    return ask_number(now, "main", "/emitter/x/level") > 1e-4 &&
           ask_number(now, "x", "/emitter/x/level") > 1e-4;
}

static bool is_in_state(double now, const char *state)
{
    return g_str_has_prefix(ask(now, "main", "/emitter/x/state"), state);
}

static void limit_voices(int count)
{
    engine_limit_voices(control_engine(stage_control()), count);
}

// Returns when the story began, in the time of the stage that it leaves open.
static double play_story(const Story *story, bool is_troubled, bool *seen)
{
    double began = 0, last_route = 0;
    for (int step = 0; step < STEPS; step++) {
        double now = began + step * STEP;
        send_step(story, step, now);
        bool is_paused = is_in_state(now, "paused"), is_heard = is_paused || is_heard_by_both(now);
        if (!is_troubled) {
            double route = ask_number(now, "main", "/emitter/x/route");
            seen[STREAMED] |= is_heard && ask_number(now, "main", "/status/memory") <
                                              FILE_FRAMES * sizeof(float) / 1e6;
            seen[REPEATED] |=
                is_heard && ask_number(now, "main", "/status/voices") >= OTHER_VOICES + 2;
            seen[PAUSED] |= is_paused;
            seen[SWUNG] |= is_heard && route > 0 && last_route > 0 && route != last_route;
            seen[HIDDEN] |= is_heard &&
                            strstr(ask(now, "main", "/emitter/x/explain"), "through walls") &&
                            strstr(ask(now, "x", "/emitter/x/explain"), "through walls");
            seen[COMPRESSED] |= ask_number(now, "main", "/effect/x/reduction") != 0 &&
                                ask_number(now, "x", "/effect/x/reduction") != 0;
            last_route = route;
            continue;
        }
        seen[SHED] |= is_heard && is_in_state(now, "virtual") &&
                      engine_voice_counts(control_engine(stage_control())).shed;
        if (step == story->reload) {
            g_free(write_scene(story, true));
            stage_send(now, "/server/reload");
            seen[RELOADED] = is_heard;
        }
        if (step == story->restore) {
            g_auto(GStrv) dump = stage_dump(now);
            g_autofree char *scene = write_scene(story, step >= story->reload);
            stage_restore(scene, dump);
            began = -step * STEP;
            seen[RESTORED] = is_heard;
        }
        limit_voices(step >= story->shed && step < story->relieve ? 1 : 64);
    }
    limit_voices(64);
    return began;
}

// The level of each channel in each window.
static GArray *measure(double from)
{
    GArray *levels = g_array_new(FALSE, FALSE, sizeof(double));
    for (int channel = 0; channel < stage_channels(); channel++) {
        for (int i = 0; i < WINDOWS; i++) {
            double level = stage_rms(channel, from + i * WINDOW, from + (i + 1) * WINDOW);
            g_array_append_val(levels, level);
        }
    }
    return levels;
}

// The story must just have been opened.
static bool leaves_no_trace(const Story *story, bool *seen, bool says_why)
{
    play_story(story, false, seen);
    g_autoptr(GArray) expected = measure(SETTLED);
    double loudest = 0;
    for (guint i = 0; i < expected->len; i++)
        loudest = fmax(loudest, g_array_index(expected, double, i));
    seen[SWITCHED] = MIN(stage_amplitude(0, LOW, 0, 2), stage_amplitude(0, HIGH, 0, 2)) >
                     2 * stage_amplitude(0, (LOW + HIGH) / 2.0, 0, 2);

    bool has_rooms = stage_ask(SETTLED + (WINDOWS + 1) * WINDOW, "/acoustics/enabled");

    // A room is measured by random rays, which a new start throws anew.
    double tolerance = (has_rooms ? 0.35 : 0.02) * loudest + 1e-7;
    open_story(story);
    g_autoptr(GArray) levels = measure(play_story(story, true, seen) + SETTLED);
    for (guint i = 0; i < expected->len; i++) {
        double level = g_array_index(levels, double, i), right = g_array_index(expected, double, i);
        if (fabs(level - right) <= tolerance)
            continue;
        if (says_why)
            print_error("channel %u is at %g in window %u, not %g\n", i / WINDOWS, level,
                        i % WINDOWS, right);
        return false;
    }
    return true;
}

// Tells it without the properties that do not matter.
static void fail_with(Story *story)
{
    bool seen[FEATURES] = {false};
    for (int step = 0; step < STEPS; step++) {
        if (!story->property[step])
            continue;
        char *property = g_steal_pointer(&story->property[step]);
        open_story(story);
        if (leaves_no_trace(story, seen, false))
            story->property[step] = property;
    }
    print_story(story);
    open_story(story);
    leaves_no_trace(story, seen, true);
    fail();
}

// A second of a tone in noise. It lies past what a stream holds of its start, in so long a file
// that loading it would show.
static void write_sound(const char *name, double hertz)
{
    g_autofree float *samples = g_new0(float, FILE_FRAMES);
    for (int i = 0; i < STAGE_RATE; i++)
        samples[STAGE_RATE + i] =
            (float)((0.3 * tone_at(hertz, 0, (double)i / STAGE_RATE) + random_between(-0.5, 0.5)) *
                    sin(M_PI * i / STAGE_RATE));
    soundfile_write_samples(name, (ToneFile){.frames = FILE_FRAMES}, samples);
}

static void shedding_reloads_and_restarts_leave_no_trace(void **state G_GNUC_UNUSED)
{
    write_sound("low.wav", LOW);
    write_sound("high.wav", HIGH);
    int stories = 0, whole = 0;
    for (int round = 0; round < random_rounds(); round++) {
        g_autoptr(GArray) deck = shuffle_properties();
        for (; deck->len; stories++) {
            Story story = invent_story(stories, deck);
            bool seen[FEATURES] = {false}, has_all = true;
            if (!leaves_no_trace(&story, seen, false))
                fail_with(&story);
            for (Feature feature = 0; feature < FEATURES; feature++)
                has_all &= seen[feature];
            whole += has_all;
            clear_story(&story);
        }
    }
    print_message("%d of %d stories had every feature\n", whole, stories);
    // In the others, a property has silenced the sound or brought it into sight.
    assert_true(4 * whole >= stories);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shedding_reloads_and_restarts_leave_no_trace),
    };
    return stage_run_tests(tests);
}
