// Birds and drips: one-shots at random times and places round the listener.
#pragma once

#include "daemon/control/players.h"

typedef struct {
    Thing thing;
    Timer next;
} Scatter;

void scatter_play(Control *control, Scatter *scatter);
void scatter_play_in(Control *control, Scatter *scatter, double seconds);
// Makes a player one of a scatter's, if its values say so.
void scatter_adopt(Control *control, Player *player);
// Stops the sounds that it has started too. `frames` is as for player_stop().
void scatter_stop(Control *control, Scatter *scatter, Frame frames, EndReason reason);
void scatter_follow_settings(Control *control, Scatter *scatter, KeyId key);
