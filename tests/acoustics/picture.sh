#!/bin/sh
# BUILD=build tests/acoustics/picture.sh >acoustics.svg
# Asks for the level of a sound at each place in a building, and draws the answers.
set -eu

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# Each line is the corners X Z X Z of a wall 3 m high, or with a fifth number of a lintel from there up.
cat >"$scratch/walls" <<'WALLS'
0 6.9 4 7.1
4 6.9 4.9 7.1 2.1
4.9 6.9 9.5 7.1
9.5 6.9 10.4 7.1 2.1
10.4 6.9 20 7.1
0 4.9 1.5 5.1
1.5 4.9 2.4 5.1 2.1
2.4 4.9 11 5.1
11 4.9 11.9 5.1 2.1
11.9 4.9 17 5.1
17 4.9 17.9 5.1 2.1
17.9 4.9 20 5.1
6.9 7 7.1 10.1
6.9 10.1 7.1 11 2.1
6.9 11 7.1 12
13.9 7 14.1 12
5.9 0 6.1 5
13.9 0 14.1 1.1
13.9 1.1 14.1 2 2.1
13.9 2 14.1 5
2 10.5 2.5 11
WALLS
listener='4 1.6 9.5'

{
    printf '[server]\nsounds = %s\n[listener]\nposition = %s\n' "$PWD/config/sounds" "$listener"
    printf '[emitter probe]\nsound = fire\nloop = yes\nposition = 1 1 1\n'
    printf '[geometry shell]\nbox = 10 1.5 6 20 3 12\ndb = -96\n'
    awk '{ print "[geometry " NR "]\ndb = -96\nbox =", ($1 + $3) / 2, ($5 + 3) / 2, ($2 + $4) / 2,
        $3 - $1, 3 - $5, $4 - $2 }' "$scratch/walls"
} >"$scratch/scene.ini"

awk 'BEGIN {
    for (i = 0; i < 200 * 120; i++) {
        print i / 1000, "/emitter/probe/teleport", (i % 200 + 0.5) / 10, 1.3, (int(i / 200) + 0.5) / 10
        print i / 1000, "/emitter/probe/play"
        print i / 1000, "/emitter/probe/level"
    }
}' >"$scratch/score"

"$BUILD/earfield" render "$scratch/scene.ini" "$scratch/score" -o "$scratch/out.wav" >"$scratch/levels"
awk -v listener="$listener" -f "$(dirname "$0")/picture.awk" "$scratch/walls" "$scratch/levels"
