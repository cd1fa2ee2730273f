// Any bytes as a score: each line is refused, or can be written and read back.

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "protocol/text/score.h"
#include "tests/fuzz/understand.h"

static void check_round_trip(const Message *message)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) atoms = g_array_new(FALSE, FALSE, sizeof(Atom));
    score_append_message(text, message);
    g_assert(!strpbrk(text->str, "\r\n"));
    Message again;
    bool is_read = score_split_message(text->str, atoms, &again, NULL);
    g_assert(is_read && again.count == message->count);
    for (int i = 0; i < again.count; i++)
        g_assert(strlen(again.atoms[i].text) == strlen(message->atoms[i].text));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    int fd = memfd_create("score", MFD_CLOEXEC);
    ssize_t written = write(fd, bytes, size);
    g_assert(written == (ssize_t)size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    Score score;
    bool is_open = score_open(&score, path, NULL);
    close(fd);
    for (guint i = 0; is_open && i < score.lines->len; i++) {
        Message message;
        if (score_parse(&score, &g_array_index(score.lines, ScoreLine, i), &message, NULL)) {
            understand(&message);
            check_round_trip(&message);
        }
    }
    score_close(&score);
    return 0;
}
