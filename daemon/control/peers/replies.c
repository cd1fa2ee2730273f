#include "daemon/control/peers/replies.h"

typedef struct {
    Frame when;
    Message *message;
    int count;
    Peer to[];
} HeldReply;

// Replies hold only 32-bit integers, floats and strings, which is all that Pd can read.
static void send_now(const Host *host, const Peer *to, int count, const Message *message,
                     Frame when)
{
    g_autofree Atom *atoms = g_memdup2(message->atoms, message->count * sizeof(Atom));
    g_autoptr(GStringChunk) texts = NULL;
    for (int i = 0; i < message->count; i++) {
        char buffer[ATOM_TEXT_SIZE];
        if (atoms[i].type == ATOM_DOUBLE) {
            atoms[i] = FLOAT_ATOM(atoms[i].real);
        } else if (atoms[i].type == ATOM_INTEGER && atoms[i].integer != (int32_t)atoms[i].integer) {
            texts = texts ? texts : g_string_chunk_new(ATOM_TEXT_SIZE);
            atoms[i] = TEXT_ATOM(g_string_chunk_insert(texts, atom_to_text(&atoms[i], buffer)));
        }
    }
    host->send(host->context, to, count, &(Message){message->address, message->count, atoms}, when);
}

void replies_send(Replies *replies, const Peer *to, int count, const Message *message, Frame when)
{
    if (when <= replies->timeline->clock && g_queue_is_empty(&replies->held))
        return send_now(&replies->host, to, count, message, when);
    HeldReply *reply = g_malloc(sizeof(HeldReply) + count * sizeof(Peer));
    *reply = (HeldReply){when, message_copy(message), count};
    memcpy(reply->to, to, count * sizeof(Peer));
    g_queue_push_tail(&replies->held, reply);
}

void replies_release(Replies *replies, Frame until)
{
    for (HeldReply *reply; (reply = g_queue_peek_head(&replies->held)) && reply->when <= until;) {
        send_now(&replies->host, reply->to, reply->count, reply->message, reply->when);
        g_free(reply->message);
        g_free(g_queue_pop_head(&replies->held));
    }
}

HostStatus replies_host_status(const Replies *replies)
{
    HostStatus status = {0};
    if (replies->host.status)
        replies->host.status(replies->host.context, &status);
    return status;
}

void replies_log(Replies *replies, bool is_fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    replies->host.log(replies->host.context, text, is_fault);
}
