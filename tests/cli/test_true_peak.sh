#!/usr/bin/env bash
# The limiter and `render --loudness`, against FFmpeg's meter.
. tests/live/lib.sh
cd "$scratch"

# ffmpeg_reads FILE KEY: the last value that its ebur128 filter gives.
ffmpeg_reads() {
    ffmpeg -nostdin -v error -i "$1" -af "ebur128=peak=true:metadata=1,ametadata=print:file=-" -f null - |
        sed -n "s/^lavfi\.r128\.$2=//p" | tail -n 1
}

make_sound() { sox -V1 -R -r "$rate" -n -e float "$1.wav" synth 2 "${@:2}" vol 0.5; }

echo '[output]' >scene.ini
for rate in 44100 48000; do
    make_sound noise whitenoise
    make_sound high sine 12000 0 12.5
    make_sound sweep sine 20-20000
    make_sound square square 3001
    for sound in noise high sweep square; do
        echo "0 /play $sound gain 3 | 0.5 /play $sound gain 16 offset 0.1" | tr '|' '\n' >show.score
        report=$(earfield render scene.ini show.score -o out.wav --rate "$rate" --loudness)
        peak=$(ffmpeg_reads out.wav true_peaks_ch0 | awk '{ print 20 * log($1) / log(10) }')
        echo "$sound at $rate Hz: $peak dBTP; $report"
        expect_near "the true peak of $sound at $rate Hz" "$peak" -1 0.3
        expect_near "the true peak that render reports" "$(awk '{ print $7 }' <<<"$report")" "$peak" 0.5
        expect_near "the loudness that it reports" "$(awk '{ print $3 }' <<<"$report")" \
            "$(ffmpeg_reads out.wav I)" 0.2
    done
done
