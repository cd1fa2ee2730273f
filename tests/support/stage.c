#include "tests/support/stage.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/base/log.h"
#include "daemon/scene/reader.h"
#include "protocol/text/score.h"

enum { BUNDLE_MAX = 64 };

static struct {
    Offline *offline;
    int rate, channels;
    GArray *audio[CHANNELS_MAX];
    GString *replies, *refusals, *log, *shown;
} stage;

void check_contains(const char *text, const char *words, const char *file, int line)
{
    if (strstr(text, words))
        return;
    print_error("\"%s\" does not contain \"%s\"\n", text, words);
    _fail(file, line);
}

static void write_line(const char *name, int frames, float from, float to)
{
    g_autofree float *samples = g_new(float, frames);
    for (int i = 0; i < frames; i++)
        samples[i] = from + (to - from) * (float)i / (float)frames;
    soundfile_write_samples(name, (ToneFile){.frames = frames}, samples);
}

static void write_noise(const char *name)
{
    float *samples = signal_noise(2 * STAGE_RATE);
    for (int i = 0; i < 2 * STAGE_RATE; i++)
        samples[i] /= 2;
    soundfile_write_samples(name, (ToneFile){.frames = 2 * STAGE_RATE}, samples);
    free(samples);
}

int stage_setup(void **state)
{
    soundfile_setup(state);
    write_line("flat.wav", STAGE_RATE, 0.5F, 0.5F);
    write_line("blip.wav", STAGE_RATE / 10, 0.5F, 0.5F);
    write_line("ramp.wav", 4 * STAGE_RATE, 0, 0.5F);
    write_noise("noise1.wav");
    write_noise("noise2.wav");
    soundfile_write("hum.wav", (ToneFile){.frames = STAGE_RATE, .hertz = 100});
    soundfile_write("hum44.wav", (ToneFile){.rate = 44100, .frames = 44100, .hertz = 100});
    soundfile_write("tone.wav", (ToneFile){.frames = STAGE_RATE, .hertz = 1000});
    soundfile_write("pair.wav", (ToneFile){.channels = 2, .frames = STAGE_RATE, .hertz = 1000});
    const char wall[] = "v -99 -99 -1\nv 99 -99 -1\nv 0 99 -1\nf 1 2 3\n";
    assert_true(g_file_set_contents(soundfile_path("wall.obj"), wall, -1, NULL));
    stage.replies = g_string_new(NULL);
    stage.refusals = g_string_new(NULL);
    stage.log = g_string_new(NULL);
    stage.shown = g_string_new(NULL);
    return 0;
}

static void close_stage(void)
{
    g_clear_pointer(&stage.offline, offline_free);
    for (int channel = 0; channel < stage.channels; channel++)
        g_clear_pointer(&stage.audio[channel], g_array_unref);
    g_string_truncate(stage.replies, 0);
    g_string_truncate(stage.refusals, 0);
    g_string_truncate(stage.log, 0);
}

int stage_teardown(void **state)
{
    close_stage();
    log_set_sink(NULL, NULL);
    GString *texts[] = {stage.replies, stage.refusals, stage.log, stage.shown};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_string_free(texts[i], TRUE);
    return soundfile_teardown(state);
}

static void keep_audio(void *context, const float *const *channels, int frames)
{
    (void)context;
    for (int channel = 0; channel < stage.channels; channel++)
        g_array_append_vals(stage.audio[channel], channels[channel], frames);
}

static void keep_reply(void *context, const Message *message, Frame when)
{
    (void)context;
    score_append_line(stage.replies, (double)when / stage.rate, message);
}

static void keep_refusal(void *context, int line, const char *address, const char *text)
{
    (void)context;
    (void)line;
    g_string_append_printf(stage.refusals, "%s: %s\n", address, text);
}

static void keep_log(void *context, const char *text, bool is_fault)
{
    (void)context;
    (void)is_fault;
    g_string_append_printf(stage.log, "%s\n", text);
}

static void keep_warning(void *context, const char *text)
{
    keep_log(context, text, false);
}

