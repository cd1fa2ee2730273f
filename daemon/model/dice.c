#include "daemon/model/dice.h"

// A part's turns in a random order are counted exactly within blocks of this many.
enum { BLOCK = 64 };

static int below(uint32_t seed, uint32_t number, int count)
{
    return (int)((uint64_t)dice_mix(seed, number) * (uint64_t)count >> 32);
}

// Even turns are free. Each odd one is drawn from those that its two neighbours leave.
static int pick_at_random(Dice dice, int count)
{
    if (dice.turn % 2 == 0)
        return below(dice.seed, dice.turn, count);
    int before = below(dice.seed, dice.turn - 1, count),
        after = below(dice.seed, dice.turn + 1, count);
    int pick = below(dice.seed, dice.turn, count - 1 - (before != after));
    pick += pick >= MIN(before, after);
    return pick + (before != after && pick >= MAX(before, after));
}

// What a Fisher-Yates shuffle leaves in one place, found by undoing its swaps.
static int shuffled(uint32_t seed, uint32_t round, int place, int count)
{
    seed = dice_mix(dice_mix(seed, DRAW_ROUND), round);
    for (int i = 1; i < count; i++) {
        int other = below(seed, i, i + 1);
        place = place == i ? other : place == other ? i : place;
    }
    return place;
}

// A round that would begin as the last one ended has its first two swapped.
static int pick_from_shuffle(Dice dice, int count)
{
    uint32_t round = dice.turn / count;
    int place = (int)(dice.turn % count);
    bool swaps =
        round > 0 && place < 2 &&
        shuffled(dice.seed, round, 0, count) == shuffled(dice.seed, round - 1, count - 1, count);
    return shuffled(dice.seed, round, swaps ? 1 - place : place, count);
}

int dice_pick(Dice dice, Order order, int count)
{
    if (order == ORDER_SEQUENCE || order == ORDER_TOGETHER)
        return (int)(dice.turn % count);
    if (count <= 2)
        return (int)((dice.turn + dice_mix(dice.seed, DRAW_ROUND)) % count);
    return (order == ORDER_SHUFFLE ? pick_from_shuffle : pick_at_random)(dice, count);
}

Dice dice_of_part(Dice dice, Order order, int count, int part)
{
    Dice own = {dice_mix(dice_mix(dice.seed, DRAW_SEED + 1), part),
                order == ORDER_TOGETHER ? dice.turn : dice.turn / count};
    if (order != ORDER_RANDOM || count <= 2)
        return own;
    own.turn = dice.turn / BLOCK * BLOCK;
    for (Dice earlier = {dice.seed, own.turn}; earlier.turn < dice.turn; earlier.turn++)
        own.turn += pick_at_random(earlier, count) == part;
    return own;
}
