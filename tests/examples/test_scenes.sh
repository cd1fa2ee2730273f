#!/usr/bin/env bash
# Every example is free of faults, and does what its comments say.
# shellcheck source=tests/examples/lib.sh
. tests/examples/lib.sh

test_demo() {
    ! grep -q '^\[reverb' config/demo.ini || fail 'the demo places a reverb by hand'
    perform config/demo '1 /ambience/valley/level' '11.5 /ambience/shower/level' \
        '22 /ambience/indoors/level' '22 /ambience/valley/level' '3.7 /emitter/fire/level' \
        '1 /acoustics/decay' '16.5 /acoustics/decay' '28 /acoustics/decay'
    expect_near 'the wind at first' "$(reply 1 /ambience/valley/level)" 1 0.001
    expect_near 'the rain, half-way in' "$(reply 11.5 /ambience/shower/level)" 0.5 0.01
    expect_near 'the sound of indoors' "$(reply 22 /ambience/indoors/level)" 1 0.001
    expect_near 'the wind indoors' "$(reply 22 /ambience/valley/level)" 0 0.001
    expect_near 'the fire from within min_distance' "$(reply 3.7 /emitter/fire/level)" 1 0.002
    expect_below 'the balance beside the fire' "$(balance 3.2 4.2)" -3
    expect_above 'the balance beside the stream' "$(balance 10 11)" 3
    expect_equal 'the decay on the grass' "$(reply 1 /acoustics/decay)" 0
    expect_below 'the decay in the vestry' "$(reply 16.5 /acoustics/decay)" 0.6
    expect_above 'the decay in the chapel' "$(reply 28 /acoustics/decay)" 2
    # In the vestry, the stream is louder than what the shut door lets through.
    perform config/demo '0 /emitter/stream/mute 1'
    expect_above 'the organ through the open door' "$(rms 19 21)" "$(rms 16.4 16.9) + 10"
    expect_above 'its balance' "$(balance 19 21)" 3
}

# The stems are in phase, so each is measured with the other silent.
test_construct() {
    copy_with_sines music/sneak music/chase
    perform "$scratch/config/construct" '0 /emitter/chase/gain 0' '12 /emitter/*/time'
    expect_near 'the outgoing stem' "$(rms 8.95 9.05)" "$SINE + $(db 'sqrt(3) / 2')" 0.1
    expect_equal 'the place of the chase' "$(reply 12 /emitter/chase/time)" \
        "$(reply 12 /emitter/sneak/time)"
    perform "$scratch/config/construct" '0 /emitter/sneak/gain 0'
    expect_near 'the incoming stem' "$(rms 8.95 9.05)" "$SINE + $(db '1 / 2')" 0.1
}

test_xact() {
    copy_with_sines organ engine
    perform "$scratch/config/xact"
    expect_near 'the sustain' "$(rms 2 3)" "$SINE - 6" 0.05
    expect_near 'half of the release' "$(rms 3.98 4.02)" "$SINE - 6 - 30" 0.2
    expect_below 'what follows the kill' "$(rms 8.025 9)" -120
    expect_near 'the octave at full revs' "$(rms 14.2 14.8 bandpass 200 20q)" "$SINE" 0.5
}

test_sweej() {
    perform config/sweej '12 /ambience/*/level' '18 /ambience/*/level' '24 /ambience/*/level'
    expect_near 'the wood, tied with the brook' "$(reply 12 /ambience/wood/level)" 0.5 0.001
    expect_near 'the storm' "$(reply 18 /ambience/storm/level)" 0.75 0.001
    expect_near 'the brook in the storm' "$(reply 18 /ambience/brook/level)" '0.25 / 2' 0.001
    expect_near 'the storm in the cave' "$(reply 24 /ambience/storm/level)" 0 0.001
}

test_sfml() {
    copy_with_sines radio engine
    perform "$scratch/config/sfml"
    local turn='(1 - 4 / sqrt(41)) * atan2(1, 1)' tangent
    tangent=$(db "sin($turn) / cos($turn)")
    expect_near 'the radio' "$(rms 1 2)" "$SINE + $(db '3 / sqrt(41)')" 0.05
    expect_near 'its balance' "$(balance 1 2)" "$tangent" 0.05
    expect_near 'its balance after the turn' "$(balance 6 7)" "-$tangent" 0.05
    expect_near 'the steeper rolloff' "$(rms 8 9)" "$SINE + $(db '3 / (5 * sqrt(41) - 12)')" 0.05
    # 200 Hz * 343.5 / (343.5 - 20) is 212 Hz.
    expect_near 'the car in the band of its Doppler shift' "$(rms 13 14 bandpass 212 30q)" \
        "$(rms 13 14)" 0.5
}

