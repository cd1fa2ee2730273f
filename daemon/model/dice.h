// Draws that are functions of a seed and a count alone. So a sound that has gone unheard for a
// thousand repeats knows what the next one plays, without working through those.
#pragma once

#include <stdint.h>

#include "protocol/schema/schema.h"

// One start among those of a sound.
typedef struct {
    uint32_t seed, turn;
} Dice;

// The last steps of SplitMix64.
static inline uint32_t dice_mix(uint32_t seed, uint32_t number)
{
    uint64_t bits = ((uint64_t)seed << 32 | number) + UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return (uint32_t)(bits ^ bits >> 31);
}

typedef enum { DRAW_DB, DRAW_PITCH, DRAW_OFFSET, DRAW_INTERVAL, DRAW_ROUND, DRAW_SEED } Draw;

// Evenly from a range.
static inline double dice_draw(Dice dice, Draw draw, const double range[2])
{
    return range[0] +
           (range[1] - range[0]) * dice_mix(dice_mix(dice.seed, draw), dice.turn) * 0x1p-32;
}

// Which of `count` this turn plays. It is never the same as the last turn's.
int dice_pick(Dice dice, Order order, int count);

// The dice of the part that this turn has picked. They count that part's own turns.
Dice dice_of_part(Dice dice, Order order, int count, int part);

// Dice for the laps or repeats that this turn begins.
static inline Dice dice_of_series(Dice dice)
{
    return (Dice){dice_mix(dice_mix(dice.seed, DRAW_SEED), dice.turn), 0};
}
