// The benchmark's tables, which it prints in Markdown.
#pragma once

#include "tests/bench/runner.h"
#include "tests/bench/table.h"

// Positions 60 times a second, and pitches within 4 semitones: the workload that most others vary.
#define MOVING .sources_move = true, .pitch_spread = 4

// The instruction set that the daemon would use.
SimdLevel usual_simd(void);

// For qsort().
int compare_times(const void *a, const void *b);

// The sections of the effects hall, cut, low, middle, high, squash, echo and warm.
void append_effects(GString *scene);

// False if either mixer's output shows that it left voices out.
bool print_ratios(void);
void print_game(void);
void print_features(void);
void print_effects(void);
void print_emitters(void);
void print_travellers(void);
void print_containers(void);
void print_tracer(void);
void print_routes(void);
void print_boxes(void);
void print_rooms(void);
void print_sizes(void);
void print_periods(void);
