#!/usr/bin/env bash
# The five core messages from oscsend, heard through JACK; then timing, bad input and live input.
. tests/live/lib.sh
. tests/live/recording.sh

make_tone beep 1000
make_tone rain 200
make_tone wind 300
make_impulse tick 64
cat >"$scratch/scene.ini" <<'INI'
[ambience rain]
sound = rain
priority = 1
weight_param = rain
[ambience wind]
sound = wind
weight = 0
[sound mic]
input = 1
INI

start_jack
start_daemon "$scratch/scene.ini"
wait_for jack_lsp earfield:out_2
connected() { jack_lsp -c "earfield:out_$1" | grep -q "system:playback_$1"; }
wait_for connected 1
wait_for connected 2

osc /emitter/a/spawn sfffsiss beep 4 0 0 loop 1 tags world
listen
expect_tone "an emitter 4 m to the right" 2 1000 "0.5 / 4"
expect_tone "its left channel" 1 1000 0

osc /listener/position fff 6 0 0
listen
expect_tone "the emitter once the listener has passed it" 1 1000 "0.5 / 2"

osc /tag/world/fade ff 0.5 0.05
osc /ambience/wind/weight f 0.64
listen
expect_tone "the faded tag" 1 1000 "0.5 / 2 * 0.5"
expect_tone "the weighted ambience" 2 300 "0.5 * sqrt(0.64 / 2)"

osc /param/rain d 0.75
listen
expect_tone "the ambience that a parameter weights" 2 200 "0.5 * sqrt(0.75 / 2)"
expect_tone "the one below it" 2 300 "0.5 * sqrt(0.25 * 0.64 / 2)"

osc /emitter/a/gain f nan
osc /play s nothing
printf 'not OSC' >"/dev/udp/127.0.0.1/$port"
wait_for answers /status/errors 3
listen
expect_tone "the emitter after three refusals" 1 1000 "0.5 / 2 * 0.5"
expect_contains "the log" "$(cat "$scratch/daemon.log")" 'unknown sound "nothing"'
! earfieldctl send /emitter/b/stop 2>"$scratch/refusal" || fail "an unknown emitter was stopped"
expect_contains "the refusal" "$(cat "$scratch/refusal")" 'unknown emitter "b"'

earfieldctl send /server/panic
earfieldctl send /play mic 5 0 0
RECORD_FEED=earfield:in_1 listen
expect_tone "a live input 1 m to the left" 1 1000 0.5
expect_tone "its right channel" 2 1000 0
earfieldctl send /server/panic

# A longer period leaves the control thread of a busy machine more time.
jack_bufsize 2048 >/dev/null
wait_for answers /status/period 2048
lands_on_its_frames() { [ "$(ticks_on_time 5)" = 5 ]; }
expect_mostly 7 lands_on_its_frames

stop_daemon
