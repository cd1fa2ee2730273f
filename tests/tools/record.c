// record OUT.wav SECONDS PORT...
//
// A JACK client that records ports as floats. It prints "recording" once it is, and stops after
// SECONDS of audio or at SIGTERM. With RECORD_FEED=PORT it also plays 1 kHz at -6 dBFS into that
// port, for just as long.

#include <glib.h>
#include <jack/jack.h>
#include <math.h>
#include <signal.h>
#include <sndfile.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>

enum { PORTS_MAX = 16, SETTLING_PERIODS = 3 };

static struct {
    jack_port_t *inputs[PORTS_MAX], *feed;
    int channels, rate;
    float *audio;
    long room;
    atomic_long frames, periods;
    atomic_bool is_rolling, should_stop;
} recorder;

static int process(jack_nframes_t frames, void *unused)
{
    (void)unused;
    long count = recorder.is_rolling ? MIN(frames, recorder.room - recorder.frames) : 0;
    float *feed = jack_port_get_buffer(recorder.feed, frames);
    for (long i = 0; i < frames; i++) {
        double turns = 1000 * (double)(recorder.frames + i) / recorder.rate;
        feed[i] = i < count ? (float)(0.5 * sin(2 * M_PI * turns)) : 0;
    }
    float *out = recorder.audio + recorder.frames * recorder.channels;
    for (int channel = 0; channel < recorder.channels; channel++) {
        const float *in = jack_port_get_buffer(recorder.inputs[channel], frames);
        for (long i = 0; i < count; i++)
            out[i * recorder.channels + channel] = in[i];
    }
    recorder.frames += count;
    recorder.periods++;
    return 0;
}

static void stop(int number)
{
    (void)number;
    recorder.should_stop = true;
}

static bool connect_ports(jack_client_t *client, char **sources)
{
    recorder.feed =
        jack_port_register(client, "feed", JACK_DEFAULT_AUDIO_TYPE, JackPortIsOutput, 0);
    for (int i = 0; i < recorder.channels; i++) {
        g_autofree char *name = g_strdup_printf("in_%d", i + 1);
        recorder.inputs[i] =
            jack_port_register(client, name, JACK_DEFAULT_AUDIO_TYPE, JackPortIsInput, 0);
    }
    jack_set_process_callback(client, process, NULL);
    int failures = jack_activate(client) != 0;
    for (int i = 0; i < recorder.channels; i++)
        failures += jack_connect(client, sources[i], jack_port_name(recorder.inputs[i])) != 0;
    const char *fed = g_getenv("RECORD_FEED");
    return !failures && (!fed || !jack_connect(client, jack_port_name(recorder.feed), fed));
}

static void wait_for(const atomic_long *count, long enough)
{
    while (*count < enough && !recorder.should_stop)
        g_usleep(2000);
}

int main(int argc, char **argv)
{
    jack_client_t *client = argc > 3 && argc - 3 <= PORTS_MAX
                                ? jack_client_open("record", JackNoStartServer, NULL)
                                : NULL;
    if (!client)
        return 1;
    signal(SIGTERM, stop);
    recorder.channels = argc - 3;
    recorder.rate = (int)jack_get_sample_rate(client);
    recorder.room = lround(g_ascii_strtod(argv[2], NULL) * recorder.rate);
    recorder.audio = g_new0(float, recorder.room *recorder.channels);
    if (!connect_ports(client, argv + 3))
        return 1;
    // Connections take effect at the start of a later period.
    wait_for(&recorder.periods, recorder.periods + SETTLING_PERIODS);
    recorder.is_rolling = true;
    puts("recording");
    fflush(stdout);
    wait_for(&recorder.frames, recorder.room);
    wait_for(&recorder.periods, recorder.periods + SETTLING_PERIODS);
    // JACK takes the connections away before it stops calling, so a last period may be silent.
    long frames = recorder.frames;
    jack_client_close(client);

    SF_INFO info = {.samplerate = recorder.rate,
                    .channels = recorder.channels,
                    .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT};
    SNDFILE *file = sf_open(argv[1], SFM_WRITE, &info);
    return !file || sf_writef_float(file, recorder.audio, frames) != frames || sf_close(file);
}
