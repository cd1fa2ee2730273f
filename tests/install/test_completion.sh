#!/usr/bin/env bash
# What the Tab key offers.
# shellcheck source=tests/install/lib.sh
. tests/install/lib.sh

completion=$PWD/debian/completion.bash
mkdir -p "$scratch/here/sounds"
cd "$scratch/here"
touch a.ini a.score a.wav a.json

# offers LINE: as bash-completion would be asked, with the cursor at the line's end.
offers() {
    COMP_LINE=$1 bash -c '
        . /usr/share/bash-completion/bash_completion
        . "$0"
        read -ra COMP_WORDS <<<"${COMP_LINE//[=:]/ & }"
        [[ $COMP_LINE != *" " ]] || COMP_WORDS+=("")
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) COMP_POINT=${#COMP_LINE}
        _earfield "${COMP_WORDS[0]}"
        printf "%s\n" "${COMPREPLY[@]}"' "$completion" 2>&1 | sort -u | xargs
}

while IFS='|' read -r line expected; do
    expect_equal "what '$line' offers" "$(offers "$line")" "$expected"
done <<'END'
earfield r|render run
earfield --|--help --version
earfield run |a.ini sounds
earfield run a.ini --j|--jack-server
earfield run a.ini --name |
earfield run --name x |a.ini sounds
earfield run --listen 127.0.0.1:9000 |a.ini sounds
earfield run a.ini --state=a.s|a.score
earfield render --se|--seconds --seed
earfield render a.ini a.s|a.score
earfield render a.ini a.score -o |a.wav sounds
earfield render a.ini a.score --file a|a.wav
earfield import |a.json sounds
earfield check a.ini |
earfield help re|reference reverb
earfieldctl help re|reverb
earfieldctl --t|--timeout --to
earfieldctl --to localhost:9000 se|send
earfieldctl status --|--json
earfieldctl web --|--listen
earfieldctl play a.s|a.score
earfieldctl send /pl|/play
earfieldctl send /em|/emitter/
earfieldctl send /emitter/|
earfieldctl send /emitter/torch/spa|/emitter/torch/spawn
earfieldctl get /emitter/torch/lev|/emitter/torch/level
earfieldctl get /listener/pos|/listener/pose /listener/position
earfieldctl watch /event/e|/event/ended
earfieldctl send /play |
END
