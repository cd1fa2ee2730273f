// bundle PORT SCORE
//
// Sends a score to loopback as one packet, with each line timetagged from now. It ends once the
// server has taken that in.

#include <arpa/inet.h>
#include <math.h>
#include <stdlib.h>

#include "protocol/osc/packet.h"
#include "protocol/text/score.h"

static void append_bundle(GByteArray *packet, Timetag time, const Message *message)
{
    g_autoptr(GByteArray) bundle = g_byte_array_new();
    osc_begin_bundle(bundle, time);
    osc_append_element(bundle, message);
    uint32_t size = htonl(bundle->len);
    g_byte_array_append(packet, (const guint8 *)&size, sizeof size);
    g_byte_array_append(packet, bundle->data, bundle->len);
}

static bool append_score(GByteArray *packet, Score *score)
{
    Timetag now = timetag_from_unix(g_get_real_time());
    for (guint i = 0; i < score->lines->len; i++) {
        ScoreLine *line = &g_array_index(score->lines, ScoreLine, i);
        Message message;
        if (!score_parse(score, line, &message, NULL))
            return false;
        append_bundle(packet, now + llround(ldexp(line->seconds, 32)), &message);
    }
    return true;
}

int main(int argc, char **argv)
{
    Score score;
    if (argc != 3 || !score_open(&score, argv[2], NULL))
        return EXIT_USAGE;
    g_autoptr(GByteArray) packet = g_byte_array_new();
    osc_begin_bundle(packet, TIMETAG_NOW);
    osc_append_element(packet, &MESSAGE("/server/sync", INTEGER_ATOM(1)));
    bool is_whole = append_score(packet, &score);
    score_close(&score);

    struct sockaddr_in to = {AF_INET, htons(strtol(argv[1], NULL, 10)), {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    char answer[64];
    bool is_taken = is_whole && fd >= 0 && !connect(fd, (struct sockaddr *)&to, sizeof to) &&
                    send(fd, packet->data, packet->len, 0) > 0 &&
                    recv(fd, answer, sizeof answer, 0) > 0;
    return is_taken ? EXIT_DONE : EXIT_REFUSED;
}
