#!/usr/bin/env bash
# config/piece.pd performs in Pd, and the performance is rendered as config/piece.ini says.
# shellcheck source=tests/examples/lib.sh
. tests/examples/lib.sh

is_heard() {
    earfieldctl get /bus/world/level | awk '{ exit !($1 > -40) }'
}

# when PATTERN: the time of the recording's first such message.
when() {
    awk "/$1/ { print \$1; exit }" "$scratch/show.score"
}

# balance_at PATTERN: over the half second after that message.
balance_at() {
    local from
    from=$(when "$1")
    balance "$from" "$(awk "BEGIN { print $from + 0.5 }")"
}

start_jack 48000 1024
start_daemon config/piece.ini --record "$scratch/show.score"
sed "s/ earfield;/ earfield 127.0.0.1 $port;/" config/piece.pd >"$scratch/piece.pd"
grep -q "127.0.0.1 $port" "$scratch/piece.pd" || fail 'the patch has no [earfield] to redirect'
pd -nogui -jack -jackname pd -nojackconnect -nomidi -noprefs -nrt -stderr -path clients/pd \
    -open "$scratch/piece.pd" -send 'perform bang' 2>"$scratch/pd.log" &
helper_pids=$!
wait_for is_heard
wait_for answers /emitter/voice/state stopped
expect_equal 'the count of refusals' "$(earfieldctl get /status/errors)" 0
expect_equal "Pd's errors" "$(grep -i "error\|couldn't\|failed" "$scratch/pd.log")" ''
stop_daemon

earfield render config/piece.ini "$scratch/show.score" -o "$scratch/out.wav" >/dev/null
expect_below 'what comes before the piece' "$(rms 0 "$(when spawn)")" -120
expect_above 'the balance on the right' "$(balance_at 'position 1\.9')" 3
expect_below 'the balance on the left' "$(balance_at 'position -1\.9')" -3
