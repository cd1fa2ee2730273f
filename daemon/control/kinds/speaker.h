// Speakers. The engine knows each by its place in the scene, which is its channel.
#pragma once

#include "daemon/control/things/row.h"

extern const KindRow SPEAKER_ROW;
