// Looks in the background for sound files that have changed, and for new ones in the sounds folder.
// It asks the disk again and again, since Linux tells of no change that is made to a network share.
#pragma once

#include "daemon/model/scene.h"
#include "daemon/samples/loader.h"

typedef struct Watch Watch;

// The loader must outlive it. Freeing waits for the disk.
Watch *watch_new(Loader *loader);
void watch_free(Watch *watch);

// Call it a few times a second; it never waits. True if the scene should be read afresh.
bool watch_has_news(Watch *watch, const Scene *scene);
