# shellcheck shell=bash
# Listening to the daemon with another JACK client. Source it after lib.sh.
# shellcheck disable=SC2154 # lib.sh sets $scratch

take=$scratch/take.wav

# make_tone NAME HERTZ: a second of it at half of full scale, in the scratch folder.
make_tone() {
    sox -V1 -r 48000 -n -e float -b 32 "$scratch/$1.wav" synth 1 sine "$2" vol 0.5
}

# make_impulse NAME N: a single sample, of N/256. Those that meet can be told apart in their sum.
make_impulse() {
    printf '; Sample Rate 48000\n0 %s\n' "$(awk "BEGIN { printf \"%.8f\", $2 / 256 }")" |
        sox -V1 -t dat - -e float -b 32 "$scratch/$1.wav"
}

start_recording() {
    rm -f "$scratch/record.log"
    record "$take" "${1:-60}" earfield:out_1 earfield:out_2 >"$scratch/record.log" &
    recorder_pid=$!
    wait_for grep -q recording "$scratch/record.log"
}

# Lets that many seconds of the daemon's own time pass, however busy the machine is.
let_play() {
    earfieldctl send /param/waited 0
    earfieldctl send /at "$1" /param/waited 1
    wait_for answers /param/waited 1
}

stop_recording() {
    let_play 0.15
    kill "$recorder_pid"
    wait "$recorder_pid"
}

# Records a third of a second, once all that was sent has settled.
listen() {
    let_play 0.1
    record "$take" 0.333334 earfield:out_1 earfield:out_2 >/dev/null
}

# expect_tone WHAT CHANNEL HERTZ AMPLITUDE: within 0.05 dB, in the last recording.
expect_tone() {
    expect_near "$1" "$(measure "$take" "$2" "$3")" "$4" "($4) * 0.0058 + 1e-4"
}

# ticks_on_time COUNT: sends that many timetags for the impulse `tick`, 50 ms or so apart, and prints
# how many land on their frame. The first frame is unknown, so it is the one that most agree on.
ticks_on_time() {
    seq "$1" | awk '{ print $1 * 2400 + $1 * $1 % 997 }' >"$scratch/frames"
    start_recording
    awk '{ printf "%.9f /play tick\n", 0.3 + $1 / 48000 }' "$scratch/frames" >"$scratch/ticks.score"
    bundle "$port" "$scratch/ticks.score"
    wait_for answers /status/scheduled 0
    stop_recording
    measure "$take" 1 impulses | paste - "$scratch/frames" |
        awk 'NF == 3 && ++votes[$1 - $3] > most { most++ } END { print most + 0 }'
}
