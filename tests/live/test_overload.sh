#!/usr/bin/env bash
# Overload is shed, with JACK or without: the load settles, the highest priorities play on, and the
# rest return when there is room.
. tests/live/lib.sh
. tests/live/faults.sh
. tests/live/recording.sh
. tests/live/crowd.sh

status() { earfieldctl get "/status/$1"; }
is_shedding() { (($(status shed) > 0)); }
has_room() { let_play 0.2 && is_near "$(status load)" 0.6 0.3; }

expect_shedding() {
    earfieldctl send /tag/crowd/gain 1
    wait_for is_shedding
    let_play 1
    expect_mostly 5 has_room
    expect_equal "the highest priorities" \
        "$(earfieldctl get '/emitter/vip*/state' | grep -c playing)" 8
    expect_near "the voices that are mixed or shed" \
        "$(earfieldctl status | awk '/^(voices|shed) / { sum += $2 } END { print sum }')" 16384 1000
    expect_contains "the health" "$(earfieldctl health || :)" 'voices are shed'
    expect_contains "the verdict on the farthest" "$(earfieldctl explain e17)" \
        'silent: the processor cannot mix'
}

write_crowd "$scene"
start_daemon "$scene"
expect_shedding

earfieldctl send /tag/crowd/gain 0
start_jack 48000 1024
wait_for earfieldctl health
expect_shedding

earfieldctl send '/emitter/e????*/kill'
earfieldctl send '/emitter/e[2-9]??/kill'
wait_for answers /status/voices 199
wait_for answers /status/shed 0
wait_for earfieldctl health
stop_daemon
