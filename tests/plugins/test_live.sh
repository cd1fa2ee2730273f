#!/usr/bin/env bash
# Three of Debian's LV2 plug-ins, the last with a worker, and the probe: checked, rendered and live.
. tests/live/lib.sh
export LV2_PATH=$BUILD/tests/plugins/lv2:/usr/lib/lv2
cd "$scratch"

sox -V1 -r 48000 -n tone.wav synth 1 sine 1000 vol 0.5
cat >scene.ini <<'END'
[output]
layout = mono
meter = yes
[effect amp]
type = lv2
uri = http://lv2plug.in/plugins/eg-amp
port/gain = -6
[effect eq]
type = lv2
uri = http://plugin.org.uk/swh-plugins/singlePara
port/gain = -3
port/fc = 1000
[effect convolver]
type = lv2
uri = http://gareus.org/oss/lv2/zeroconvolv#Mono
preset = No-OP Mono
[effect probe]
type = lv2
uri = urn:earfield:probe
[effect late]
type = lv2
uri = http://gareus.org/oss/lv2/nodelay
port/delay = 1000
[effect echo]
type = delay
[output annex]
layout = mono
[speaker annex.centre]
effects = late
[bus master]
effects = amp eq convolver
attack = 0
[emitter tone]
sound = tone
loop = yes
END
expect_contains "check's report" "$(earfield check scene.ini)" "port/gain: Gain, -90 to 24, default 0"

: >empty.score
report=$(earfield render scene.ini empty.score -o out.wav --seconds 4 --loudness | tail -n 1)
expect_near "the render's loudness" "$(awk '{ print $3 }' <<<"$report")" "-6.02 - 9 - 3.01" 0.2

reads() { is_near "$(earfieldctl get "$1" | cut -d ' ' -f 1)" "$2" 0.1; }
latency_is() { jack_lsp -l "earfield:${2:-out_1}" | grep -q "capture latency = \[ $1 $1 \]"; }
start_jack
start_daemon scene.ini
wait_for reads /bus/master/level "-6.02 - 9"
wait_for reads /output/loudness "-6.02 - 9 - 3.01"
wait_for latency_is $((80 + 64)) # the limiter and the convolver
wait_for latency_is $((80 + 64 + 1000)) annex_1

# Each of these is made off the control thread, and the probe's gain comes through its worker.
earfieldctl send /bus/master/effects amp eq convolver probe late echo
earfieldctl send /effect/probe/port/Gain 0.1
wait_for reads /bus/master/level "-6.02 - 9 - 20"
wait_for latency_is $((80 + 64 + 1000))

# The delay gets its memory off that thread too. Half a cycle out of step, its echo cancels the tone.
earfieldctl send /effect/echo/mix 0.5
earfieldctl send /effect/echo/time 0.7505
wait_for reads /bus/master/level -96
earfieldctl send /effect/echo/mix 1
wait_for reads /bus/master/level "-6.02 - 9 - 20"

# A panic replaces every plug-in, and the new ones have the same values.
earfieldctl send /server/panic
wait_for reads /bus/master/level -96
earfieldctl send /emitter/tone/play
wait_for reads /bus/master/level "-6.02 - 9 - 20"

sed -i 's/eg-amp/eg-gone/' scene.ini
! earfieldctl send /server/reload 2>refusal || fail "a missing plug-in was accepted"
expect_contains "the refusal" "$(cat refusal)" "scene.ini:6: uri: unknown LV2 plug-in"
reads /bus/master/level "-6.02 - 9 - 20" || fail "the sound did not go on"

# A server that starts without a plug-in plays the rest.
stop_daemon
start_daemon scene.ini
wait_for reads /bus/master/level "-6.02 - 3"
expect_contains "the log" "$(cat daemon.log)" "scene.ini:6: warning: uri: unknown LV2 plug-in"
stop_daemon
