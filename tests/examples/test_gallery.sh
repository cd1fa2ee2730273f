#!/usr/bin/env bash
# The gallery, live and with an hour-long river: edited as it plays, and then cut off.
# shellcheck source=tests/examples/lib.sh
. tests/examples/lib.sh

scene=$scratch/gallery.ini state=$scratch/gallery.state

open_gallery() {
    start_daemon "$scene" --state "$state"
}

expect_late_in_the_river() {
    expect_near "the river's place $1" "$(earfieldctl get /emitter/river/time)" 3100 100
}

cp config/gallery.ini "$scene"
cp -rs "$PWD/config/sounds" "$scratch/sounds"
rm "$scratch/sounds/stream.wav"
sox -n -r 8000 -b 8 "$scratch/second.wav" synth 1 sine 200 vol 0.5
sox "$scratch/second.wav" "$scratch/sounds/stream.wav" repeat 3599
jack_mode=()
start_jack 48000 1024
open_gallery
earfieldctl send /emitter/river/seek 3000
expect_below 'the memory, in MB' "$(earfieldctl get /status/memory)" 64

sed -i 's/^size = 2$/size = 3/' "$scene"
earfieldctl send /server/reload
expect_equal 'the edited key' "$(earfieldctl get /emitter/river/size)" 3
expect_late_in_the_river 'after the edit'

earfieldctl send /cue/closing
wait_for grep -q '^0 /bus/master/gain 0$' "$state"
kill -KILL "$daemon_pid"
wait "$daemon_pid" 2>/dev/null || :
open_gallery
expect_late_in_the_river 'after the power cut'
wait_for answers /bus/master/gain 0
earfieldctl send /cue/opening
wait_for answers /bus/master/gain 1
stop_daemon
