#!/usr/bin/env bash
# A live input is recorded with the messages, and a render plays it where it was.
. tests/live/lib.sh
. tests/live/recording.sh

printf '[server]\ninputs = system:capture_2\n[sound mic]\ninput = 2\n' >"$scratch/scene.ini"
start_jack
start_daemon "$scratch/scene.ini" --record "$scratch/show.score"
is_fed() { jack_lsp -c earfield:in_1 | grep -q system:capture_2; }
wait_for is_fed
earfieldctl send /play mic -2 0 0
RECORD_FEED=earfield:in_2 record "$take" 1 earfield:out_1 >/dev/null
stop_daemon

earfield render "$scratch/scene.ini" "$scratch/show.score" -o "$scratch/again.wav" --period 100
fed=$(measure "$scratch/show.inputs.wav" 2 energy)
expect_near "the energy of a second at half of full scale" "$fed" "10 * log(0.5 ^ 2 / 2) / log(10)" 0.01
expect_near "the render's energy at 2 m" "$(measure "$scratch/again.wav" 1 energy)" "$fed - 6.0206" 0.01
expect_near "its length" "$(measure "$scratch/again.wav" 1 length)" \
    "$(measure "$scratch/show.inputs.wav" 2 length)" 0.001
expect_near "its right channel" "$(measure "$scratch/again.wav" 2 length)" 0 0

# An input that a reload adds is recorded too, and whole at a period that is no multiple of 16.
jack_bufsize 1000 >/dev/null
start_daemon "$scratch/scene.ini" --record "$scratch/more.score"
let_play 0.2
printf '[sound guest]\ninput = 4\n' >>"$scratch/scene.ini"
earfieldctl send /server/reload
earfieldctl send /play guest -2 0 0
let_play 0.3
RECORD_FEED=earfield:in_4 record "$take" 1 earfield:out_1 >/dev/null
stop_daemon
earfield render "$scratch/scene.ini" "$scratch/more.score" -o "$scratch/again.wav"
expect_near "the added input's energy" "$(measure "$scratch/more.inputs-3.wav" 2 energy)" "$fed" 0.01
expect_near "and its render's" "$(measure "$scratch/again.wav" 1 energy)" "$fed - 6.0206" 0.01

# An object that is not there is left out of a recording, whose inputs end softly.
printf '[adm]\nobjects = 1\n[output]\nlayout = mono\n' >"$scratch/adm.ini"
start_daemon "$scratch/adm.ini" --record "$scratch/adm.score"
! earfieldctl send /adm/obj/2/gain 1 2>/dev/null || fail "a missing object took a message"
stop_daemon
ffmpeg -v error -y -f lavfi -i 'aevalsrc=0.5*sin(2*PI*100*t)*min(t*t*100\,1):s=48000:d=0.5025' \
    -c:a pcm_f32le "$scratch/adm.inputs.wav"
earfield render "$scratch/adm.ini" "$scratch/adm.score" -o "$take" --seconds 1 >/dev/null
expect_equal "whether their end clicks" "$(measure "$take" 1 click | awk '{ print ($1 > -75) }')" 0

! earfield render "$scratch/scene.ini" "$scratch/show.score" -o "$take" --rate 44100 2>/dev/null ||
    fail "inputs were played at another rate"
