#!/usr/bin/env bash
# What `check` and `render` make of a folder's files: their names, their faults and their spelling.
. tests/live/lib.sh
cd "$scratch"

tone() { ffmpeg -nostdin -v error -f lavfi -i "aevalsrc=0.5*sin(2*PI*$2*t):s=48000:d=${3:-1}" "$1"; }
ask() { printf '%s\n' "${@:2}" >ask.score && earfield render "$1" ask.score -o out.wav --seconds 1; }

mkdir sounds
tone sounds/memo.m4a 400 0.75
tone sounds/both.m4a 400 0.25
tone sounds/both.wav 400 0.5
tone sounds/song.wma 400
tone sounds/cut.flac 400 3
truncate -s -9000 sounds/cut.flac
report=$(earfield check sounds 2>&1)
expect_contains "the report" "$report" 'sounds/song.wma is left out: earfield has no decoder'
expect_contains "the report" "$report" 'sounds/cut.flac: breaks off after'
expect_contains "the report" "$report" 'sounds/both.wav and sounds/both.m4a are both named'
expect_equal "the lengths" "$(ask sounds '0 /sound/{memo,both}/length' 2>/dev/null | xargs)" \
    '0 /sound/both/length 0.5 0 /sound/memo/length 0.75'

head -c 2000 sounds/memo.m4a >sounds/half.m4a
report=$(earfield check sounds 2>&1) && fail "half a file passed"
expect_contains "the report" "$report" 'sounds/half.m4a: cannot be decoded'

printf '[sound memo]\nfile = sounds/memo.m4a\nloop_points = 2 3\n[server]\nsounds = none\n' >late.ini
mkdir none
report=$(earfield check late.ini 2>&1)
expect_contains "the report" "$report" 'late.ini:2: warning: sounds/memo.m4a: is 0.75 seconds long'

printf '[sound memo]\nfile = sounds/memo.m4a\n[server]\nsounds = none\n' >listed.ini
printf '[emitter a]\nsound = memo\nchannels = left - right\n' >>listed.ini
expect_contains "the report" "$(earfield check listed.ini 2>&1)" \
    'listed.ini:7: warning: channels: the list has 3, and "memo" has 1'

mkdir dome
printf '[output]\nlayout = ambix3\n' >dome/field.ini
earfield render dome/field.ini /dev/null --seconds 0.1 -o dome/bed.wav
printf '[emitter a]\nsound = bed\n[speaker one]\npolar = 0 0 1\n' >dome/dome.ini
expect_contains "the report" "$(earfield check dome/dome.ini 2>&1)" \
    'dome.ini:1: warning: a custom layout plays the 16 channels of "bed" one by one'
printf '[sound bed]\nambix = yes\n' >>dome/dome.ini
expect_equal "the warnings of a field that is called one" "$(earfield check dome/dome.ini 2>&1 >/dev/null)" ''

# Each spelling on the disk, with the other in the scene and in the score.
spellings=($'for\xC3\xAAt' $'fore\xCC\x82t')
for i in 0 1; do
    stored=${spellings[i]} typed=${spellings[1 - i]}
    mkdir -p "$i/$stored"
    tone "$i/$stored/$stored.wav" 400
    printf '[sound named]\nfile = %s.wav\n[emitter %s]\nsound = %s\n' \
        "$typed/$typed" "$typed" "$typed/$typed" >"$i/scene.ini"
    replies=$(ask "$i/scene.ini" "0 /play $stored/$typed" '0 /play named' \
        "0 /emitter/$stored/gain 0.5" '0.1 /emitter/for?t/gain' '0.1 /status/voices')
    expect_equal "the replies" "$(cut -d ' ' -f 3 <<<"$replies" | xargs)" '0.5 3'
done
