#!/usr/bin/env bash
# The rooms in a live server, where their rays have a thread: they follow the listener, the geometry
# and an edit, while sounds start.
. tests/live/lib.sh

decay_is() {
    local middle
    read -r _ middle _ < <(earfieldctl get /acoustics/decay)
    is_near "$middle" "$1" "0.12 * $1"
}

has_room() {
    earfieldctl explain hum | grep -q '^ *room '
}

sox -n -r 48000 "$scratch/hum.wav" synth 0.2 sine 100 vol 0.1
cat >"$scratch/scene.ini" <<'INI'
[geometry hall]
box = 0 0 0  30 12 20
[geometry closet]
box = 100 0 0  10 4 8
[emitter hum]
sound = hum
loop = yes
position = 3 0 0
INI

start_jack
start_daemon "$scratch/scene.ini"
expect_equal 'the decay without the section' "$(earfieldctl get /acoustics/decay)" '0 0 0'
printf '[acoustics]\nair = no\n' >>"$scratch/scene.ini"
earfieldctl send /server/reload

# Eyring's formula, for the usual absorption of 0.15.
wait_for decay_is 2.97
wait_for has_room
earfieldctl send /listener/position 10 0 5 2
for ((shot = 0; shot < 20; shot++)); do
    earfieldctl send /play hum $((shot - 10)) 1 2
    earfieldctl send /geometry/door/box "$shot" 0 -3 1 2 0.1
done
earfieldctl send /listener/teleport 100 0 0
wait_for decay_is 1.04
earfieldctl send /geometry/closet/remove
wait_for answers /acoustics/decay '0 0 0'
earfieldctl send /server/reset
wait_for decay_is 2.97
stop_daemon
