#!/usr/bin/env bash
# A reload that needs a new engine leaves no gap in the outputs that stay, and their ports in place.
. tests/live/lib.sh
. tests/live/faults.sh
. tests/live/pipewire.sh
. tests/live/recording.sh

make_tone high 1000
make_tone voice 300
write_rooms() {
    write_scene '[sound high]' 'stream = yes' '[emitter own2]' 'sound = high' 'loop = yes' \
        'gain = 0.5' '[speaker right]' 'delay = 0.04' "$@"
}
has_port() { jack_lsp | grep -x "earfield:$1" >/dev/null; }
lacks_port() { ! has_port "$1"; }

# A gap of one frame, or two engines one frame apart, would click and lower the higher tone.
is_seamless() {
    start_recording
    write_rooms '[output visitor]' 'layout = binaural' '[output annex]' 'layout = mono' \
        'connect = system:playback_1' '[sound mic]' 'input = 1'
    earfieldctl send /server/reload
    are_connected earfield:annex_1 'system:playback_.*' || fail "the new output is not connected"
    write_rooms '[output annex]' 'layout = quad' '[server]' 'voices = 77'
    earfieldctl send /server/reload
    wait_for lacks_port visitor_1
    wait_for has_port annex_4
    write_rooms
    earfieldctl send /server/reload
    wait_for lacks_port annex_1
    stop_recording
    # With both tones taken out, whatever is left is a flaw.
    local left
    for channel in 1 2; do
        left=$(sox -V1 "$take" -n remix "$channel" bandreject 100 1q bandreject 1000 1q trim 0.1 stats 2>&1 |
            awk '/^Pk lev dB/ { print $4 }')
        echo "channel $channel: $left dBFS besides the tones"
        is_near "$left" -200 130 || return 1
    done
    expect_near 'the lower tone' "$(measure "$take" 1 100)" '0.125 * sqrt(0.5)' 0.002
}

write_rooms
start_jack
start_daemon "$scene"
let_play 0.2
expect_mostly 3 is_seamless

# An input that comes with the new engine is heard whole.
write_rooms '[output annex]' 'connect = earfield:in_1' '[sound mic]' 'input = 1' \
    '[emitter mic]' 'sound = mic' 'outputs = main' \
    '[emitter voice]' 'sound = voice' 'loop = yes' 'gain = 0.5' 'outputs = annex'
earfieldctl send /server/reload
passes_input() {
    listen
    is_near "$(measure "$take" 1 300)" 0.125 0.005 && is_near "$(measure "$take" 1 click)" -200 125
}
expect_mostly 3 passes_input
write_rooms
earfieldctl send /server/reload
wait_for lacks_port annex_1

# JACK dies while both engines play: the delay keeps the new one unheard for half a second.
write_rooms '[output annex]' '[speaker annex.left]' 'delay = 0.5'
osc /server/reload
wait_for has_port annex_1
kill_jack
earfieldctl sync

# A period that is no multiple of 16 frames.
start_jack 48000 1000
wait_for is_heard
write_rooms
earfieldctl send /server/reload
wait_for lacks_port annex_1
let_play 0.2
expect_mostly 3 is_seamless
stop_daemon

# The same under PipeWire. It skips a period that is late, so there the periods are long.
kill "$jack_pid"
wait "$jack_pid" || :
jack_pid=
start_pipewire "$(sink system 1 UNK UNK)"
LD_LIBRARY_PATH=$(pw-jack printenv LD_LIBRARY_PATH)
export LD_LIBRARY_PATH PIPEWIRE_QUANTUM=2048/48000
wait_for jack_lsp
write_rooms
launch_daemon "$scene"
wait_for is_heard
let_play 0.2
expect_mostly 5 is_seamless
stop_daemon
