// Sheds voices while mixing takes most of a period, and gives them back when there is room.
//
// It goes by the processor time spent on each second of audio, whatever that was spent on. A thread
// that was merely kept waiting sheds nothing, since fewer voices would not help it.
#pragma once

typedef struct {
    double spent, played; // seconds of the processor and of audio
    int voices;           // that were being mixed at the end
} Effort;

typedef struct {
    double load;           // the latest such share; above 1 while the audio falls behind
    double limit;          // on the voices
    Effort window, latest; // all since the load was judged, and the last count alone
    double fading;         // seconds of audio for which the voices last shed still cost time
} Governor;

void governor_init(Governor *governor);

// Counts more seconds of each kind, at the end of which `voices` were being mixed.
void governor_count(Governor *governor, double spent, double played, int voices);