// Hands a text over to the test, and begins it again.
static const char *show(GString *text)
{
    g_string_assign(stage.shown, text->str);
    g_string_truncate(text, 0);
    return stage.shown->str;
}

void stage_write_scene(const char *scene)
{
    soundfile_write_bytes(soundfile_path("scene.ini"), scene, strlen(scene));
}

static Scene *read_scene(const char *text)
{
    stage_write_scene(text);
    Faults faults;
    faults_init(&faults, soundfile_path("scene.ini"));
    Scene *scene = scene_read(&faults);
    g_auto(GStrv) lines = faults_list(&faults);
    g_autofree char *joined = g_strjoinv("\n", lines);
    g_string_assign(stage.shown, joined);
    faults_clear(&faults);
    return scene;
}

const char *stage_faults(const char *text)
{
    Scene *scene = read_scene(text);
    if (scene)
        scene_free(scene);
    return stage.shown->str;
}

void stage_open_with(const char *text, StageOptions options)
{
    close_stage();
    Scene *scene = read_scene(text);
    if (!scene) {
        fail_msg("%s", stage.shown->str);
        return;
    }
    stage.rate = options.rate ? options.rate : STAGE_RATE;
    stage.channels = scene->channels;
    for (int channel = 0; channel < stage.channels; channel++)
        stage.audio[channel] = g_array_new(FALSE, FALSE, sizeof(float));
    g_autoptr(GError) error = NULL;
    log_set_sink(keep_warning, NULL);
    stage.offline = offline_new(scene,
                                &(OfflineOptions){stage.rate, options.period ? options.period : 256,
                                                  options.seed, options.origin, NULL, keep_audio,
                                                  keep_reply, keep_refusal, keep_log},
                                &error);
    if (error)
        fail_msg("%s", error->message);
}

void stage_open(const char *scene)
{
    stage_open_with(scene, (StageOptions){0});
}

char *stage_rig(int index)
{
    const char *const *layouts = KEYS[KEY_LAYOUT].choices;
    assert_int_equal(g_strv_length((char **)layouts) + 1, STAGE_RIGS);
    if (index < LAYOUT_CUSTOM)
        return g_strdup_printf("[output]\nlayout = %s\n", layouts[index]);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "[output]\npanning = %s\n", index == LAYOUT_CUSTOM ? "vbap" : "dbap");
    for (int i = 0; i < 5; i++)
        g_string_append_printf(text, "[speaker s%d]\nposition = %.2f %.2f %.2f\n", i,
                               random_between(-5, 5), random_between(-1, 3), random_between(-5, 5));
    return g_string_free(text, FALSE);
}

Control *stage_control(void)
{
    return offline_control(stage.offline);
}

int stage_channels(void)
{
    return stage.channels;
}

static Frame frame_of(double seconds)
{
    return llround(seconds * stage.rate);
}

static void expect_no_refusal(void)
{
    if (stage.refusals->len)
        fail_msg("refused: %s", show(stage.refusals));
}

G_GNUC_PRINTF(2, 0)
static void send_text(double seconds, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_auto(GStrv) parts = g_strsplit(text, " | ", BUNDLE_MAX);
    g_autoptr(GPtrArray) atoms = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    Message messages[BUNDLE_MAX];
    int count = 0;
    for (; parts[count]; count++) {
        g_ptr_array_add(atoms, g_array_new(FALSE, FALSE, sizeof(Atom)));
        assert_true(score_split_message(parts[count], atoms->pdata[count], &messages[count], NULL));
    }
    assert_true(offline_advance(stage.offline, frame_of(seconds)));
    offline_send(stage.offline, messages, count, 0);
}

void stage_send(double seconds, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    send_text(seconds, format, arguments);
    va_end(arguments);
    expect_no_refusal();
}

const char *stage_try(double seconds, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    send_text(seconds, format, arguments);
    va_end(arguments);
    return show(stage.refusals);
}

const char *stage_refuse(double seconds, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    send_text(seconds, format, arguments);
    va_end(arguments);
    if (!stage.refusals->len)
        fail_msg("not refused: %s", format);
    return show(stage.refusals);
}

