// From C++: what libearfield refuses without asking the server.

#include <earfield.h>

#include <cassert>
#include <math.h>
#include <stdlib.h>
#include <string.h>

int main(int, char **argv)
{
    EarfieldOptions options = {};
    options.port = 70000;
    assert(!earfield_open(&options));
    options.port = atoi(argv[1]);
    Earfield *client = earfield_open(&options);
    assert(client && !earfield_is_connected(client));

    EarfieldHandle old = earfield_emitter(client, "hum", nullptr);
    assert(!strncmp(earfield_id(client, old), "hum-", 4));
    assert(!earfield_move(client, old, NAN, 0, 0));
    assert(!earfield_set_key(client, old, "gain", "?", 1));
    assert(earfield_stop(client, old, EARFIELD_RELEASE));

    EarfieldHandle fresh = earfield_emitter(client, "hum", nullptr);
    assert(!earfield_move(client, old, 1, 2, 3) && !earfield_id(client, old));
    assert(!earfield_move(client, 0, 1, 2, 3) && earfield_move(client, fresh, 1, 2, 3));

    static char endless[10000];
    memset(endless, 'a', sizeof endless - 1);
    assert(!earfield_send(client, endless, "") && !earfield_send(client, "/play", "s", endless));
    assert(!earfield_emitter(client, endless, nullptr) && !earfield_emitter(client, nullptr, "x"));

    assert(earfield_set(client, "/param/farewell", "f", 0.5));
    earfield_close(client);
}
