// --state: a dump that is kept fresh on disk, and that a power cut leaves whole.
#pragma once

#include "daemon/control/control.h"
#include "protocol/text/score.h"

typedef struct StateFile StateFile;

// The scene that the last run played, and that its state is of. NULL if that is not known, or if it
// is the same as `present`, which may be NULL.
Scene *state_file_scene(const char *path, const char *scene_path, const Scene *present);

// Reads what the last run left into `score`, whose `lines` is NULL if there is nothing to restore.
// A damaged file is set aside. Refuses only if going on would destroy something.
StateFile *state_file_open(const char *path, Score *score, GError **error);
// Waits for what is being written.
void state_file_close(StateFile *file);

// A message has changed the state. See save_pace.h.
void state_file_note(StateFile *file, const char *address);
// Starts a dump when one is due. The disk is waited for on another thread.
void state_file_service(StateFile *file, Control *control);

// Takes one more dump, before closing. Service the control and call it again until it is true.
bool state_file_save_last(StateFile *file, Control *control);
