#include "daemon/control/things/answers.h"

enum { SIGHTINGS_BESIDES_VOICES = 1024 };

static void send_reply(const Answer *answer, const Message *reply)
{
    if (!answer->last_replies || note_if_news(answer->last_replies, reply))
        replies_send(&answer->thing->tree->replies, &answer->peer, 1, reply, answer->frame);
}

bool answer_atoms(const Answer *answer, const Atom *atoms, int count)
{
    if (!count && answer->skips_empty)
        return true;
    if (!answer->output) {
        send_reply(answer, &(Message){answer->address, count, atoms});
        return true;
    }
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Atom));
    g_array_append_vals(g_array_append_vals(all, &TEXT_ATOM(answer->address), 1), atoms, count);
    send_reply(answer, &(Message){answer->get_address, count + 1, (Atom *)all->data});
    return true;
}

Thing *answer_output(const Answer *answer)
{
    return answer->output && answer->output->section
               ? answer->output
               : things_find(answer->thing->tree, KIND_OUTPUT, NULL);
}

Answer *answer_copy(const Answer *answer)
{
    Answer *copy = g_memdup2(answer, sizeof(Answer));
    copy->link = (GList){copy};
    copy->address = g_strdup(answer->address);
    copy->get_address = g_strdup(answer->get_address);
    copy->token = answer->token ? message_copy(answer->token) : NULL;
    copy->thing->answers++;
    if (copy->last_replies)
        g_hash_table_ref(copy->last_replies);
    if (copy->inquiry.question == ASK_AUDIBLE) {
        int voices = (int)scene_number(copy->thing->tree->scene, KEY_VOICES);
        copy->inquiry.audible.room = voices + SIGHTINGS_BESIDES_VOICES;
        copy->inquiry.audible.sightings = g_new(Sighting, copy->inquiry.audible.room);
    }
    return copy;
}

void answer_free(Answer *answer)
{
    if (answer->inquiry.question == ASK_AUDIBLE)
        g_free(answer->inquiry.audible.sightings);
    answer->thing->answers--;
    g_clear_pointer(&answer->last_replies, g_hash_table_unref);
    g_free(answer->address);
    g_free(answer->get_address);
    g_free(answer->token);
    g_free(answer);
}

void answer_finish(Answer *answer)
{
    answer->answered(answer);
    answer_free(answer);
}

void answer_with_value(Answer *answer)
{
    ANSWER(answer, FLOAT_ATOM(answer->inquiry.value));
}
