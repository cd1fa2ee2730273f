#include "daemon/model/sample.h"

#include <string.h>

// How far ahead of a voice its pages are asked for, and so how long a disk may stall unheard.
static const float LOOKAHEAD_SECONDS = 0.4f;

// A stretch of the signal that lies in one piece.
typedef struct {
    enum { RUN_SILENT, RUN_HELD, RUN_SEAM, RUN_PAGED } kind;
    Frame offset; // in the seam, or else in the file
    Frame frames;
} Run;

static Frame least(Frame a, Frame b)
{
    return a < b ? a : b;
}

static Run run_at(const Sample *sample, bool looping, Frame index)
{
    const Seam *seam = &sample->seam;
    if (index < 0)
        return (Run){RUN_SILENT, 0, -index};
    if (looping && index >= seam->end)
        index = seam->end - seam->period + (index - seam->end) % seam->period;
    if (looping && index >= seam->start)
        return (Run){RUN_SEAM, index - seam->start, seam->end - index};
    if (index < sample->direct_end[looping])
        return (Run){RUN_HELD, index, sample->direct_end[looping] - index};

    Frame end = looping ? seam->start : sample->frames;
    if (index >= end)
        return (Run){RUN_SILENT, 0, INT32_MAX};
    return (Run){RUN_PAGED, index, least(end - index, PAGE_FRAMES - index % PAGE_FRAMES)};
}

static const float *paged_audio(const Sample *sample, int channel, Frame offset)
{
    // Not a plain load: a streamer that takes the page away after this is then sure to see the
    // time of this block in StreamLink.now, and waits for the next before it frees the page.
    Page *page = &sample->pages[offset / PAGE_FRAMES];
    const float *audio = atomic_fetch_add_explicit(&page->audio, 0, memory_order_acq_rel);
    return audio ? audio + channel * PAGE_FRAMES + offset % PAGE_FRAMES : NULL;
}

// NULL stands for silence.
static const float *run_audio(const Sample *sample, int channel, Run run)
{
    switch (run.kind) {
    case RUN_HELD:
        return sample->held + channel * sample->held_frames + run.offset;
    case RUN_SEAM:
        return sample->seam.audio + channel * (sample->seam.end - sample->seam.start) + run.offset;
    case RUN_PAGED:
        return paged_audio(sample, channel, run.offset);
    default:
        return NULL;
    }
}

const float *sample_gather(const Sample *sample, int channel, bool looping, Frame first, int count,
                           float *scratch)
{
    for (Frame done = 0; done < count;) {
        Run run = run_at(sample, looping, first + done);
        const float *audio = run_audio(sample, channel, run);
        Frame frames = least(run.frames, count - done);
        if (audio && frames == count)
            return audio;
        if (audio)
            memcpy(scratch + done, audio, frames * sizeof(float));
        else
            memset(scratch + done, 0, frames * sizeof(float));
        done += frames;
    }
    return scratch;
}

Frame sample_place(const Sample *sample, Frame index)
{
    if (index < sample->loop_end)
        return index;
    const Seam *seam = &sample->seam;
    Frame last = sample->loop_end - 1, turn = last - sample->loop_start;
    bool is_forward = sample->loop_kind == LOOP_FORWARD;
    Frame in_period = (index - (is_forward ? sample->loop_start : last)) % seam->period;
    Frame in_lap = in_period * seam->laps % seam->period / seam->laps;
    if (is_forward)
        return least(sample->loop_start + in_lap, last);
    return least(sample->loop_start + (in_lap < turn ? turn - in_lap : in_lap - turn), last);
}

// Keeps a page, or asks for it if the queue has more than `reserve` free. True if it is here.
static bool want_page(PageRequest request, Frame now, size_t reserve, StreamLink *link)
{
    Page *page = &request.sample->pages[request.page];
    Frame wanted = atomic_load(&page->wanted);
    if (wanted == PAGE_UNWANTED && queue_room(&link->requests) > reserve) {
        atomic_store(&page->wanted, now);
        atomic_fetch_add(&request.sample->stream_holds, 1);
        *(PageRequest *)queue_stage(&link->requests) = request;
        queue_publish(&link->requests);
        return false;
    }
    return wanted > PAGE_LEAVING && atomic_compare_exchange_strong(&page->wanted, &wanted, now) &&
           atomic_load(&page->audio);
}

bool sample_expect(Sample *sample, bool looping, Frame first, int count, float speed,
                   StreamLink *link)
{
    bool is_live = atomic_load_explicit(&link->is_live, memory_order_relaxed);
    Frame now = atomic_load_explicit(&link->now, memory_order_relaxed);
    Frame reach = count + (is_live ? (Frame)(speed * LOOKAHEAD_SECONDS * link->rate) : 0);
    bool has_arrived = true;

    for (Frame ahead = 0; ahead < reach;) {
        Run run = run_at(sample, looping, first + ahead);
        if (run.kind == RUN_PAGED) {
            bool is_needed = ahead < count;
            Frame due = is_needed ? now : now + (Frame)((ahead - count) / speed);
            // Looking ahead leaves half of the queue to pages that are needed now.
            size_t reserve = is_needed ? 0 : link->requests.capacity / 2;
            PageRequest request = {sample, run.offset / PAGE_FRAMES, due};
            if (!want_page(request, now, reserve, link) && is_needed)
                has_arrived = false;
        }
        ahead += run.frames;
    }
    return has_arrived || !is_live;
}
