#include "daemon/host/cli/render.h"

#include "daemon/model/rules.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/base/log.h"
#include "daemon/dsp/meters/loudness.h"
#include "daemon/host/cli/commands.h"
#include "daemon/host/files/tape_playback.h"
#include "daemon/host/offline/destination.h"
#include "daemon/host/offline/offline.h"
#include "daemon/host/offline/wav.h"
#include "protocol/schema/doubts.h"
#include "protocol/text/paths.h"
#include "protocol/text/score_parts.h"

enum { RATE_MIN = 8000, RATE_MAX = 384000, PERIOD_MAX = 65536 };
enum { PROGRESS_MICROSECONDS = 100000 };

typedef struct {
    const char *score_path;
    char *out_path;
    char *output;             // its name, or NULL
    bool is_file_from_output; // --output came without -o, and so names the file
    OutputPlan plan;          // the channels that are written
    double seconds;           // NaN unless given
    int rate, period;
    gint64 seed;
    ScoreParts parts;
    int version; // of the scene, from 1
    Destination destination;
    gboolean wants_loudness;
    Wav *wav;
    Offline *offline;
    Loudness *loudness;
    Frame length, measured; // the former is FRAME_NEVER unless --seconds is given
    Playback *inputs;       // NULL if there are none to play
    Frame expected;         // frames, as far as is known
    bool has_refusals, is_on_terminal;
    gint64 began, shown;
} Render;

static void clear_progress(Render *render)
{
    if (render->shown > render->began)
        fputs("\r\033[K", stderr);
}

static void show_progress(Render *render)
{
    gint64 now = render->is_on_terminal ? g_get_monotonic_time() : 0;
    if (now < render->shown + PROGRESS_MICROSECONDS)
        return;
    render->shown = now;
    Frame done = wav_frames(render->wav);
    fprintf(stderr, "\r\033[Krendering: %.1f s", (double)done / render->rate);
    if (done < render->expected)
        fprintf(stderr, ", %d%%", (int)(100 * done / render->expected));
}

static void measure(Render *render, const float *const *channels, int frames)
{
    Frame left = MIN(render->length, offline_length(render->offline)) - render->measured;
    loudness_add(render->loudness, channels, (int)CLAMP(left, 0, frames));
    render->measured += frames;
}

static void write_audio(void *context, const float *const *channels, int frames)
{
    Render *render = context;
    GError *error = NULL;
    channels += render->plan.first;
    if (!wav_write(render->wav, channels, frames)) {
        clear_progress(render);
        wav_close(render->wav, FRAME_NEVER, &error);
        destination_close(&render->destination, NULL, NULL);
        exit(command_fail(error));
    }
    if (render->loudness)
        measure(render, channels, frames);
    show_progress(render);
}

static void read_inputs(void *context, float *const *inputs, int channels, int frames)
{
    playback_read(((Render *)context)->inputs, inputs, channels, frames);
}

static void print_reply(void *context, const Message *message, Frame when)
{
    Render *render = context;
    g_autoptr(GString) line = g_string_new(NULL);
    score_append_line(line, (double)when / render->rate, message);
    clear_progress(render);
    fputs(line->str, stdout);
}

static void print_refusal(void *context, int line, const char *address, const char *text)
{
    Render *render = context;
    render->has_refusals = true;
    clear_progress(render);
    if (line)
        log_plain("%s:%d: %s%s%s", render->parts.path, line, address, *address ? ": " : "", text);
    else
        log_line("%s: %s", address, text);
}

static void print_log(void *context, const char *text, bool is_fault)
{
    Render *render = context;
    render->has_refusals |= is_fault;
    clear_progress(render);
    log_plain("%s", text);
}

static void print_warning(void *context, const char *text)
{
    print_log(context, text, false);
}

