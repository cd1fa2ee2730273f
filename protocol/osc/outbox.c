#include "protocol/osc/outbox.h"

#include <errno.h>
#include <sys/socket.h>

GByteArray *outbox_tail(Outbox *outbox)
{
    if (!outbox->bytes)
        outbox->bytes = g_byte_array_new();
    return outbox->bytes;
}

size_t outbox_size(const Outbox *outbox)
{
    return outbox->bytes ? outbox->bytes->len - outbox->sent : 0;
}

bool outbox_flush(Outbox *outbox, int fd)
{
    if (!outbox->bytes)
        return true;
    ssize_t size = send(fd, outbox->bytes->data + outbox->sent, outbox_size(outbox),
                        MSG_DONTWAIT | MSG_NOSIGNAL);
    if (size < 0)
        return errno == EAGAIN || errno == EINTR;
    outbox->sent += size;
    if (outbox_size(outbox) == 0) {
        outbox_clear(outbox);
    } else if (outbox->sent > outbox_size(outbox)) { // so that moving costs less than sending did
        g_byte_array_remove_range(outbox->bytes, 0, outbox->sent);
        outbox->sent = 0;
    }
    return true;
}

void outbox_clear(Outbox *outbox)
{
    g_clear_pointer(&outbox->bytes, g_byte_array_unref);
    outbox->sent = 0;
}
