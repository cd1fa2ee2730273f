// Starting, updating and stopping players.
#pragma once

#include "daemon/control/players/players.h"

// `name` is NULL for one to fire and forget. `from` is NULL unless a dump says where it had got.
void player_spawn(Tree *tree, Kind kind, const char *name, const Setting *sound,
                  const GPtrArray *overrides, const Resumption *from);
// Starts it from its values alone, whatever it was doing.
void player_restart(Player *player, const Resumption *from);
// The same, on the clock's next beat or bar, or now.
void player_restart_on(Player *player, Joint joint);
// Starts it again, and lets its glides go on.
void player_retrigger(Player *player);
void player_change_sound(Player *player, const Setting *sound);

// Whether it plays, or will once its file is in, and has not been stopped.
bool player_is_under_way(const Player *player);
void player_refuse(Thing *thing, KeyId verb, const char *cause);

// Where it has got, from the engine's bookmark. False if it is not playing.
bool player_locate(const Player *player, const Bookmark *mark, Resumption *place);
// Gives a new engine a player as the old one left it.
void player_hand_over(Player *player, const Bookmark *mark);

// Starts those that wait for a file, if it can now be played.
void players_retry(void *tree);

// The functions of their rows.
void player_stop(Thing *thing, Frame frames, EndReason reason);
void player_ended(Thing *thing, const Event *event);
void player_loaded(Thing *thing, Sample *sample);

// Whether all have stopped by now, though the engine may have yet to say so.
bool members_are_silent(const Thing *group);
// The second is for members that leave the scene, and keep their values as they fade.
void members_stop(Thing *group, Frame frames, EndReason reason);
void members_leave(Thing *group, Frame frames);