const char *stage_ask_text(double seconds, const char *address)
{
    offline_advance(stage.offline, frame_of(seconds));
    gsize before = stage.replies->len;
    stage_send(seconds, "%s", address);
    const char *reply = strstr(stage.replies->str + before, address);
    assert_non_null(reply);
    g_string_assign(stage.shown, reply + strlen(address));
    g_string_truncate(stage.replies, before);
    return g_strstrip(stage.shown->str);
}

double stage_ask(double seconds, const char *address)
{
    char *end;
    const char *text = stage_ask_text(seconds, address);
    double number = g_ascii_strtod(text, &end);
    assert_true(end != text);
    return number;
}

const char *stage_replies(void)
{
    return show(stage.replies);
}

const char *stage_log(void)
{
    return show(stage.log);
}

const float *stage_audio(int channel, double from, double until)
{
    offline_run(stage.offline, frame_of(until));
    expect_no_refusal();
    return &g_array_index(stage.audio[channel], float, frame_of(from));
}

static int frames_between(double from, double until)
{
    return (int)(frame_of(until) - frame_of(from));
}

double stage_sample(int channel, double seconds)
{
    return *stage_audio(channel, seconds, seconds + 1.0 / stage.rate);
}

double stage_rms(int channel, double from, double until)
{
    return signal_rms(stage_audio(channel, from, until), frames_between(from, until));
}

double stage_peak(int channel, double from, double until)
{
    return signal_peak(stage_audio(channel, from, until), frames_between(from, until));
}

double stage_amplitude(int channel, double hertz, double from, double until)
{
    const float *audio = stage_audio(channel, from, until);
    return signal_tone(audio, frames_between(from, until), hertz / stage.rate).amplitude;
}

double stage_click_db(int channel, double from, double until)
{
    const float *audio = stage_audio(channel, from, until);
    return signal_click_db(audio, frames_between(from, until), stage.rate);
}

double stage_hertz(int channel, double from, double until)
{
    const float *audio = stage_audio(channel, from, until);
    double first = 0, last = 0;
    int crossings = 0;
    for (int i = 1; i < frames_between(from, until); i++) {
        if (audio[i - 1] < 0 && audio[i] >= 0) {
            last = i - audio[i] / (double)(audio[i] - audio[i - 1]);
            first = crossings++ ? first : last;
        }
    }
    return (crossings - 1) / (last - first) * stage.rate;
}

float *stage_copy(int channel, double from, double until)
{
    return g_memdup2(stage_audio(channel, from, until),
                     frames_between(from, until) * sizeof(float));
}

double stage_difference_db(const float *copy, int channel, double from, double until)
{
    const float *audio = stage_audio(channel, from, until);
    double largest = 1e-15;
    for (int i = 0; i < frames_between(from, until); i++)
        largest = isfinite(audio[i]) ? fmax(largest, fabsf(audio[i] - copy[i])) : INFINITY;
    return decibels(largest);
}

double stage_run_out(void)
{
    return (double)offline_run_out(stage.offline) / stage.rate;
}

GStrv stage_dump(double seconds)
{
    stage_send(seconds, "/server/sync before");
    stage_replies();
    stage_send(seconds, "/server/dump");
    g_auto(GStrv) replies = g_strsplit(stage_replies(), "\n", -1);
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
    char **reply = replies;
    for (Message message; *reply && **reply; reply++) {
        assert_contains(*reply, " /server/dump ");
        assert_true(score_split_message(strchr(*reply, ' '), atoms, &message, NULL));
        g_strv_builder_add(lines, message.atoms[0].text);
    }

    return g_strv_builder_end(lines);
}

void stage_restore(const char *scene, GStrv dump)
{
    stage_open_with(scene, (StageOptions){.seed = 12345});
    assert_string_equal(dump[0], SCORE_HEADER "1");
    for (char **line = dump; *line; line++)
        if (**line != '#')
            stage_send(0, "%s", *line + strlen("0 "));
}
