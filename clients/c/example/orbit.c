// A fire circles the listener for ten seconds.
//     cc orbit.c $(pkg-config --cflags --libs earfield) -lm && ./a.out [PORT]

#include <earfield.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void print_error(void *user, const char *address, const char *text)
{
    (void)user;
    fprintf(stderr, "%s: %s\n", address, text);
}

int main(int argc, char **argv)
{
    EarfieldOptions options = {.port = argc > 1 ? atoi(argv[1]) : 0, .on_error = print_error};
    Earfield *audio = earfield_open(&options);
    if (!audio) {
        perror("earfield_open");
        return 1;
    }
    EarfieldHandle fire = earfield_emitter(audio, "fire", NULL);
    earfield_set_key(audio, fire, "loop", "i", 1);
    for (int frame = 0; frame < 600; frame++) {
        float angle = (float)frame / 60;
        earfield_move(audio, fire, 2 * sinf(angle), 0, -2 * cosf(angle));
        earfield_update(audio);
        usleep(1000000 / 60);
    }
    earfield_close(audio);
    return 0;
}
