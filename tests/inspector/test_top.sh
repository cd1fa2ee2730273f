#!/usr/bin/env bash
# earfieldctl top, in a real terminal.
# shellcheck source=tests/inspector/lib.sh
. "$(dirname "$0")/lib.sh"

shows() {
    in_tmux capture-pane -p >"$scratch/screen" && grep -Eq -- "$1" "$scratch/screen"
}

# The unit of the right-hand panel stands at the very edge.
is_laid_out_for() {
    shows "^Buses.{$(($1 - 7))}dB\$"
}

start_scene
refusal=$(earfieldctl top 2>&1 </dev/null) && fail "top ran without a terminal"
expect_contains "the refusal" "$refusal" "needs a terminal"

in_tmux new-session -d -x 80 -y 24 \
    "LC_ALL=C.UTF-8 $BUILD/earfieldctl top; echo \$? >$scratch/status"
wait_for is_laid_out_for 80
wait_for shows 'load .* voices 2 '
wait_for shows 'xruns [0-9]+ '
wait_for shows '^master .*█.* -[0-9.]+ '
wait_for shows 'torch hum .* -12\.0$' # 4 m away
wait_for shows '^cave .* 0\.00'

earfieldctl send /listener/position 6 0 -8
wait_for shows '^cave .*█ +1\.00'
earfieldctl send /tag/music/fade 0 600
wait_for shows '^music out '
earfieldctl send /tag/music/fade 1 0
wait_for shows '^none under way'
osc /emitter/troch/stop
wait_for shows '/emitter/troch/stop: .*torch'

in_tmux resize-window -x 132 -y 40
wait_for is_laid_out_for 132
in_tmux resize-window -x 12 -y 2
wait_for shows '^earfield '
in_tmux resize-window -x 50 -y 30
wait_for shows '^Loudest {41}dB$'

stop_daemon
wait_for shows 'lost the server'
start_daemon_again
wait_for shows 'the server has restarted'
wait_for shows '^cave .* 0\.00'

in_tmux send-keys q
wait_for test -s "$scratch/status"
expect_equal "the exit status" "$(cat "$scratch/status")" 0

printf '%s\n' '[listener annex]' 'position = 6 0 -8' '[output annex]' >>"$scene"
earfieldctl send /server/reload
wait_for in_tmux new-session -d -x 80 -y 24 "LC_ALL=C.UTF-8 $BUILD/earfieldctl top --output annex"
wait_for shows '^cave .*█ +1\.00'
wait_for shows 'limiter annex'