# At Z = -20 the camp and the inn overlap. They are in phase, so each is measured alone.
expect_brakeza_levels() {
    local stand=('30 /listener/position 0 0 -20' '30 /emitter/*/play' '30 /bus/master/gain 1'
        '30 /emitter/taproom/max_distance 32' '31 /emitter/camp/stop' '32 /emitter/camp/play'
        '32 /emitter/taproom/stop' '33 /server/panic')
    perform "$1" "${stand[@]}"
    expect_near 'the inn' "$(rms 31.2 31.8)" \
        "$SINE + $(db '96 / 128 * (1 - (sqrt(4^2 + 20^2) - 8) / (32 - 8))')" 0.05
    expect_near 'the camp' "$(rms 32.2 32.8)" \
        "$SINE + $(db '1 - (sqrt(3^2 + 20^2) - 5) / (30 - 5)')" 0.05
}

test_brakeza() {
    copy_with_sines fire crowd stream
    expect_brakeza_levels "$scratch/config/brakeza"
    earfield import config/brakeza.json >"$scratch/config/imported.ini"
    touch "$scratch/config/imported.score"
    expect_clean_scene "$scratch/config/imported.ini"
    expect_brakeza_levels "$scratch/config/imported"
}

test_duel() {
    perform config/game '26 /server/subscribe /event/{marker,ended}' {30.4,30.6,32.2,33}' /emitter/guard/sound' \
        {29.9,30.1,33.9,34.1}' /emitter/song/sound' '35.5 /emitter/gun/state' '38.5 /emitter/gun/state'
    expect_equal 'the lines' "$(for at in 30.4 30.6 32.2 33; do reply $at /emitter/guard/sound; done | xargs)" \
        'lines/1 lines/2 lines/3 lines/shout'
    expect_equal 'the music' "$(for at in 29.9 30.1 33.9 34.1; do reply $at /emitter/song/sound; done | xargs)" \
        'music/intro theme theme music/charge'
    expect_equal 'the downbeats' "$(awk '/marker song/ { print $1 }' "$scratch/replies" | head -n 1)" 34
    expect_equal 'the gun under the menu' "$(reply 35.5 /emitter/gun/state)" paused
    expect_equal 'the gun in its tail' "$(reply 38.5 /emitter/gun/state)" stopping
    expect_equal 'the end of that' "$(reply 39.6 /event/ended)" gun

    # Sines in place of its loops add up in power, since they are played at different pitches.
    copy_with_sines car/low car/middle car/high
    for rpm in 1200 2100 3000 4500 6000; do
        printf '0 /ambience/*/kill\n0 /emitter/*/kill\n0 /play car 0 1.7 9 param/rpm %s\n3 /server/panic\n' $rpm \
            >"$scratch/config/game.score.new"
        mv "$scratch/config/game.score"{.new,}
        perform "$scratch/config/game"
        expect_near "the car at $rpm rpm" "$(rms 0.5 2.5)" "$SINE" 0.1
    done
}

