#include "tests/support/text.h"

#include <string.h>
#include <unistd.h>

void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("\"%s\" is not in \"%s\"", part, text ? text : "(nothing)");
}

void assert_refusal(GError **error, const char *part)
{
    assert_contains(*error ? (*error)->message : NULL, part);
    g_clear_error(error);
}

char *write_text_file(const char *text)
{
    char *path = NULL;
    int fd = g_file_open_tmp("earfield-XXXXXX", &path, NULL);
    assert_int_equal(write(fd, text, strlen(text)), strlen(text));
    close(fd);
    return path;
}

void remove_text_file(char *path)
{
    unlink(path);
    g_free(path);
}
