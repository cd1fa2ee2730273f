#!/usr/bin/env bash
# Max does not run here. Its patchers must hang together, and the server must take their messages.

# shellcheck source=tests/clients/lib.sh
. tests/clients/lib.sh

make_sounds
/usr/bin/python3 tests/clients/check_patchers.py clients/max/* | sed 's/^/0 /' >"$scratch/score"

# The help patcher mistypes one sound, to show a refusal.
earfield render "$scratch/scene.ini" "$scratch/score" -o "$scratch/out.wav" --seconds 0.1 \
    2>"$scratch/refusals" && fail 'the mistyped sound was taken'
expect_equal 'the refusals' "$(grep -o 'score:[0-9]*:.*' "$scratch/refusals" | cut -d' ' -f2-)" \
    '/play: unknown sound "bel"; did you mean "bell"?'
