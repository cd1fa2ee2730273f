#!/usr/bin/env bash
# --state across kill -9, SIGTERM, damage and a full disk.
. tests/live/lib.sh
. tests/live/faults.sh
. tests/live/recording.sh

state=$scratch/state.score
write_scene
lossless_mode=("${jack_mode[@]}")
jack_mode=()
start_jack
start_daemon "$scene" --state "$state"
furnish
start_traffic

for ((round = 1; round <= rounds; round++)); do
    earfieldctl send /param/round "$round"
    wait_for grep -q "/param/round $round " "$state"
    kill_daemon
    start_daemon "$scene" --state "$state"
    expect_whole "after kill $round"
    expect_equal "the last change" "$(earfieldctl get /param/round)" "$round"
done
! logged damaged || fail "a kill has damaged the state"

# SIGTERM fades out, and saves the last moment but not the fade.
wait_for is_heard
kill_jack
jack_mode=("${lossless_mode[@]}")
start_jack
wait_for is_heard
start_recording
let_play 0.2
earfieldctl send /param/round 0.5
stop_daemon
kill "$recorder_pid"
wait "$recorder_pid"
expect_near "the click at SIGTERM, in dBFS" "$(measure "$take" 1 click)" -130 70
sed -i 's|^# end|0 /emitter/gone/gain 1\n0 /param/after 3\n&|' "$state"
start_daemon "$scene" --state "$state"
expect_whole "after SIGTERM"
expect_equal "the last change" "$(earfieldctl get /param/round)" 0.5
logged "state.score:[0-9]*: /emitter/gone/gain" || fail "a line that does not fit is not reported"
expect_equal "the line after that" "$(earfieldctl get /param/after)" 3
stop_daemon

truncate -s -10 "$state"
cp "$state" "$scratch/cut"
echo earlier >"$state.damaged"
start_daemon "$scene" --state "$state"
logged 'cut short' || fail "the damage is not reported"
cmp "$scratch/cut" "$scratch/state.score-2.damaged"
expect_equal "the file set aside before" "$(<"$state.damaged")" earlier

# A limit on file sizes stands in for a full disk. The log is under it too, so it is kept short.
for tag in $(seq 40); do osc "/tag/$(printf '%0200d' "$tag")/gain" f 0.5; done
wait_for grep -q '040/gain' "$state"
prlimit --pid "$daemon_pid" --fsize=4096:
earfieldctl send /bus/world/db -1
wait_for logged 'cannot write .*state.score'
expect_equal "the state's last line on a full disk" "$(tail -n 1 "$state")" '# end'
let_play 0.1
wait_for is_heard
prlimit --pid "$daemon_pid" --fsize=unlimited:
wait_for logged 'is being written again'
stop_daemon
