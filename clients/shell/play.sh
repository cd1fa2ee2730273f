#!/bin/sh
# play.sh SOUND [X Y Z]: plays a sound once.

# shellcheck source=clients/shell/common.sh
. "$(dirname "$0")/common.sh"

if [ $# -eq 4 ]; then
    osc /play sfff "$@"
else
    osc /play s "${1:?usage: play.sh SOUND [X Y Z]}"
fi
