#!/usr/bin/env bash
# config/demo.sh on a desktop where PipeWire has the sound card, and no JACK server runs.
. tests/examples/lib.sh
. tests/live/pipewire.sh

claim_jack
start_pipewire "$(sink desk 1 FL FR)"
export JACK_DEFAULT_SERVER=earfield-test # which is not there, whatever else may be
links() {
    env -u JACK_DEFAULT_SERVER pw-jack jack_lsp -c desk:playback | xargs
}
has_sink() { [ "$(links)" ]; }
wait_for has_sink

BUILD=$BUILD DEMO_PORT=0 config/demo.sh piece >"$scratch/said" &
helper_pids="$! $helper_pids"
wait_for grep -q '0 s ' "$scratch/said"
expect_contains 'what it says' "$(cat "$scratch/said")" 'Playing through PipeWire.'
is_connected() { [ "$(links)" = 'desk:playback_FL earfield:out_1 desk:playback_FR earfield:out_2' ]; }
wait_for is_connected