// A recording keeps the scene as it was until each reload. NULL for the scene itself.
static char *scene_copy(const Render *render, int number)
{
    g_autofree char *path = path_of_scene(render->score_path, number);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

static void choose_scene(const Render *render, Offline *offline, int number)
{
    g_autofree char *copy = scene_copy(render, number);
    control_reload_from(offline_control(offline), copy);
}

// False once it has reached `end`.
static bool play_part(Render *render, Offline *offline, Frame end)
{
    Score *score = &render->parts.score;
    for (guint i = 0; i < score->lines->len; i++) {
        ScoreLine *line = &g_array_index(score->lines, ScoreLine, i);
        Frame when = llround(line->seconds * render->rate);
        if (when > end)
            return false;
        offline_advance(offline, when);
        Message message;
        g_autoptr(GError) error = NULL;
        if (!score_parse(score, line, &message, &error)) {
            print_refusal(render, line->number, "", error->message);
            continue;
        }
        const char *advice = doubt_message(&message);
        if (advice) {
            clear_progress(render);
            log_plain("%s:%d: warning: %s", render->parts.path, line->number, advice);
        }
        if (!strcmp(message.address, "/server/reload") || !strcmp(message.address, "/server/saved"))
            choose_scene(render, offline, ++render->version);
        offline_send(offline, &message, 1, line->number);
    }
    return true;
}

static bool play_score(Render *render, Offline *offline, Frame end, GError **error)
{
    choose_scene(render, offline, ++render->version);
    while (play_part(render, offline, end) && score_parts_next(&render->parts, error))
        continue;
    return !*error;
}

static void print_result(Render *render, Frame frames, float peak)
{
    double seconds = (double)frames / render->rate;
    double taken = (double)(g_get_monotonic_time() - render->began) / G_USEC_PER_SEC;
    clear_progress(render);
    g_autofree char *level = peak > 0 ? g_strdup_printf("peak %.1f dBFS", 20 * log10f(peak)) : NULL;
    if (frames == 0)
        log_line("nothing in the score takes any time; --seconds sets a length");
    else if (render->is_on_terminal)
        log_plain("%s: %.2f s, %s, %.0fx real time", render->out_path, seconds,
                  level ? level : "silent", seconds / taken);
}

static bool choose_output(Render *render, const Scene *scene, GError **error)
{
    const char *path = render->out_path;
    if (render->is_file_from_output &&
        (name_equal(path, "all") || scene_find(scene, KIND_OUTPUT, path)))
        return refuse(error, "--output %s chooses what is written; -o must name the file", path);
    const Section *output = scene_find(scene, KIND_OUTPUT, render->output);
    if (output || (name_equal(render->output, "all") && scene->output_count == 1)) {
        render->plan = scene->outputs[output ? output->index : 0];
        return true;
    }
    render->plan = (OutputPlan){.layout = LAYOUT_CUSTOM, .channels = scene->channels};
    if (name_equal(render->output, "all"))
        return !render->wants_loudness ||
               refuse(error, "--loudness measures one output, so name one");
    Nearest nearest = nearest_begin(render->output);
    nearest_consider_keys(&nearest, scene->by_name[KIND_OUTPUT]);
    return rule_refuse_unknown(KIND_OUTPUT, &nearest, error);
}

static bool write_score(Render *render, Offline *offline, GError **error)
{
    const Control *control = offline_control(offline);
    Frame frames = isnan(render->seconds) ? FRAME_NEVER : llround(render->seconds * render->rate);
    Frame least = MAX(llround(score_parts_seconds(&render->parts) * render->rate),
                      render->inputs ? playback_frames(render->inputs) : 0);
    render->expected = frames == FRAME_NEVER ? least : frames;
    g_autoptr(Loudness) loudness =
        render->wants_loudness
            ? loudness_new(
                  &engine_panner(control_engine(control), render->plan.section->index)->rig,
                  render->rate, error)
            : NULL;
    if (render->wants_loudness && !loudness)
        return false;
    render->loudness = loudness;
    render->offline = offline;
    render->length = frames;
    render->wav = wav_create(render->destination.path, render->rate, render->plan.layout,
                             render->plan.channels, frames, least, error);
    if (!render->wav)
        return false;
    if (!play_score(render, offline, frames, error)) {
        wav_close(render->wav, wav_frames(render->wav), NULL);
        return false;
    }
    if (frames == FRAME_NEVER && render->inputs)
        offline_advance(offline, playback_frames(render->inputs));
    if (frames == FRAME_NEVER)
        frames = offline_run_out(offline);
    offline_run(offline, frames);

    float peak = wav_peak(render->wav);
    if (!wav_close(render->wav, frames, error))
        return false;
    print_result(render, frames, peak);
    if (loudness) {
        LoudnessReading reading = loudness_read(loudness);
        printf("# loudness %.2f LUFS, true peak %.2f dBTP\n", reading.integrated,
               reading.true_peak);
    }
    return true;
}

static bool find_inputs(Render *render, GError **error)
{
    g_autofree char *path = path_of_inputs(render->score_path, 0);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        log_line("there is no %s, so the live inputs are silent", path);
        return true;
    }
    render->inputs = playback_open(render->score_path, render->rate, error);
    return render->inputs;
}

