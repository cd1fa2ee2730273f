#!/usr/bin/env bash
# config/demo.sh beside a JACK server and an earfield that are someone else's.
# shellcheck source=tests/examples/lib.sh
. tests/examples/lib.sh

expect_only_ours_left() {
    expect_equal "JACK's clients $1" "$(jack_lsp | cut -d: -f1 | sort -u | xargs)" 'earfield system'
    earfieldctl sync
}

cp -rs "$PWD/config" "$scratch/config"
cp config/piece.ini "$scratch/config/short.ini"
printf '# at 0: Listen.\n0 /emitter/voice/spawn live\n0.2 /emitter/voice/state\n' >"$scratch/config/short.score"
start_jack 48000
start_daemon config/sounds
export BUILD DEMO_PORT=$port

said=$("$scratch/config/demo.sh" short)
expect_contains 'a whole run' "$said" 'is taken'
expect_contains 'a whole run' "$said" '0 s  Listen.'
expect_contains 'a whole run' "$said" '/emitter/voice/state playing'
expect_only_ours_left 'after a whole run'

config/demo.sh piece >"$scratch/said" &
demo_pid=$!
wait_for grep -q '0 s ' "$scratch/said"
# The piece's input, put on the right by the command that the demo suggests.
read -ra control < <(sed -n 's/ status$//p' "$scratch/said")
wait_for "${control[@]}" send /emitter/shadow/kill
"${control[@]}" send /emitter/voice/kill
"${control[@]}" send /play live 1 0 0
RECORD_FEED=earfield-$demo_pid:in_1 record "$scratch/out.wav" 0.5 "earfield-$demo_pid":out_{1,2}
kill "$demo_pid"
wait "$demo_pid" || :
expect_above 'the balance of the live input' "$(balance 0.2 0.5)" 3
expect_only_ours_left 'after an interruption'

said=$(config/demo.sh nonesuch 2>&1) && fail 'an unknown example played'
expect_contains 'the refusal' "$said" 'house'
