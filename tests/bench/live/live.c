// live flood PORT EMITTERS RATE SECONDS   sends that many positions a second, a packet each
// live delay PORT                         times a packet to its first sample, as a JACK client
// live subscribe PORT CLIENTS             subscribes that many sockets to every event, for a minute
// live poll PORT udp|tcp SECONDS          asks for /emitter/*/* ten times a second, and reads it
// live ping PORT SECONDS                  times the round trip of a query, every few milliseconds
//
// All on loopback.

#include <arpa/inet.h>
#include <jack/jack.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "protocol/osc/packet.h"

enum { BURST = 60, TRIALS = 200 };

static int open_socket_of(int type, int port)
{
    struct sockaddr_in server = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, type, 0);
    if (fd < 0 || connect(fd, (struct sockaddr *)&server, sizeof server))
        exit(EXIT_FAILURE);
    return fd;
}

static int open_socket(int port)
{
    return open_socket_of(SOCK_DGRAM, port);
}

static GByteArray *encode(const Message *message)
{
    GByteArray *bytes = g_byte_array_new();
    osc_append_message(bytes, message);
    return bytes;
}

static void flood(int fd, int emitters, int rate, int seconds)
{
    // Each emitter goes to and fro between two places, so that every message is a change.
    g_autoptr(GPtrArray) packets =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
    for (int i = 0; i < 2 * emitters; i++) {
        g_autofree char *address = g_strdup_printf("/emitter/e%d/position", i % emitters);
        g_ptr_array_add(packets,
                        encode(&MESSAGE(address, FLOAT_ATOM(i % emitters % 20 - 10),
                                        FLOAT_ATOM(i < emitters ? 0 : 0.01), FLOAT_ATOM(5))));
    }
    gint64 began = g_get_monotonic_time(), sent = 0;
    while (sent < (gint64)rate * seconds) {
        gint64 wait = began + sent * G_USEC_PER_SEC / rate - g_get_monotonic_time();
        g_usleep(MAX(0, wait));
        struct iovec parts[BURST];
        struct mmsghdr headers[BURST];
        for (int i = 0; i < BURST; i++) {
            const GByteArray *packet = packets->pdata[(sent + i) % packets->len];
            parts[i] = (struct iovec){packet->data, packet->len};
            headers[i] = (struct mmsghdr){.msg_hdr = {.msg_iov = &parts[i], .msg_iovlen = 1}};
        }
        int count = sendmmsg(fd, headers, BURST, 0);
        if (count < 0)
            exit(EXIT_FAILURE);
        sent += count;
    }
    printf("%.0f\n", (double)sent * G_USEC_PER_SEC / (double)(g_get_monotonic_time() - began));
}

static struct {
    jack_port_t *port;
    double rate;
    _Atomic gint64 heard_at; // when the first sample would leave the server's period
} ear;

static int hear(jack_nframes_t frames, void *unused)
{
    (void)unused;
    const float *in = jack_port_get_buffer(ear.port, frames);
    for (jack_nframes_t i = 0; i < frames && !ear.heard_at; i++)
        if (in[i] != 0)
            ear.heard_at = g_get_monotonic_time() + (gint64)(i * 1e6 / ear.rate);
    return 0;
}

