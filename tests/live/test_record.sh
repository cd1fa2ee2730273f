#!/usr/bin/env bash
# A live run gives the very samples of its recording's render, whatever was sent or reloaded.
. tests/live/lib.sh
. tests/live/faults.sh
. tests/live/recording.sh

make_tone low 220
make_tone high 1700

# write_show DB [MORE...]. Nothing sounds until a message lets it, so a take has the first sound.
write_show() {
    printf '%s\n' '[tag scene]' 'gain = 0' '[bus master]' 'db = -12' '[reverb hall]' \
        '[sound hum]' 'loop = yes' 'tags = scene' 'reverb = 0.2' "db = $1" \
        '[sound drip]' 'file = low.wav' 'file = high.wav' 'tags = scene' 'random_db = -20 -6' \
        'random_pitch = -5 5' '[emitter own]' 'sound = hum' 'offset = random' \
        '[scatter drips]' 'sound = drip' 'interval = 0.02 0.15' \
        '[cue roll]' 'do = /play drip 0 0 -3' 'do = /at 0.07 /cue/roll' \
        '[clock]' 'tempo = 400' "${@:2}" >"$scene"
}

# draw_message NUMBER: one of every way to time a sound or change it.
draw_message() {
    local place="$(($1 % 7 - 3)) 0 $(($1 % 5 - 2))" share=0.$(($1 % 89 + 10))
    local messages=(
        "/play drip $place" "/emitter/guest/spawn hum $place random_db -9 0 offset random"
        "/emitter/own/position $place" "/emitter/own/pitch $share $share" /emitter/own/play
        "/listener/position $place" "/tag/scene/fade $share 0.3" "/bus/world/lowpass 900 $share"
        /cue/roll /cue/roll/stop "/at 0.0${share#0.} /play drip" "/at beat /emitter/own/seek $share"
        "/emitter/g*/stop $share" "/scatter/drips/interval 0.02 $share"
    )
    echo "${messages[$1 / 100 % ${#messages[@]}]}"
}

# Sends some for now, while others that were timetagged fall due.
send_messages() {
    local i
    for ((i = 0; i < 20; i++)); do
        draw=$RANDOM
        echo "0.$((RANDOM % 600 + 300)) $(draw_message $draw)"
    done >"$scratch/timed.score"
    bundle "$port" "$scratch/timed.score"
    for ((i = 0; i < 8; i++)); do
        draw=$RANDOM
        read -ra words < <(draw_message $draw)
        earfieldctl send "${words[@]}" || fail "${words[*]} was refused"
    done
}

perform() {
    start_recording
    earfieldctl send /tag/scene/gain 1
    send_messages
    write_show -3 '[emitter added]' 'sound = drip' 'position = 2 0 0'
    earfieldctl send /server/reload
    earfieldctl send /bus/master/db -14
    earfieldctl save "$scene" /bus/master >/dev/null || fail "the save was refused"
    # As when the message comes while the file is written: an ordinary reload would undo it.
    sed -i 's/db = -14/db = -30/' "$scene"
    earfieldctl send /server/saved
    earfieldctl send /play nothing 2>/dev/null && fail "an unknown sound was played"
    send_messages
    wait_for answers /status/errors 1
    let_play 0.9
    stop_recording
}

try=0
sounds_as_its_render() {
    try=$((try + 1))
    RANDOM=$try
    write_show -9
    start_daemon "$scene" --record "$scratch/run.score"
    perform
    stop_daemon
    local recording=$scratch/run-$((try + 1)).score channel same rest
    grep -q /server/reload "$recording" || fail "$recording lacks the reload"
    expect_equal "the saves in $recording" "$(grep -c /server/saved "$recording")" 2
    earfield render "$scene" "$recording" -o "$scratch/again.wav" >/dev/null ||
        fail "$recording does not render"
    for channel in 1 2; do
        read -r same rest < <(measure "$take" $channel same "$scratch/again.wav")
        echo "seed $try, channel $channel: the same for $same s, and then not for $rest s"
        awk "BEGIN { exit !($same > 1 && $rest == 0) }" || return
    done
}

write_scene
echo earlier >"$scratch/run.score"
# A control thread that is kept from running for a period misses its frame.
start_jack 48000 4096
expect_mostly 5 sounds_as_its_render
expect_equal "the earlier recording" "$(<"$scratch/run.score")" earlier

# Timetags are recorded at their own times, and not at that of their arrival.
start_daemon "$scene" --record "$scratch/timed.rec"
printf '%s\n' '0.5 /param/first 1' '0.75 /param/second 1' >"$scratch/timed.score"
keeps_timetags_apart() {
    earfieldctl send /param/second 0
    bundle "$port" "$scratch/timed.score"
    wait_for answers /param/second 1
    try=$((try + 1))
    earfieldctl send /param/try "$try"
    wait_for grep -q "/param/try $try\$" "$scratch/timed.rec"
    is_near "$(awk '{ at[$2] = $1 } END { print at["/param/second"] - at["/param/first"] }' \
        "$scratch/timed.rec")" 0.25 "1.5 / 48000"
}
expect_mostly 3 keeps_timetags_apart

# What only asks is not recorded.
earfieldctl dump >/dev/null
earfieldctl status >/dev/null
stop_daemon
expect_equal "what the render prints" \
    "$(earfield render "$scene" "$scratch/timed.rec" -o "$scratch/again.wav" | cut -d ' ' -f 2-)" \
    '/server/sync end'
