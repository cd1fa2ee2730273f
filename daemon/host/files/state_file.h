// --state: a dump that is kept fresh on disk, and that a power cut leaves whole.
#pragma once

#include "daemon/control/control.h"
#include "protocol/text/score.h"

typedef struct StateFile StateFile;

// The scene that the last run played, in case the present one, which may be NULL, has a fault.
// NULL if there is none, or if they are the same.
Scene *state_file_stand_in(const char *path, const char *scene_path, const Scene *present);

// Reads what the last run left into `score`, whose `lines` is NULL if there is nothing to restore.
// A damaged file is set aside. Refuses only if going on would destroy something.
StateFile *state_file_open(const char *path, Score *score, GError **error);
// The scene as it was when that state was saved: its own lines alone. NULL if that is not known,
// or is what plays now.
Scene *state_file_scene(const StateFile *file, const Scene *playing);
// Waits for what is being written.
void state_file_close(StateFile *file);

// Starts a dump when one is due. The disk is waited for on another thread.
void state_file_service(StateFile *file, Control *control);

// Waits for the disk, and then writes this dump.
void state_file_save(StateFile *file, const char *dump, const Scene *scene);

// After the control that it was asking has been replaced.
void state_file_start_over(StateFile *file);
