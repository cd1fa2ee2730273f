#!/usr/bin/env bash
# A queue of files that are not yet in memory, and a restart and a new rate in the middle of it.
. tests/live/lib.sh
. tests/live/faults.sh

state=$scratch/state.score
mkdir "$scratch/sounds"
printf '[server]\nmemory = 1\n[sound bed]\nsounds = short long\norder = together\nloop = yes\n' \
    >"$scratch/sounds/scene.ini"
# Each is larger than the memory for sounds that the scene does not name, so none is loaded ahead.
for name in long first second third; do
    sox -n -r 48000 -c 2 "$scratch/sounds/$name.wav" synth 4 sine 200 vol 0.1
done
sox -n -r 44100 "$scratch/sounds/short.wav" synth 0.5 sine 300 vol 0.1

start_jack
start_daemon "$scratch/sounds/scene.ini" --state "$state"
earfieldctl send /emitter/bed/spawn bed
earfieldctl send /emitter/npc/spawn first pitch 12 pause 1
earfieldctl send /emitter/npc/queue second
earfieldctl send /emitter/npc/queue third
earfieldctl send /emitter/npc/queue bed
earfieldctl send /emitter/npc/seek 3.9
earfieldctl send /emitter/npc/pause 0
wait_for answers /emitter/npc/sound second
earfieldctl send /emitter/npc/pause 1
sound=$(earfieldctl get /emitter/npc/sound)
place=$(earfieldctl get /emitter/npc/time)
stop_daemon

start_daemon "$scratch/sounds/scene.ini" --state "$state"
wait_for answers /emitter/npc/state paused
expect_equal 'the line after the restart' "$(earfieldctl get /emitter/npc/sound)" "$sound"
expect_near 'the place in it' "$(earfieldctl get /emitter/npc/time)" "$place" 0.0001
expect_equal "the layers' voices" "$(earfieldctl get /status/voices)" 2

kill_jack
start_jack 44100
wait_for answers /status/rate 44100
wait_for answers /emitter/npc/state paused
expect_near 'the place at the new rate' "$(earfieldctl get /emitter/npc/time)" "$place" 0.0001
earfieldctl send /emitter/npc/pause 0
earfieldctl send /emitter/npc/seek 3.9
wait_for answers /emitter/npc/sound third
earfieldctl send /emitter/npc/seek 3.9
wait_for answers /emitter/npc/sound bed
wait_for answers /status/voices 4
expect_equal 'the health' "$(earfieldctl get /server/health)" ok
stop_daemon