static bool render_score(Render *render, Scene *scene, GError **error)
{
    OfflineOptions options = {render->rate,
                              render->period,
                              (uint32_t)render->seed,
                              .context = render,
                              .write = write_audio,
                              .reply = print_reply,
                              .refused = print_refusal,
                              .log = print_log,
                              .read = render->inputs ? read_inputs : NULL};
    log_set_sink(print_warning, render);
    Offline *offline = offline_new(scene, &options, error);
    if (!offline)
        return false;
    const Control *control = offline_control(offline);
    bool is_done = choose_output(render, control_scene(control), error) &&
                   destination_open(&render->destination, render->out_path,
                                    control_scene(control)->path, render->score_path, error) &&
                   write_score(render, offline, error);
    is_done = destination_close(&render->destination, is_done ? control : NULL, error);
    offline_free(offline);
    return is_done;
}

static const char *check_options(const Render *render)
{
    if (!render->out_path)
        return "-o must name the file to write";
    if (render->seconds <= 0 || render->seconds > 1e9)
        return "--seconds must be above 0, and at most 1e9";
    if (render->rate < RATE_MIN || render->rate > RATE_MAX)
        return "--rate must be from 8000 to 384000";
    return render->period < 1 || render->period > PERIOD_MAX ? "--period must be from 1 to 65536"
                                                             : NULL;
}

// Every version must be good, and the engine needs the inputs of them all.
static Scene *read_first_scene(const Render *render, const char *path)
{
    g_autoptr(Scene) first = NULL;
    for (int number = 1;; number++) {
        g_autofree char *copy = scene_copy(render, number);
        g_autoptr(Scene) version = command_read_scene(path, copy, false);
        if (!version)
            return NULL;
        first = first ? first : scene_ref(version);
        first->inputs = MAX(first->inputs, version->inputs);
        if (!copy)
            return g_steal_pointer(&first);
    }
}

static int render_files(Render *render, const char *scene_path)
{
    GError *error = NULL;
    bool has_score = score_parts_open(&render->parts, render->score_path,
                                      (int64_t)SCORE_MEGABYTES_MAX << 20, &error);
    g_autoptr(Scene) scene = has_score ? read_first_scene(render, scene_path) : NULL;
    bool is_done = scene && (!scene->inputs || find_inputs(render, &error)) &&
                   render_score(render, g_steal_pointer(&scene), &error);
    g_clear_pointer(&render->inputs, playback_close);
    score_parts_close(&render->parts);
    if (error)
        return command_fail(error);
    return is_done && !render->has_refusals ? EXIT_DONE : EXIT_REFUSED;
}

int command_render(char **arguments)
{
    Render render = {
        .seconds = NAN, .rate = 48000, .period = 256, .is_on_terminal = isatty(STDERR_FILENO)};
    render.began = render.shown = g_get_monotonic_time();
    const GOptionEntry options[] = {
        {"file", 'o', 0, G_OPTION_ARG_FILENAME, &render.out_path, "The file to write", "OUT.wav"},
        {"output", 0, 0, G_OPTION_ARG_FILENAME, &render.output,
         "Which output to write, or all (main); without -o, the file", "NAME"},
        {"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &render.seconds,
         "Its length (until the score, its one-shots, fades and tails have ended)", "S"},
        {"rate", 0, 0, G_OPTION_ARG_INT, &render.rate, "Its sample rate (48000)", "HZ"},
        {"period", 0, 0, G_OPTION_ARG_INT, &render.period, "Frames mixed at a time (256)",
         "FRAMES"},
        {"seed", 0, 0, G_OPTION_ARG_INT64, &render.seed, "For all that is random (0)", "N"},
        {"loudness", 0, 0, G_OPTION_ARG_NONE, &render.wants_loudness,
         "Print its integrated loudness and its true peak"},
        {0},
    };
    int status = EXIT_USAGE;
    if (command_parse(&arguments, options, 2)) {
        render.score_path = arguments[2];
        render.is_file_from_output = !render.out_path;
        if (render.is_file_from_output)
            render.out_path = g_steal_pointer(&render.output);
        const char *fault = check_options(&render);
        status = fault ? command_misused("render", fault) : render_files(&render, arguments[1]);
    }
    g_free(render.out_path);
    g_free(render.output);
    return status;
}
