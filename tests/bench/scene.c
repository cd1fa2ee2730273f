#include "tests/bench/scene.h"

#include <err.h>

#include "daemon/scene/reader.h"
#include "tests/bench/assets.h"

enum { USUAL_VOICES = 1024, USUAL_EMITTERS = 65536 };

static void append_emitter(GString *text, const Workload *workload, int index)
{
    Playing playing = workload_playing(workload, index);
    float position[3];
    workload_place(workload, index, 0, position);
    g_string_append_printf(text,
                           "[emitter %d]\nsound = %s%d\nloop = yes\noffset = %f\npitch = %f\n",
                           index, workload->files ? workload->files : "loop", playing.loop,
                           (double)playing.offset / RATE, playing.pitch);
    if (workload->far_ones_travel && index >= workload->voices)
        g_string_append_printf(text, "path = ring%d\npath_offset = %d\nspeed = %d\n", index % RINGS,
                               index, 1 + index % 29 / 2);
    else
        g_string_append_printf(text, "position = %f %f %f\n", position[0], position[1],
                               position[2]);
    if (workload->emitters)
        g_string_append_printf(text, "rolloff = linear\nmin_distance = 1\nmax_distance = %d\n",
                               RANGE_METRES);
    if (workload->is_filtered)
        g_string_append(text, "lowpass = 3000\nreverb = 0.3\n");
    if (workload->properties)
        g_string_append(text, workload->properties);
}

static GString *text_of(const Workload *workload)
{
    GString *text = g_string_new(NULL);
    g_string_printf(
        text,
        "[server]\nvoices = %d\nemitters = %d\nresampler = %s\n"
        "[output]\nlayout = %s\n",
        MAX(workload->voices, USUAL_VOICES), MAX(workload_emitters(workload), USUAL_EMITTERS),
        workload->is_sinc ? "sinc" : "cubic", workload->layout ? workload->layout : "stereo");
    if (workload->furnish)
        workload->furnish(text);
    for (int i = 0; i < workload->guests; i++)
        g_string_append_printf(text, "[listener g%d]\n[output g%d]\nlayout = %s\n", i, i,
                               workload->layout);
    if (workload->is_filtered)
        g_string_append(text, "[reverb hall]\ndecay = 1.5\n");
    for (int i = 0; i < workload_emitters(workload); i++)
        append_emitter(text, workload, i);
    return text;
}

Scene *scene_of(const Workload *workload)
{
    const char *path = assets_path("scene.ini");
    g_autoptr(GString) text = text_of(workload);
    if (!g_file_set_contents(path, text->str, -1, NULL))
        errx(1, "cannot write %s", path);
    Faults faults;
    faults_init(&faults, path);
    Scene *scene = scene_read(&faults);
    if (!scene)
        errx(1, "%s", faults_list(&faults)[0]);
    faults_clear(&faults);
    return scene;
}
