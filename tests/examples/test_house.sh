#!/usr/bin/env bash
# The house: the radio opens up with the door, and the rain gives way to the room, without a click.
# shellcheck source=tests/examples/lib.sh
. tests/examples/lib.sh

# alone EXAMPLE KIND/NAME [LINE...]
alone() {
    perform "$1" '0 /sound/door/random_db -96 -96' '0 /ambience/*/gain 0' \
        '0 /emitter/radio/gain 0' "0 /$2/gain 1" "${@:3}"
}

# Leaves out the start, which is the file's own.
expect_no_click() {
    local peak
    peak=$(statistic Pk "$scratch/out.wav" sinc -a 120 -t 1000 2000 trim 0.1 =26.9)
    echo "$1: $peak dBFS above 2 kHz"
    expect_below "the click in $1" "$peak" -60
}

# expect_change WHAT BEFORE AFTER DB
expect_change() {
    echo "$1: $2 to $3 dBFS"
    expect_near "$1" "$3" "$2 + $4" 0.1
}

perform config/house {0.5,24}' /param/*'
expect_equal 'indooriness on the path' "$(reply 0.5 /param/indooriness)" 0
expect_equal 'indooriness in the shut room' "$(reply 24 /param/indooriness)" 1
expect_equal 'trees on the path' "$(reply 0.5 /param/trees)" 1
expect_equal 'trees in the room' "$(reply 24 /param/trees)" 0

# The same two bars of the tune, before and after the door opens. Two poles at 600 Hz take 21 dB
# from 2 kHz, and more from what is higher.
alone config/house emitter/radio {10,14}' /emitter/radio/seek 0'
shut=$(rms 10.1 11.9 sinc 2000) open=$(rms 14.1 15.9 sinc 2000)
echo "the tune above 2 kHz: $shut to $open dBFS"
expect_above 'the tune above 2 kHz' "$open" "$shut + 15 + 20"

copy_with_sines radio rain room leaves
house=$scratch/config/house

alone "$house" emitter/radio
expect_no_click 'the radio'
alone "$house" emitter/radio '0 /emitter/radio/reverb 0'
expect_near 'the radio through the doorway' "$(rms 14 16)" \
    "$SINE + $(db '3 / sqrt(0.5^2 + 0.4^2 + 6.5^2)')" 0.05
expect_change 'the radio as the door opens' "$(rms 10 12)" "$(rms 14 16)" 15

alone "$house" ambience/rain
expect_no_click 'the rain'
expect_change 'the rain as you go in' "$(rms 10 12)" "$(rms 23 25)" "$(db 'sqrt(0.1)')"

alone "$house" ambience/room
expect_no_click 'the room'
expect_below 'the room from the path' "$(rms 0 12)" -120
expect_near 'the room from inside' "$(rms 23 25)" "$SINE + $(db 'sqrt(0.9)')" 0.05

alone "$house" ambience/leaves
expect_no_click 'the leaves'
