// churn PORT RATE          sends short silent spawns with fresh names and tags, RATE a second
// churn PORT burst COUNT   sends that many spawns of loops, as fast as it can
//
// Both go by UDP to loopback, and play the sound `hum`.

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/osc/packet.h"

static void spawn(int fd, int64_t number, bool loops)
{
    g_autofree char *address = g_strdup_printf("/emitter/churn%" G_GINT64_FORMAT "/spawn", number);
    g_autofree char *tag = g_strdup_printf("churn%" G_GINT64_FORMAT, loops ? 0 : number);
    g_autoptr(GByteArray) packet = g_byte_array_new();
    osc_append_message(packet, &MESSAGE(address, TEXT_ATOM("hum"), TEXT_ATOM("gain"),
                                        INTEGER_ATOM(0), TEXT_ATOM("loop"), INTEGER_ATOM(loops),
                                        TEXT_ATOM("tags"), TEXT_ATOM(tag)));
    // The server may be between two lives.
    (void)!send(fd, packet->data, packet->len, 0);
}

int main(int argc, char **argv)
{
    bool is_burst = argc == 4 && !strcmp(argv[2], "burst");
    long amount = argc == 3 || is_burst ? strtol(argv[argc - 1], NULL, 10) : 0;
    if (amount <= 0) {
        fputs("Usage: churn PORT RATE, or churn PORT burst COUNT\n", stderr);
        return EXIT_USAGE;
    }
    struct sockaddr_in to = {AF_INET, htons(strtol(argv[1], NULL, 10)), {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    if (fd < 0 || connect(fd, (struct sockaddr *)&to, sizeof to)) {
        perror("churn");
        return EXIT_REFUSED;
    }
    for (int64_t number = 0; !is_burst || number < amount; number++) {
        spawn(fd, number, is_burst);
        if (!is_burst)
            g_usleep(G_USEC_PER_SEC / amount);
    }
    return EXIT_DONE;
}
