#!/bin/sh
# crossfade.sh FROM_TAG TO_TAG SOUND [SECONDS]: changes the music.

# shellcheck source=clients/shell/common.sh
. "$(dirname "$0")/common.sh"

: "${3:?usage: crossfade.sh FROM_TAG TO_TAG SOUND [SECONDS]}"
seconds=${4:-3}

# The crossfade comes first, so that the new loop starts from silence.
osc "/tag/$1/crossfade" sf "$2" "$seconds"
osc "/emitter/$2/spawn" ssiss "$3" loop 1 tags "$2"
osc /at fs "$seconds" "/tag/$1/stop"
