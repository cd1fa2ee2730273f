// What must hold whatever is sent and however the scene is edited. Both are drawn from the schema.

#include <string.h>

#include "tests/support/drawing.h"
#include "tests/support/stage.h"

enum { VOICES = 6, MESSAGES = 1500 };

static bool accepted[KIND_COUNT][KEY_COUNT];

static const char *const SECTIONS[] = {
    "[sound x]\nfile = hum.wav\nfile = noise1.wav\n",
    "[sound y]\nsounds = pair z x\n",
    "[sound z]\nsounds = blip hum44\norder = together\nmarker = 0.01 here\n",
    "[sound hum44]\nloop = yes\ngain = 16\n",
    "[emitter x]\nsound = hum44\n",
    "[emitter y]\nsound = pair\n",
    "[ambience x]\nsound = pair\n",
    "[scatter x]\nsound = blip\n",
    "[listener x]\n",
    "[listener y]\n",
    "[reverb x]\n",
    "[reverb y]\n",
    "[emitter N]\nsound = hum44\n", // for /adm/obj/N
    "[path x]\npoints = 0 0 -2, 3 1 0, -1 0 2\n",
    "[path y]\npoints = 1 0 0, 0 0 1, -1 0 0\nclosed = yes\nshape = smooth\n",
    "[tag x]\n",
    "[param x]\n",
    "[effect x]\ntype = compressor\n",
    "[effect y]\ntype = delay\n",
    "[effect z]\ntype = peak\n",
    "[effect w]\ntype = convolution\nfile = blip.wav\n",
    "[bus x]\n",
    "[bus y]\nparent = world\n",
    "[curve x]\ninput = x\npoints = 0 0, 1 -1\n",
    "[curve y]\ninput = release_time\npoints = 0 0, 0.1 -1\n",
    "[cue x]\ndo = /play blip\ndo = /at beat /cue/x\n",
    "[geometry x]\nfile = wall.obj\n",
    "[geometry y]\nbox = 0 0 0 12 10 11\n",
    "[acoustics]\n",
    "[detector y]\nmatch = wall\n",
};

static bool has_error(const char *faults)
{
    g_auto(GStrv) lines = g_strsplit(faults, "\n", -1);
    for (char **line = lines; *line; line++)
        if (!strstr(*line, ": warning: "))
            return true;
    return false;
}

// Most of those sections, each with one more key.
static char *invent_scene(const char *rig)
{
    GString *text = g_string_new(NULL);
    do {
        g_string_printf(text, "[server]\nvoices = %d\n%s", VOICES, rig);
        for (size_t i = 0; i < G_N_ELEMENTS(SECTIONS); i++) {
            Kind kind;
            g_autofree char *word = g_strndup(SECTIONS[i] + 1, strcspn(SECTIONS[i] + 1, " ]"));
            assert_true(schema_find_kind(word, true, &kind, NULL));
            if (random_below(5) == 0)
                continue;
            g_string_append(text, SECTIONS[i]);
            KeyId key = draw_property(kind);
            if (key == KEY_COUNT || random_below(2))
                continue;
            g_string_append_printf(text, "%s =", KEYS[draw_member(key)].name);
            draw_value(text, key);
            g_string_append_c(text, '\n');
        }
    } while (has_error(stage_faults(text->str)));
    return g_string_free(text, FALSE);
}

static double send_anything(const char *rig, char **scene)
{
    double now = 0;
    for (int i = 0; i < MESSAGES; i++) {
        now += random_below(2) ? random_between(0, 0.004) : 0;
        Kind kind;
        KeyId key;
        draw_key(&kind, &key);
        bool is_reload = key == KEY_RELOAD || key == KEY_SAVED;
        if (is_reload) {
            g_free(*scene);
            *scene = invent_scene(rig);
        }
        if (random_below(100) == 0)
            engine_limit_voices(control_engine(stage_control()), 1 + random_below(VOICES));
        g_autoptr(GString) text = g_string_new(NULL);
        draw_message(text, kind, key);
        if (!is_reload && random_below(8) == 0)
            draw_any_message(g_string_append(text, " | "));
        accepted[kind][key] |= !*stage_try(now, "%s", text->str);
    }
    return now;
}

static double check_one_run(const char *rig)
{
    g_autofree char *scene = invent_scene(rig);
    stage_open_with(scene,
                    (StageOptions){.seed = random_below(1000), .period = 1 + random_below(600)});
    draw_for_open_stage();
    double end = send_anything(rig, &scene) + 0.2, loudest = 0;
    stage_try(end, "/server/sync all");

    g_auto(GStrv) dump = stage_dump(end);

    // Every voice must be there to be had again.
    engine_limit_voices(control_engine(stage_control()), VOICES);
    stage_send(end, "/server/panic");
    assert_near(stage_ask(end + 0.03, "/status/emitters"), 0, 0);
    g_autofree char *empty = g_strdup_printf("[server]\nvoices = %d\n%s", VOICES, rig);
    stage_write_scene(empty);

    stage_send(end + 0.03, "/server/reload | /server/reset");
    for (int i = 0; i < VOICES; i++)
        stage_send(end + 0.06, "/play pair");
    assert_near(stage_ask(end + 0.06, "/status/voices"), VOICES, 0);

    for (int channel = 0; channel < stage_channels(); channel++) {
        assert_between(stage_rms(channel, 0, end + 0.1), 0, 1);
        loudest = fmax(loudest, stage_peak(channel, 0, end + 0.1));
    }
    stage_restore(scene, dump);
    return loudest;
}

static void nothing_passes_the_ceiling_leaks_a_voice_or_spoils_a_dump(void **state)
{
    (void)state;
    double loudest = 0;
    for (int i = 0; i < random_rounds() * STAGE_RIGS; i++) {
        g_autofree char *first = stage_rig(i % STAGE_RIGS);
        g_autofree char *rig = g_strconcat(first, i % 3 ? "[output x]\n" : "", NULL);
        loudest = fmax(loudest, check_one_run(rig));
    }
    assert_between(loudest, 0.8, pow(10, -1.0 / 20) + 1e-6);
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        for (KeyId key = 0; key < KEY_COUNT; key++)
            if (can_be_drawn(kind, key) && !accepted[kind][key])
                fail_msg("`%s` of %s was never tried", KEYS[key].name, KINDS[kind].name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_passes_the_ceiling_leaks_a_voice_or_spoils_a_dump),
    };
    return stage_run_tests(tests);
}
