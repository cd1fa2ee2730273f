#!/usr/bin/env bash
# The two programs' own behaviour: options, output, messages and exit statuses.
. tests/live/lib.sh
cd "$scratch"

# expect STATUS WORDS COMMAND...: it ends so, and says that on one stream or the other.
expect() {
    local wanted=$1 words=$2 status=0 output
    shift 2
    output=$("$@" 2>&1) || status=$?
    expect_equal "the status of $*" "$status" "$wanted"
    expect_contains "the output of $*" "$output" "$words"
}

mkdir -p "sounds/año 1"
sox -V1 -r 44100 -n "sounds/año 1/beep.WAV" synth 0.5 sine 1000 vol 0.5
printf '0.25 /play "año 1/BEEP" gain 0.5 random_pitch -1 1\n0.5 /status/voices\n' >good.score

expect 0 '/emitter/NAME/' earfield --help
expect 0 '/emitter/NAME/' earfieldctl --help
expect 0 '/tag/NAME/crossfade' earfield help tag
expect 0 '--seconds' earfield render --help
expect 2 'Usage' earfield
expect 2 'did you mean "render"' earfield redner
expect 2 '-o must name' earfield render sounds good.score
expect 2 '--rate' earfield render sounds good.score -o out.wav --rate 3

printf '0 /listener/position 1,5 2\n' >comma.score
expect 0 'comma.score:1: warning: a comma parts two numbers' earfield render sounds comma.score -o comma.wav
expect 0 '0.5 /status/voices 1' earfield render sounds good.score -o out.wav
expect_equal "the format" "$(soxi -V1 -e out.wav) $(soxi -V1 -r out.wav)" "Floating Point PCM 48000"
earfield render sounds good.score -o same.wav --period 100 >/dev/null
cmp out.wav same.wav
earfield render sounds good.score -o other.wav --seed 1 >/dev/null
! cmp -s out.wav other.wav || fail "the seed changed nothing"
earfield render sounds good.score -o out.wav --seconds 2 --rate 96000 >/dev/null
expect_equal "the frames" "$(soxi -V1 -s out.wav)" 192000
EARFIELD_SIMD=baseline earfield render sounds good.score -o out.wav >/dev/null
expect_near "the baseline's energy" "$(measure out.wav 1 energy)" "$(measure same.wav 1 energy)" 0.001
expect 1 EARFIELD_SIMD env EARFIELD_SIMD=mmx earfield render sounds good.score -o out.wav

# A refused line is told with its place, and the rest are played.
printf '\xEF\xBB\xBF# a score\r\n0,5 /play x\r\n0 /play beep\r\n  0 /play "año 1/beep" # fine\r\n' >bad.score
expect 1 'bad.score:2: a line begins with its time' earfield render sounds bad.score -o out.wav
expect 1 'bad.score:3: /play: unknown sound "beep"; did you mean "año 1/beep"' \
    earfield render sounds bad.score -o out.wav
expect_near "the length" "$(soxi -V1 -D out.wav)" 0.5 0.0001
expect 1 'nowhere.score: cannot open' earfield render sounds nowhere.score -o out.wav
expect 1 'cannot write' earfield render sounds good.score -o nowhere/out.wav
expect 1 'cannot write' earfield render sounds good.score -o /dev/full

# It never writes over what it was made from.
cp good.score kept.score
cp "sounds/año 1/beep.WAV" kept.wav
expect 1 'give -o another name' earfield render sounds good.score -o good.score
expect 1 'a sound that the score plays' earfield render sounds good.score -o "sounds/año 1/beep.WAV"
cmp good.score kept.score
cmp "sounds/año 1/beep.WAV" kept.wav

# On a terminal it ends with the duration, the peak and the speed.
expect 0 'out.wav: 1.00 s, peak -15.' script -qec 'earfield render sounds good.score -o out.wav --seconds 1' /dev/null

expect 0 'ok, 1 sound' earfield check sounds
echo 'not a sound' >sounds/broken.flac
printf '[server]\nlisten = 0.0.0.0:7733\n[sound a]\nfile = sounds/broken.flac\ngian = 1\n' >scene.ini
expect 1 'scene.ini:4: sounds/broken.flac' earfield check scene.ini
expect 1 'scene.ini:5: unknown sound key "gian"' earfield check scene.ini
expect 1 'allow' earfield check scene.ini
expect 1 'nowhere.ini: cannot open' earfield check nowhere.ini
expect 0 '/status/voices 1' earfield render sounds good.score -o out.wav

# A line of a score cannot put an escape sequence on the terminal.
printf '0 /play "a\033[2Jb"\n0 /emitter/\033x/stop\n' >escape.score
output=$(earfield render sounds escape.score -o out.wav 2>&1) || :
[[ $output == *escape.score:2* && $output != *$'\033'* ]] || fail "an escape got through: $output"

# `check` warns of a loop of cues, unless one of them stops itself.
mkdir cues && cd cues
printf '%s\n' '[cue a]' 'do = /cue/b' '[cue b]' 'do = /at 1 /cue/a' >loop.ini
expect 0 'loop.ini:4: warning: cue "a" loops' earfield check loop.ini
for cure in 'single = yes' 'do = /cue/b/stop'; do
    sed "3a $cure" loop.ini >cured.ini
    expect_equal "check, with $cure" "$(earfield check cured.ini 2>&1)" 'cured.ini: ok, 2 cues, 2 channels'
done
cd ..

# A recording's parts render as one score, and a refusal names its own part.
printf '0.25 /play "año 1/beep"\n' | tee whole.score >show.score
printf '1 /play "año 1/beep" pitch 7\n' | tee -a whole.score >show.part-2.score
printf '2 /play "año 1/beep" pitch 12\n' | tee -a whole.score >show.part-3.score
earfield render sounds whole.score -o whole.wav
earfield render sounds show.score -o parts.wav
cmp whole.wav parts.wav
echo '3 /play nothing' >>show.part-3.score
expect 1 'show.part-3.score:2:' earfield render sounds show.score -o parts.wav
rm show.part-2.score
expect 1 'show.part-2.score: cannot open it' earfield render sounds show.score -o parts.wav
