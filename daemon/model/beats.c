#include "daemon/model/beats.h"

#include <math.h>

Frame beats_frame_of(const Beats *beats, int64_t beat)
{
    if (beats->is_paused && (double)beat >= beats->anchor_beat)
        return FRAME_NEVER;
    return beats->anchor + llround(((double)beat - beats->anchor_beat) * beats->beat_frames);
}

double beats_at(const Beats *beats, Frame frame)
{
    Frame since = beats->is_paused ? 0 : frame - beats->anchor;
    double beat = beats->anchor_beat + (double)since / beats->beat_frames;
    // A beat's own frame may have been rounded down.
    return fabs(beat - round(beat)) * beats->beat_frames <= 0.5 ? round(beat) : beat;
}

static int64_t beat_in_bar(const Beats *beats, int64_t beat)
{
    int64_t place = (beat - beats->bar_beat) % beats->beats_per_bar;
    return place < 0 ? place + beats->beats_per_bar : place;
}

BarBeat beats_place_of(const Beats *beats, double beat)
{
    int64_t downbeat = (int64_t)beat - beat_in_bar(beats, (int64_t)beat);
    return (BarBeat){beats->bar + (downbeat - beats->bar_beat) / beats->beats_per_bar + 1,
                     beat - (double)downbeat + 1};
}

int64_t beats_bar_from(const Beats *beats, int64_t beat)
{
    int64_t place = beat_in_bar(beats, beat);
    return place ? beat + beats->beats_per_bar - place : beat;
}

int64_t beats_next(const Beats *beats, Frame frame, bool is_bar)
{
    int64_t beat = (int64_t)beats_at(beats, frame);
    while (beats_frame_of(beats, beat) <= frame)
        beat++;
    return is_bar ? beats_bar_from(beats, beat) : beat;
}

void beats_anchor(Beats *beats, Frame frame)
{
    beats->anchor_beat = beats_at(beats, frame);
    beats->anchor = frame;
    int64_t beat = (int64_t)beats->anchor_beat;
    beats->bar = beats_place_of(beats, beats->anchor_beat).bar - 1;
    beats->bar_beat = beat - beat_in_bar(beats, beat);
}
