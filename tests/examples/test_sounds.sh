#!/usr/bin/env bash
# The synthesized loops have no seam, the one-shots end in silence, and the stems fit the clock.
# shellcheck source=tests/examples/lib.sh
. tests/examples/lib.sh

# A step is heard where a sound has little else: high up. Hiss and ticks would hide one.
for name in wind crowd organ radio drips stream music/sneak; do
    file=config/sounds/$name.wav
    highs=(repeat 1 sinc -a 120 18000) length=$(soxi -s "$file")
    expect_below "the seam of $name" \
        "$(statistic Pk "$file" "${highs[@]}" trim "$((length - 48))s" 96s)" \
        "$(statistic Pk "$file" "${highs[@]}" trim 480s "$((length - 960))s") + 1"
done

for file in config/sounds/{bell,blip,door,thunder}.wav config/sounds/{birds,steps,boards,gun,lines}/*.wav; do
    expect_below "the end of $file" "$(statistic Pk "$file" trim -0.005)" -60
done

for stem in sneak chase; do
    expect_near "the length of $stem" "$(soxi -D "config/sounds/music/$stem.wav")" '16 * 60 / 120' 0
done