static int compare_delays(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static void time_delay(int fd)
{
    jack_client_t *client = jack_client_open("ear", JackNoStartServer, NULL);
    if (!client)
        exit(EXIT_FAILURE);
    ear.rate = jack_get_sample_rate(client);
    ear.port = jack_port_register(client, "in", JACK_DEFAULT_AUDIO_TYPE, JackPortIsInput, 0);
    jack_set_process_callback(client, hear, NULL);
    if (jack_activate(client) || jack_connect(client, "earfield:out_1", jack_port_name(ear.port)))
        exit(EXIT_FAILURE);
    g_autoptr(GByteArray) play = encode(&MESSAGE("/play", TEXT_ATOM("tick")));
    int delays[TRIALS];
    for (int i = 0; i < TRIALS; i++) {
        g_usleep(g_random_int_range(20000, 30000));
        ear.heard_at = 0;
        gint64 sent_at = g_get_monotonic_time();
        send(fd, play->data, play->len, 0);
        while (!ear.heard_at && g_get_monotonic_time() < sent_at + G_USEC_PER_SEC)
            g_usleep(1000);
        delays[i] = ear.heard_at ? (int)(ear.heard_at - sent_at) : G_USEC_PER_SEC;
    }
    jack_client_close(client);
    qsort(delays, TRIALS, sizeof *delays, compare_delays);
    int median = delays[TRIALS / 2], high = delays[TRIALS * 95 / 100], worst = delays[TRIALS - 1];
    printf("%.2f %.2f %.2f\n", median / 1e3, high / 1e3, worst / 1e3);
}

static void poll_widely(int port, bool by_tcp, int seconds)
{
    int fd = open_socket_of(by_tcp ? SOCK_STREAM : SOCK_DGRAM, port);
    g_autoptr(GByteArray) ask = g_byte_array_new();
    (by_tcp ? osc_append_element : osc_append_message)(ask, &(Message){"/emitter/*/*"});
    static char replies[1 << 20];
    gint64 bytes = 0, due = g_get_monotonic_time();
    for (int i = 0; i < 10 * seconds; i++) {
        send(fd, ask->data, ask->len, MSG_NOSIGNAL);
        for (due += G_USEC_PER_SEC / 10; g_get_monotonic_time() < due;) {
            ssize_t got =
                poll(&(struct pollfd){fd, POLLIN}, 1, 10) ? read(fd, replies, sizeof replies) : 0;
            bytes += MAX(got, 0);
        }
    }
    printf("%.0f\n", (double)bytes / seconds / 1e6);
}

static void time_round_trip(int fd, int seconds)
{
    g_autoptr(GByteArray) ask = encode(&(Message){"/bus/master/db"});
    int count = 0;
    g_autofree int *delays = g_new0(int, 500 * seconds);
    for (gint64 end = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND;
         !count || g_get_monotonic_time() < end; count++) {
        g_usleep(g_random_int_range(2000, 6000));
        gint64 sent_at = g_get_monotonic_time();
        send(fd, ask->data, ask->len, 0);
        if (poll(&(struct pollfd){fd, POLLIN}, 1, 10000) != 1 || recv(fd, NULL, 0, 0) < 0)
            exit(EXIT_FAILURE);
        delays[count] = (int)(g_get_monotonic_time() - sent_at);
    }
    qsort(delays, count, sizeof *delays, compare_delays);
    int median = delays[count / 2], high = delays[count * 99 / 100], worst = delays[count - 1];
    printf("%.2f %.2f %.2f\n", median / 1e3, high / 1e3, worst / 1e3);
}

static int number(const char *text)
{
    return (int)g_ascii_strtoll(text, NULL, 10);
}

int main(int argc, char **argv)
{
    if (argc == 6 && !strcmp(argv[1], "flood")) {
        flood(open_socket(number(argv[2])), number(argv[3]), number(argv[4]), number(argv[5]));
    } else if (argc == 3 && !strcmp(argv[1], "delay")) {
        time_delay(open_socket(number(argv[2])));
    } else if (argc == 5 && !strcmp(argv[1], "poll")) {
        poll_widely(number(argv[2]), !strcmp(argv[3], "tcp"), number(argv[4]));
    } else if (argc == 4 && !strcmp(argv[1], "ping")) {
        time_round_trip(open_socket(number(argv[2])), number(argv[3]));
    } else if (argc == 4 && !strcmp(argv[1], "subscribe")) {
        g_autoptr(GByteArray) ask = encode(&MESSAGE("/server/subscribe", TEXT_ATOM("/event/*")));
        for (int i = 0; i < number(argv[3]); i++)
            send(open_socket(number(argv[2])), ask->data, ask->len, 0);
    } else {
        return EXIT_USAGE;
    }
    return EXIT_DONE;
}