test_game() {
    perform config/game {4.5,7}' /emitter/tavern/level' {7.99,8.01}' /tag/chase/state' \
        {14.5,16.5}' /emitter/tavern/time' {20,22.5,25}' /emitter/sneak/state' \
        {8.2,9.5}' /effect/under_radio/reduction' \
        '13 /ambience/rain/level' '22.5 /tag/level/pause' '25 /ambience/breeze/state'
    local distance='6 / sqrt(6^2 + 0.2^2)'
    expect_near 'the tavern, shut' "$(reply 4.5 /emitter/tavern/level)" \
        "$distance * 10^(-12 / 20)" 0.001
    expect_near 'the tavern, open' "$(reply 7 /emitter/tavern/level)" "$distance" 0.001
    expect_equal 'the chase before the bar' "$(reply 7.99 /tag/chase/state)" idle
    expect_equal 'the chase after the bar' "$(reply 8.01 /tag/chase/state)" crossfade
    expect_near 'the paused tavern' "$(reply 16.5 /emitter/tavern/time)" \
        "$(reply 14.5 /emitter/tavern/time)" 0
    expect_near 'the music before the radio' "$(reply 8.2 /effect/under_radio/reduction)" 0 0
    expect_near 'the music under it' "$(reply 9.5 /effect/under_radio/reduction)" 12 6
    expect_equal 'the silent stem' "$(reply 20 /emitter/sneak/state)" virtual
    expect_equal 'the music after the crash' "$(reply 22.5 /emitter/sneak/state)" stopped
    expect_equal 'the rain' "$(reply 13 /ambience/rain/level)" 1
    expect_equal 'the pause after the crash' "$(reply 22.5 /tag/level/pause)" 0
    expect_below 'what follows the crash' "$(rms 22.5 22.9)" -120
    expect_equal 'the music after the restart' "$(reply 25 /emitter/sneak/state)" playing
    expect_equal 'the weather after the restart' "$(reply 25 /ambience/breeze/state)" playing

    test_duel

    # The river runs 5 m behind the start, and is as near from anywhere on that bank.
    perform config/game '0 /emitter/river/level' '4.5 /listener/position 40 1.7 9' \
        '4.6 /emitter/river/level' '4.6 /listener/position 0 1.7 -6' '4.9 /emitter/river/occlusion'
    expect_near 'the river' "$(reply 0 /emitter/river/level)" '10^(-6 / 20) * 2 / sqrt(5^2 + 1.7^2)' 0.005
    expect_above 'the river, 40 m along' "$(reply 4.6 /emitter/river/level)" 0.17
    expect_above 'the river from the tavern' "$(reply 4.9 /emitter/river/occlusion)" 0.5

    # Back before the lease has run out, with the menu open and a crossfade waiting for its bar.
    perform config/game '19.5 /cue/spotted' '19.6 /server/reset' '19.75 /cue/start' \
        '20.25 '/{ambience/breeze/state,bus/music/lowpass,tag/chase/state,emitter/sneak/time}
    expect_equal 'the weather after a quick restart' "$(reply 20.25 /ambience/breeze/state)" playing
    expect_equal 'the filter' "$(reply 20.25 /bus/music/lowpass)" 20000
    expect_equal 'the chase' "$(reply 20.25 /tag/chase/state)" idle
    expect_near 'the place of the music' "$(reply 20.25 /emitter/sneak/time)" 0.5 0.001
}

test_gallery() {
    perform config/gallery '0 /ambience/air/gain 0' {8,12}' /emitter/fire/level'
    expect_equal 'the count of outputs' "$(soxi -V1 -c "$scratch/out.wav")" 12
    expect_near 'the fire with a visitor' "$(reply 8 /emitter/fire/level)" 1 0.001
    expect_near 'the fire once the sensor is stale' "$(reply 12 /emitter/fire/level)" 0.01 0.0001
    expect_above 'the river in the alcove' "$(rms 0 2 remix 5)" "$(rms 0 2 remix 8) + 6"
    expect_below 'the night' "$(rms 21.1 21.9)" -120
    expect_above 'the morning' "$(rms 26 27)" -60
}

# Its channels are the hall's four, the forest's three, and then the cave's two and its subwoofer.
test_museum() {
    copy_with_sines thunder
    render_options=(--output all)
    perform "$scratch/config/museum" '0 /ambience/*/gain 0' '0 /scatter/*/stop' '0 /emitter/*/gain 0' \
        '8 /output/'{main,cave}'/get /reverb/cavern/level'
    render_options=()
    expect_equal 'the count of channels' "$(soxi -V1 -c "$scratch/out.wav")" 10
    expect_equal 'the reverb of the hall' "$(reply 8 '/output/main/get /reverb/cavern/level')" 0
    expect_equal 'the reverb of the cave' "$(reply 8 '/output/cave/get /reverb/cavern/level')" 1
    expect_above 'the thunder in the cave' "$(rms 6.5 7.5 remix 8)" -30
    expect_above 'its lows in the subwoofer' "$(rms 6.5 7.5 remix 10)" -30
    expect_below 'the thunder in the other rooms' "$(rms 6.5 7.5 remix 1-7)" -120
    for channel in 1 5 8; do
        expect_above "the closing bell on channel $channel" "$(rms 14 15 remix $channel)" -40
    done
}

test_walk() {
    perform config/walk '0 /output/'{main,two}'/get /emitter/fountain/level' \
        '12 /output/'{main,two}'/get /ambience/chapel/level'
    expect_near 'the fountain for the first' "$(reply 0 '/output/main/get /emitter/fountain/level')" 0.25 0.001
    expect_near 'the fountain for the second' "$(reply 0 '/output/two/get /emitter/fountain/level')" '2 / 12' 0.001
    expect_equal 'the chapel for the first' "$(reply 12 '/output/main/get /ambience/chapel/level')" 0
    expect_equal 'the chapel for the second' "$(reply 12 '/output/two/get /ambience/chapel/level')" 1
}

test_piece() {
    perform config/piece
    expect_below 'the balance with the radio on the left' "$(balance 3 5)" -3
    expect_above 'the balance with the radio on the right' "$(balance 11 13)" 3
}

for scene in config/*.ini; do
    expect_clean_scene "$scene"
    name=$(basename "$scene" .ini)
    [ "$name" = house ] || "test_$name"
done
