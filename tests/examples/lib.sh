# shellcheck shell=bash
# Rendering the examples, and measuring what comes out.
# shellcheck source=tests/live/lib.sh
. tests/live/lib.sh
export LC_ALL=C

# For use in the expressions that expect_near takes.
db() {
    echo "(20 * log($1) / log(10))"
}

expect_above() {
    awk -v value="$2" "BEGIN { exit !(value != \"\" && value > ($3)) }" ||
        fail "$1 is '$2', which is not above $3"
}

expect_below() {
    awk -v value="$2" "BEGIN { exit !(value == \"-inf\" || value != \"\" && value < ($3)) }" ||
        fail "$1 is '$2', which is not below $3"
}

expect_clean_scene() {
    earfield check "$1" 2>"$scratch/faults" >/dev/null || fail "$(cat "$scratch/faults")"
    expect_equal "what check says of $1" "$(cat "$scratch/faults")" ''
}

render_options=()

# perform EXAMPLE [LINE...]: renders its score with more lines, for `reply` and the measures below.
perform() {
    { cat "$1.score" && printf '%s\n' "${@:2}"; } >"$scratch/score"
    earfield render "$1.ini" "$scratch/score" -o "$scratch/out.wav" "${render_options[@]}" \
        >"$scratch/replies" 2>"$scratch/faults" || fail "$1: $(cat "$scratch/faults")"
}

# reply SECONDS ADDRESS: its first value. The address may be an output's `get`, and what that asks.
reply() {
    awk -v start="$1 $2 " 'index($0, start) == 1 { $0 = substr($0, length(start)); print $1 }' \
        "$scratch/replies"
}

# statistic NAME FILE EFFECT...
statistic() {
    sox -V1 "$2" -n "${@:3}" stats 2>&1 | awk -v name="$1" '$1 == name && $2 == "lev" { print $4 }'
}

# rms FROM UNTIL [EFFECT...]: in dBFS, as the mean power of the channels.
rms() {
    statistic RMS "$scratch/out.wav" trim "$1" "=$2" "${@:3}"
}

# balance FROM UNTIL: the dB by which the right is louder than the left.
balance() {
    awk -v left="$(rms "$@" remix 1)" -v right="$(rms "$@" remix 2)" 'BEGIN { print right - left }'
}

# A copy of config/ in which each of these sounds is 100 Hz at half of full scale.
copy_with_sines() {
    rm -rf "$scratch/config"
    cp -rs "$PWD/config" "$scratch/config"
    for sound; do
        rm "$scratch/config/sounds/$sound.wav"
        sox -n -r 48000 -e float "$scratch/config/sounds/$sound.wav" synth 1 sine 100 vol 0.5
    done
}
# The `rms` of that sine at a level of 1, shared between two speakers.
# shellcheck disable=SC2034 # the tests use it
SINE=$(db 0.25)
