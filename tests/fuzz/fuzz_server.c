// Any bytes as messages to a running server, a line each, with " | " between those of a bundle.

#include <stdint.h>
#include <string.h>

#include "daemon/host/offline/offline.h"
#include "daemon/scene/reader.h"
#include "protocol/text/score.h"
#include "tests/support/soundfile.h"

enum { BUNDLE_MAX = 8, FRAMES_APART = 100 };

static const char SCENE[] =
    "[server]\nvoices = 4\nemitters = 12\n[sound mic]\ninput = 1\n[bus b]\n[reverb r]\n"
    "[curve c]\ninput = p\npoints = 0 0, 1 -9\n[param p]\naddress = /sensor\nstale = 0.01\n"
    "[emitter e]\nsound = a\nloop = yes\ntags = t\n[ambience air]\nsound = a\n"
    "[scatter s]\nsound = a\ninterval = 0.01 0.02\nambience = air\n"
    "[cue q]\ndo = /play a\ndo = /at beat /cue/q\n[detector d]\nmatch = x\n"
    "[sound gun]\nsounds = a four\nswitch = p\nrepeat = 0.01\ntail = a\n[adm]\nobjects = 1\n"
    "[path w]\npoints = 0 0 -1, 3 0 2\n[listener l]\n[output l]\nlayout = quad\n"
    "[effect f]\ntype = compressor\n[effect echo]\ntype = delay\n[bus world]\neffects = f echo\n"
    "[emitter far]\nsound = gun\nposition = 0 0 -4\n";

static void check_audio(void *context, const float *const *channels, int frames)
{
    (void)context;
    for (int i = 0; i < frames; i++)
        g_assert(fabsf(channels[0][i]) <= 1);
}

static void ignore_reply(void *context, const Message *message, Frame when)
{
    (void)context, (void)message, (void)when;
}

static void check_refusal(void *context, int line, const char *address, const char *text)
{
    (void)context, (void)line, (void)address;
    g_assert(*text);
}

static void ignore_log(void *context, const char *text, bool is_fault)
{
    (void)context, (void)text, (void)is_fault;
}

static Offline *start_server(void)
{
    soundfile_setup(NULL);
    soundfile_write("a.wav", (ToneFile){.rate = 44100, .frames = 700, .hertz = 100});
    soundfile_write("four.wav", (ToneFile){.channels = 4, .frames = 5, .hertz = 100});
    g_file_set_contents(soundfile_path("scene.ini"), SCENE, -1, NULL);
    Faults faults;
    faults_init(&faults, soundfile_path("scene.ini"));
    Offline *server =
        offline_new(scene_read(&faults),
                    &(OfflineOptions){48000, 256, .write = check_audio, .reply = ignore_reply,
                                      .refused = check_refusal, .log = ignore_log},
                    NULL);
    faults_clear(&faults);
    return server;
}

static void send_line(Offline *server, const char *line)
{
    g_auto(GStrv) parts = g_strsplit(line, " | ", BUNDLE_MAX);
    g_autoptr(GPtrArray) atoms = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    Message messages[BUNDLE_MAX];
    int count = 0;
    for (int i = 0; parts[i]; i++) {
        g_ptr_array_add(atoms, g_array_new(FALSE, FALSE, sizeof(Atom)));
        count += score_split_message(parts[i], atoms->pdata[i], &messages[count], NULL);
    }
    offline_send(server, messages, count, 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static Offline *server;
    static Frame now;
    server = server ? server : start_server();
    g_autofree char *text = g_strndup((const char *)bytes, size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        send_line(server, *line);
        offline_advance(server, now += FRAMES_APART);
    }
    send_line(server, "/server/reset");
    return 0;
}
