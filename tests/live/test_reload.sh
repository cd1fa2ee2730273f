#!/usr/bin/env bash
# Reloads under traffic: in place, with a new engine, with new sockets, and of a broken scene.
. tests/live/lib.sh
. tests/live/faults.sh
. tests/live/recording.sh

write_scene
start_jack
start_daemon "$scene"
furnish
boot_id=$(earfieldctl get /status/boot_id)
start_traffic

start_recording 600
for ((round = 1; round <= rounds; round++)); do
    write_scene "[param round]" "default = $round" "[emitter new$round]" 'sound = hum' 'gain = 0'
    earfieldctl send /server/reload
    expect_near "the new emitter of round $round" "$(earfieldctl get "/emitter/new$round/gain")" 0 0
    expect_whole "reload $round"
done
write_scene '[server]' 'voices = 77'
earfieldctl send /server/reload
expect_whole "with a new engine"
stop_recording
expect_near "the click of all that, in dBFS" "$(measure "$take" 1 click)" -130 70

write_scene '[emitter broken]' 'sound = nothing'
refusal=$(earfieldctl send /server/reload 2>&1) && fail "a broken scene was taken"
expect_contains "the refusal" "$refusal" 'scene.ini:7:'
write_scene '[output]' 'layout = binaural' 'hrtf = hum.wav'
refusal=$(earfieldctl send /server/reload 2>&1) && fail "an engine without an HRTF was taken"
expect_contains "the refusal" "$refusal" 'the old scene plays on'
expect_whole "after two refusals"

write_scene '[output]' 'layout = quad'
kill -HUP "$daemon_pid"
has_port() { jack_lsp | grep -x "$1" >/dev/null; }
wait_for has_port earfield:out_4
wait_for are_connected earfield:out_1 system:playback_1
expect_whole "in quad"
expect_equal "the boot id" "$(earfieldctl get /status/boot_id)" "$boot_id"

# A scene that is a pipe takes as long to read as the test likes. The schedule runs meanwhile.
earfieldctl watch /param/meanwhile >"$scratch/watched" 2>&1 &
helper_pids+=" $!"
is_watching() { osc /param/meanwhile f 1 && grep -q 'meanwhile 1' "$scratch/watched"; }
wait_for is_watching
mv "$scene" "$scratch/slow.ini"
mkfifo "$scene"
osc /server/reload
osc /at fsf 0.1 /param/meanwhile 2
wait_for grep -q 'meanwhile 2' "$scratch/watched"
earfieldctl send /param/meanwhile 3 # which another client's wait does not hold up
printf '%s\n' "$(<"$scratch/slow.ini")" '[param slow]' 'default = 3' >"$scene"
expect_equal "what a sync waits for" "$(earfieldctl sync && earfieldctl get /param/slow)" 3
stop_daemon

# Without --listen, the scene says where the sockets are.
write_scene '[server]' 'listen = 127.0.0.1:0'
: >"$scratch/daemon.log"
earfield run "$scene" 2>"$scratch/daemon.log" &
daemon_pid=$!
await_daemon
furnish
write_scene '[server]' "listen = 127.0.0.2:$port"
earfieldctl send /server/reload
export EARFIELD_TO=127.0.0.2:$port
wait_for earfieldctl sync
expect_whole "at another address"
stop_daemon
