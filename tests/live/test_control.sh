#!/usr/bin/env bash
# earfieldctl's commands, reply ports and subscribers, against a real daemon.
. tests/live/lib.sh
. tests/live/recording.sh

make_tone beep 1000
make_tone 007 500
sox -V1 -r 48000 -n "$scratch/tick.wav" synth 0.01 sine 1000
printf '[speaker right]\ndb = -6\n[emitter a]\nsound = beep\nloop = yes\nposition = 10 0 0\ntags = music\n' \
    >"$scratch/scene.ini"
start_jack
start_daemon "$scratch/scene.ini"
wait_for jack_lsp earfield:out_2

earfieldctl send /listener/position -10 0.5 0
expect_equal "the position" "$(earfieldctl get /listener/position)" "-10 0.5 0"
earfieldctl send /emitter/7/spawn 007 loop 1 tags "a b"
expect_equal "the tags" "$(earfieldctl get /emitter/7.0/tags)" "a b"
expect_equal "a wildcard's answers" "$(earfieldctl get '/emitter/*/sound' | xargs)" \
    "/emitter/a/sound beep /emitter/7/sound 007"
! earfieldctl get /server/panic 2>/dev/null || fail "get fired a verb"
expect_contains "the status" "$(earfieldctl status --json | tr -d ' \n')" '"voices":2'

earfieldctl send /tag/music/gain 0
expect_contains "the explanation" "$(earfieldctl explain a)" "silent: tag music"

# Each line is timed, and one that is refused is named while the others play.
printf '0 /tag/music/gain 0\n0.1 /tag/music/fade 1 0.4 linear\n0.2 /play nope\n0.3 /tag/music/gain\n' \
    >"$scratch/live.score"
# It goes by the wall clock, which a busy machine's audio may fall behind now and then.
is_asked_half_way() {
    status=0
    earfieldctl play "$scratch/live.score" >"$scratch/out" 2>"$scratch/err" || status=$?
    is_near "$(awk '{ print $3 }' "$scratch/out")" 0.5 0.25
}
expect_mostly 7 is_asked_half_way
expect_equal "the status of play" "$status" 1
expect_contains "its refusal" "$(cat "$scratch/err")" 'live.score:3: '

printf '0 /server/reset\n0.05 /param/later 1\n' >"$scratch/reset.score"
earfieldctl play "$scratch/reset.score"
expect_equal "a line after a reset" "$(earfieldctl get /param/later)" 1

printf '0.05 /param/part 1\n' >"$scratch/long.score"
printf '0.1 /param/part 2\n' >"$scratch/long.part-2.score"
earfieldctl play "$scratch/long.score"
expect_equal "a recording's second part" "$(earfieldctl get /param/part)" 2

earfieldctl watch '/event/ended' >"$scratch/watched" &
watcher=$!
hears_an_end() {
    earfieldctl send /emitter/shot/spawn tick && grep -q '/event/ended shot finished' "$scratch/watched"
}
wait_for hears_an_end

# A subscriber that has stopped reading, and one that has gone, hold nobody up.
earfieldctl watch '/*' >"$scratch/stuck" &
stuck=$!
wait_for grep -q /event/beat "$scratch/stuck"
kill -STOP $stuck
osc /server/subscribe s '/*'
awk 'BEGIN { for (i = 1; i <= 100000; i++) print 0, "/param/a_rather_long_name_to_fill_buffers", i }' \
    >"$scratch/flood.score"
earfieldctl play "$scratch/flood.score"
expect_equal "the last value" "$(earfieldctl get /param/a_rather_long_name_to_fill_buffers)" 100000
kill -CONT $stuck
kill $stuck $watcher

# oscsend has a new port each time and never listens, as Max and Pd do not on theirs.
oscdump -L 0 >"$scratch/replies" &
listener=$!
listening_port() { ss -Hunlp | sed -n "s/.*:\([0-9]\+\) .*pid=$listener,.*/\1/p" | grep -m 1 .; }
wait_for listening_port
osc /server/reply_port i "$(listening_port)"
osc /emitter/a/position
osc /emitter/a/gian f 1
osc /server/sync s mine
wait_for grep -q '/server/sync s "mine"' "$scratch/replies"
kill $listener
expect_contains "the replies" "$(cat "$scratch/replies")" '/emitter/a/position fff 10.000000 0.000000 0.000000'
expect_contains "the replies" "$(cat "$scratch/replies")" '/error ss "/emitter/a/gian"'

earfieldctl send /server/panic
is_right_speaker_trimmed() {
    start_recording
    earfieldctl speakers 0.3 >"$scratch/speakers"
    let_play 0.3
    stop_recording
    is_near "$(measure "$take" 2 energy)" "$(measure "$take" 1 energy) - 6" 2
}
expect_mostly 5 is_right_speaker_trimmed
expect_equal "the speakers" "$(grep -oE 'left|right' "$scratch/speakers" | xargs)" "left right"

stop_daemon
status=0
earfieldctl sync 2>"$scratch/err" || status=$?
expect_equal "the status without a server" $status 1
expect_contains "the message" "$(cat "$scratch/err")" "127.0.0.1:$port"
