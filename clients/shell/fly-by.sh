#!/bin/sh
# fly-by.sh SOUND [SECONDS]: a loop passes from left to right.
# Its lease stops it, even if this script is killed half way.

# shellcheck source=clients/shell/common.sh
. "$(dirname "$0")/common.sh"

sound=${1:?usage: fly-by.sh SOUND [SECONDS]}
name=fly-by-$$
path=$(LC_ALL=C awk -v seconds="${2:-5}" \
    'BEGIN { for (step = 0; step <= seconds * 20; step++) print step / seconds - 10 }')

# A spawn updates what already plays, so each step can say everything, and a restart loses nothing.
for x in $path; do
    osc "/tag/$name/lease" f 1
    osc "/emitter/$name/spawn" sfffsiss "$sound" "$x" 0 -2 loop 1 tags "$name"
    sleep 0.05
done
osc "/emitter/$name/stop" f 0.2
