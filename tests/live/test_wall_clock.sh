#!/usr/bin/env bash
# Timetags keep to the wall clock while JACK stalls or freewheels.
. tests/live/lib.sh
. tests/live/faults.sh
cd "$scratch"

write_scene
jack_mode=()
start_jack
start_daemon "$scene"

# How far ahead the one waiting message is, by the server and by the wall clock, must agree.
expect_on_time() {
    local before=$EPOCHREALTIME left
    left=$(earfieldctl dump | awk '$2 == "/at" { print $3 }')
    awk "BEGIN { exit !($left > $due - $EPOCHREALTIME - $slack - 0.1 && $left < $due - $before + 0.1) }"
}

echo '1000 /param/late 1' >later.score
began=$EPOCHREALTIME
bundle "$port" later.score
read -r due slack < <(awk "BEGIN { printf \"%.3f %.3f\n\", $EPOCHREALTIME + 1000, $EPOCHREALTIME - $began }")
wait_for expect_on_time

for _ in 1 2 3 4; do
    kill -STOP "$jack_pid"
    sleep 0.5
    kill -CONT "$jack_pid"
    sleep 0.2
done
wait_for is_heard
wait_for expect_on_time

earfieldctl send /param/stopwatch 1000 1000
began=$SECONDS
jack_freewheel y
wait_for logged 'JACK is freewheeling'
sleep 2
jack_freewheel n
wait_for is_heard
wait_for expect_on_time
expect_equal "the waiting message's effect" "$(earfieldctl get /param/late)" 0
expect_near "the scene's own time" "$(earfieldctl get /param/stopwatch)" 0 "$((SECONDS - began + 10))"
stop_daemon
