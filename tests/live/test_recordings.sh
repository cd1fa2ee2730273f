#!/usr/bin/env bash
# Real recordings, at 44.1 kHz, play at their own length and level: all offline, and some live.
. tests/live/lib.sh
. tests/live/recording.sh

samples=/usr/share/sonic-pi/samples
# A quarter of full level keeps peaks between the samples clear of the limiter.
expect_as_the_file() {
    local file=$samples/$1.flac share=1
    [ "$(soxi -c "$file")" = 2 ] || share=2
    sox -V1 "$file" -e float -b 32 "$scratch/reference.wav" vol 0.25 rate -v 48000
    expect_near "the energy of $1" "$(measure "$take" 1 energy)" \
        "$(measure "$scratch/reference.wav" 1 energy) - 10 * log($share) / log(10)" 0.05
}

for file in "$samples"/{ambi,bass,bd,drum_t,elec_b,loop_a,perc}*.flac; do
    name=$(basename "$file" .flac)
    echo "0 /play $name gain 0.25" >"$scratch/one.score"
    earfield render "$samples" "$scratch/one.score" -o "$take"
    expect_near "the frames of $name" "$(soxi -V1 -s "$take")" \
        "$(soxi -s "$file") * 48000 / $(soxi -r "$file")" 1
    expect_as_the_file "$name"
done

start_jack
start_daemon "$samples"
wait_for jack_lsp earfield:out_2
for name in loop_industrial drum_tom_mid_soft; do
    start_recording
    earfieldctl send /emitter/a/spawn "$name" gain 0.25
    wait_for answers /emitter/a/state stopped
    stop_recording
    expect_as_the_file "$name"
    expect_near "the length of $name" "$(measure "$take" 1 length)" \
        "$(measure "$scratch/reference.wav" 1 length)" 0.05
done
stop_daemon
