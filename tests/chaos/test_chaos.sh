#!/usr/bin/env bash
# Harms come and go at random, in rounds, for $EARFIELD_CHAOS_SECONDS. Within 10 s of each round's
# last repair the server must be healthy, and sound as one that nothing happened to.
. tests/live/lib.sh
. tests/live/faults.sh
. tests/live/recording.sh
. tests/chaos/harms.sh

RANDOM=${EARFIELD_CHAOS_SEED:-1}
scene=$scratch/show/scene.ini
jack_mode=()

# Each way of making sound has a tone of its own. The cue's and the scatter's are as long as the
# time between them, so that a loop which has died or doubled shows in the level.
mkdir "$scratch/whole" "$scratch/kept"
for sound in 'hum.wav 1 100' 'river.flac 20 300' 'wind.wav 1 500' 'pip.wav 0.25 700' 'drip.wav 0.25 900'; do
    read -r name seconds hertz <<<"$sound"
    sox -V1 -r 48000 -n -b 24 "$scratch/whole/$name" synth "$seconds" sine "$hertz" vol 0.1
done
printf '%s\n' 'v -9 -9 -1' 'v 9 -9 -1' 'v 0 9 -1' 'f 1 2 3' >"$scratch/whole/wall.obj"
cat >"$scratch/whole/scene.ini" <<'INI'
[server]
emitters = 512
voices = 64
[geometry wall]
file = wall.obj
db = -6.0206
lowpass = 20000
[sound river]
stream = yes
[emitter behind]
sound = hum
loop = yes
position = 0 0 -2
speakers = left
[ambience air]
sound = wind
speakers = left
[cue pulse]
do = /play pip speakers left
do = /at 0.25 /cue/pulse
[scatter drips]
sound = drip
interval = 0.25 0.25
rolloff = none
occlusion = 0
speakers = left
[cue hoard]
INI
printf 'do = /at 1000000 /param/never 1%.0s\n' {1..256} >>"$scratch/whole/scene.ini"
cp -r "$scratch/whole" "$scratch/show"
tones=('100 0.1/2/2' '300 0.1*0.5' '500 0.1*sqrt(0.25)' '700 0.1' '900 0.1')

is_well() {
    earfieldctl health >"$scratch/verdict" 2>&1 || return
    record "$take" 0.555556 earfield:out_1 >/dev/null || return
    local tone amplitude
    for tone in "${tones[@]}"; do
        amplitude=$(measure "$take" 1 "${tone% *}")
        is_near "$amplitude" "${tone#* }" "${tone#* } * 0.01" ||
            echo "${tone% *} Hz is at $amplitude, not ${tone#* }"
    done >"$scratch/verdict"
    are_connected earfield:out_1 system:playback_1 && [ ! -s "$scratch/verdict" ]
}

expect_recovery() {
    local began=${EPOCHREALTIME/[.,]/}
    until is_well; do
        ((${EPOCHREALTIME/[.,]/} < began + 10000000)) || fail "after 10 s: $(<"$scratch/verdict")"
    done
    echo "well after $(((${EPOCHREALTIME/[.,]/} - began) / 1000)) ms"
    expect_mostly 5 is_well
}

declare -A is_broken

# act break|mend HARM
act() {
    local words
    read -ra words <<<"$1_$2"
    echo "$SECONDS s: $1 $2"
    "${words[@]}"
    is_broken[$2]=${1#mend}
}

# The daemon's deaths come twice as often, since each makes it read its files and its state again.
play_round() {
    local step harm choices=("${harms[@]}" daemon)
    for ((step = 0; step < 24; step++)); do
        harm=${choices[RANDOM % ${#choices[@]}]}
        if [ "${is_broken[$harm]:-}" ]; then act mend "$harm"; else act break "$harm"; fi
        sleep "0.$((RANDOM % 8))"
        [ "$daemon_pid" ] || ((RANDOM % 3 == 0)) || act mend daemon
    done
    # An older state may have brought back what clients had taken away, so they do that again.
    for harm in "${harms[@]}"; do
        [[ ${is_broken[$harm]:-} || $harm =~ emitters|schedule ]] || continue
        act mend "$harm"
    done
    [ "$(earfieldctl get /server/voices)" = 64 ] || act mend scene
}

open_log
mend_jack
mend_daemon
earfieldctl send /emitter/guest/spawn river loop 1 gain 0.5 speakers left
earfieldctl send /ambience/air/weight 0.25
earfieldctl send /cue/pulse
wait_for grep -q /cue/pulse "$scratch/kept/state.score"
expect_recovery

while ((SECONDS < ${EARFIELD_CHAOS_SECONDS:-120})); do
    play_round
    expect_recovery
    rm -f "$scratch/kept/show"* # an hour of them would fill a real disk
done
stop_daemon
