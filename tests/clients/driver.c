// A game loop round libearfield. lib.sh describes its orders.

#include <earfield.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { NAMES = 10, CROWD_MAX = 1000, WORDS_MAX = 16 };

typedef struct {
    Earfield *client;
    EarfieldHandle named[NAMES], crowd[CROWD_MAX];
    int crowd_size, frames_to_time;
    bool has_quit;
} Game;

static void print_error(void *user, const char *address, const char *text)
{
    (void)user;
    printf("error %s %s\n", address, text);
}

static int name_of(const Game *game, EarfieldHandle handle)
{
    int name = NAMES - 1;
    while (name > 0 && game->named[name] != handle)
        name--;
    return name;
}

static void print_end(void *game, EarfieldHandle handle, const char *reason)
{
    printf("ended %d %s\n", name_of(game, handle), reason);
}

static void print_marker(void *game, EarfieldHandle handle, const char *marker)
{
    printf("marker %d %s\n", name_of(game, handle), marker);
}

static void print_reply(void *user, const char *address, const EarfieldValue *values, int count)
{
    (void)user;
    printf("reply %s %s\n", address, count && values[0].text ? values[0].text : "");
}

// The values are one or two texts, or all numbers.
static void give(Game *game, bool is_kept, int name, const char *key, const char *const *texts,
                 const float *numbers, int count)
{
    bool is_text = texts[0][0] > '9';
    const char *types = count == 1 ? "s" : "ss";
    if (name == 0) {
        bool (*call)(Earfield *, const char *, const char *, ...) =
            is_kept ? earfield_set : earfield_send;
        (void)(is_text ? call(game->client, key, types, texts[0], texts[1])
                       : call(game->client, key, "v", count, numbers));
        return;
    }
    bool (*call)(Earfield *, EarfieldHandle, const char *, const char *, ...) =
        is_kept ? earfield_set_key : earfield_send_key;
    (void)(is_text ? call(game->client, game->named[name], key, types, texts[0], texts[1])
                   : call(game->client, game->named[name], key, "v", count, numbers));
}

static void gather_crowd(Game *game, int size)
{
    for (; game->crowd_size < size && game->crowd_size < CROWD_MAX; game->crowd_size++) {
        game->crowd[game->crowd_size] = earfield_emitter(game->client, "hum", NULL);
        earfield_set_key(game->client, game->crowd[game->crowd_size], "loop", "i", 1);
    }
}

static void obey(Game *game, const char *const *words, const float *numbers, int count)
{
    const char *verb = words[0];
    int name = (int)numbers[1] % NAMES;
    EarfieldHandle *handle = &game->named[name];
    if (!strcmp(verb, "emitter"))
        *handle = earfield_emitter(game->client, words[2], words[3]);
    else if (!strcmp(verb, "ambience"))
        *handle = earfield_ambience(game->client, words[2], words[3]);
    else if (!strcmp(verb, "move"))
        earfield_move(game->client, *handle, numbers[2], numbers[3], numbers[4]);
    else if (!strcmp(verb, "stop"))
        earfield_stop(game->client, *handle, EARFIELD_RELEASE);
    else if (!strcmp(verb, "glide"))
        earfield_glide_key(game->client, *handle, words[2], numbers[3], numbers[4]);
    else if (count > 3)
        give(game, !strcmp(verb, "set"), name, words[2], words + 3, numbers + 3, count - 3);
    else if (!strcmp(verb, "crowd"))
        gather_crowd(game, (int)numbers[1]);
    else if (!strcmp(verb, "time"))
        game->frames_to_time = (int)numbers[1];
    else
        game->has_quit = true;
}

static void take_orders(Game *game, const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return;
    for (char line[256]; fgets(line, sizeof line, file);) {
        const char *words[WORDS_MAX] = {""};
        float numbers[WORDS_MAX] = {0};
        int count = 0;
        for (char *word = strtok(line, "\t\n"); word && count < WORDS_MAX;
             word = strtok(NULL, "\t\n")) {
            words[count] = word;
            numbers[count++] = strtof(word, NULL);
        }
        obey(game, words, numbers, count);
    }
    fclose(file);
    unlink(path);
}

static double microseconds(void)
{
    struct timeval now;
    gettimeofday(&now, NULL);
    return (double)now.tv_sec * 1e6 + (double)now.tv_usec;
}

static void play_frame(Game *game, int frame)
{
    double began = microseconds();
    for (int i = 0; i < game->crowd_size; i++)
        earfield_move(game->client, game->crowd[i], (float)i, 0, (float)frame / 100);
    earfield_update(game->client);
    if (game->frames_to_time-- > 0)
        printf("cost %.0f\n", microseconds() - began);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
#ifdef _WIN32
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    static Game game;
    game.client = earfield_open(&(EarfieldOptions){.port = atoi(argv[1]),
                                                   .lease = atof(argv[2]),
                                                   .user = &game,
                                                   .on_error = print_error,
                                                   .on_ended = print_end,
                                                   .on_reply = print_reply});
    if (!game.client)
        return 1;
    earfield_on_marker(game.client, print_marker);
    for (int frame = 0; !game.has_quit; frame++) {
        take_orders(&game, argv[3]);
        play_frame(&game, frame);
        fflush(stdout);
        usleep(16000);
    }
    earfield_close(game.client);
    return 0;
}
