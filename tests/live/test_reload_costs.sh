#!/usr/bin/env bash
# A reload does no more than its edit needs, and misses no edit.
. tests/live/lib.sh
. tests/live/faults.sh
. tests/live/recording.sh

edit() {
    write_scene '[sound large]' 'stream = no' "$@"
    earfieldctl send /server/reload
}

bytes_read() { awk '$1 == "rchar:" { print $2 }' "/proc/$daemon_pid/io"; }

sox -V1 -r 48000 -n -e float -b 32 "$scratch/large.wav" synth 60 sine 100
size=$(stat -c %s "$scratch/large.wav")
write_scene '[sound large]' 'stream = no'
start_jack
start_daemon "$scene"
(($(bytes_read) > size)) || fail "the kernel's count of bytes read does not show a load"

# A gap of a millisecond would take more than this tolerance from the tone.
expect_no_gap() {
    start_recording
    let_play 0.3
    edit "$@"
    stop_recording
    expect_near "the tone across $*" "$(measure "$take" 1 100)" "0.5 * 0.25 * sqrt(0.5)" 1e-5
}
expect_no_gap '[server]' 'allow = 192.0.2.0/24'
expect_no_gap '[output]' 'connect = system:playback_2 system:playback_1'
wait_for are_connected earfield:out_1 system:playback_2
! are_connected earfield:out_1 system:playback_1 || fail "the old connection has stayed"

before=$(bytes_read)
edit '[output]' 'layout = quad' '[server]' 'voices = 77'
wait_for are_connected earfield:out_1 system:playback_1
expect_equal "the fourth speaker's gain" "$(earfieldctl get '/speaker/*/gain' | wc -l)" 4
earfieldctl send /emitter/guest/spawn large
expect_equal "the large sound" "$(earfieldctl get /emitter/guest/state)" playing
(($(bytes_read) - before < size / 4)) || fail "a new engine has loaded the sounds again"

# write_wall NAME Z: saves it as an editor does.
write_wall() {
    printf '%s\n' "v -9 -9 $2" "v 9 -9 $2" "v 0 9 $2" 'f 1 2 3' >"$scratch/wall.new"
    mv "$scratch/wall.new" "$scratch/$1.obj"
}

# The reload has read the first mesh when it is held up at the second.
write_wall first -2
write_wall second -3
write_scene '[geometry first]' 'file = first.obj' '[geometry second]' 'file = second.obj'
hold "$scratch/second.obj" >"$scratch/hold.log" &
holder=$!
helper_pids+=" $holder"
wait_for grep -q held "$scratch/hold.log"
osc /server/reload
wait_for grep -q wanted "$scratch/hold.log"
write_wall first -20
kill $holder
earfieldctl sync
earfieldctl send /server/reload
outline=$(earfieldctl send /tracer/outline 0)
expect_contains "the outline of a mesh that was saved during the last reload" "$outline" ' -20'
stop_daemon
