#!/usr/bin/env bash
# Loops, scatters and sensors cause no save of the state, and any other message does.
. tests/live/lib.sh
. tests/live/faults.sh
cd "$scratch"

write_scene '[sound drop]' 'file = hum.wav' '[scatter rain]' 'sound = drop' 'interval = 0.1 0.2' \
    '[param crowd]' 'address = /sensor/1' '[cue loop]' 'do = /play drop' 'do = /at 0.2 /cue/loop'
start_daemon "$scene" --state state.score
earfieldctl send /cue/loop
wait_for grep -q /cue/loop state.score

# Twice a second would be ten.
saves=0 last=$(stat -c %y state.score) end=$((SECONDS + 5)) began=$SECONDS
for ((reading = 1; SECONDS <= end; reading++)); do
    osc /sensor/1 i "$reading"
    earfieldctl get /param/crowd >/dev/null
    now=$(stat -c %y state.score)
    [ "$now" = "$last" ] || saves=$((saves + 1))
    last=$now
done
((saves <= 2 + (SECONDS - began) / 30)) || fail "the state was saved $saves times"

# Well before the next save would come anyway.
echo '500 /param/later 1' >later.score
began=$SECONDS
bundle "$port" later.score
wait_for grep -q /param/later state.score
osc /param/sooner i 1
wait_for grep -q /param/sooner state.score
((SECONDS - began < 20)) || fail "two messages took $((SECONDS - began)) s to be saved"
osc /sensor/1 i 12345
wait_for answers /param/crowd 12345
stop_daemon
grep -q '/param/crowd 12345' state.score || fail "a clean stop has not saved the last reading"
