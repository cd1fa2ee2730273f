#!/usr/bin/env bash
# Takes the inspector's pictures for the README and the manual.
# shellcheck source=tests/inspector/lib.sh
. "$(dirname "$0")/lib.sh"

# A floor, a roof, and a wall 3 m high for each line of "X Z X Z".
write_building() {
    echo 'o plaster'
    printf 'v -13 %s -6\nv 13 %s -6\nv 13 %s 6\nv -13 %s 6\nf -4 -3 -2 -1\n' 0 0 0 0 3 3 3 3
    echo 'o brick'
    awk '{ print "v", $1, 0, $2 "\nv", $3, 0, $4 "\nv", $3, 3, $4 "\nv", $1, 3, $2 "\nf -4 -3 -2 -1" }'
}

write_building >"$scratch/inn.obj" <<'WALLS'
-13 -6 13 -6
13 -6 13 6
13 6 -13 6
-13 6 -13 -6
-4 -6 -4 -4.5
-4 -3 -4 6
-4 -1 0.5 -1
2 -1 4 -1
4 -6 4 2.5
4 4 4 6
WALLS

cat >"$scene" <<SCENE
[server]
sounds = $PWD/config/sounds
[acoustics]
[geometry inn]
file = inn.obj
[geometry door]
box = 0.75 1.5 0  1.5 3 0.05
position = -4 0 -4.5
rotation = 160
material = wood

[listener]
position = 9.5 1.7 -1.5
rotation = -130
[listener guest]
position = -1.5 1.7 3.5
rotation = 50

[emitter band]
sound = music/sneak
loop = yes
position = -10 1.5 0.5
min_distance = 3
db = 6
[emitter hearth]
sound = fire
loop = yes
position = 11 0.5 4.3
[emitter guard]
sound = lines/1
loop = yes
position = 7 1.5 -4.5
bus = speech

[bus speech]
effects = walkie_talkie
[effect walkie_talkie]
type = bandpass
[bus music]
effects = duck
[effect duck]
type = compressor
sidechain = speech
threshold = -40
[emitter theme]
sound = music/chase
loop = yes
bus = music
db = -12
SCENE

# take_picture SCENE NAME
take_picture() {
    start_daemon "$1"
    start_web "$1"
    ONLY=$2 node "$here/pictures.js" "$url"
    stop_web
    stop_daemon
}

start_jack 48000 2048
take_picture "$scene" inn
take_picture config/house.ini house
