#!/usr/bin/env bash
# The man pages, as man shows them, have all that the programs' help has.
# shellcheck source=tests/install/lib.sh
. tests/install/lib.sh

# show PAGE: sets $page, on lines long enough for any entry.
show() {
    page=$(MANWIDTH=1000 man --warnings=w --local-file "$BUILD/man/$1" 2>"$scratch/warnings")
    expect_equal "the warnings of $1" "$(cat "$scratch/warnings")" ''
    expect_contains "$1" "$page" "earfield $version"
}

options_in() {
    grep -oE -- '--[a-z][a-z-]+' | sort -u | xargs
}

for program in earfield earfieldctl; do
    show "$program.1"
    help=$("$program" --help)
    commands=$(awk '/^  [a-z]/ { print $1 }' <<<"$help")
    expect_contains "$program's commands" "$commands" help
    expect_equal "the commands in $program(1)" \
        "$(sed -n '/^COMMANDS/,/^OPTIONS/s/^ \{7\}\([a-z]\+\).*/\1/p' <<<"$page")" "$commands"
    [ "$program" = earfieldctl ] || for command in ${commands/help/}; do
        help+=$'\n'$(earfield "$command" --help)
    done
    expect_equal "the options in $program(1)" "$(options_in <<<"$page")" \
        "$(options_in <<<"$help --version")"
done

show earfield.7
# shellcheck disable=SC2016 # the backquotes are Markdown's
expect_equal 'the messages in earfield(7)' \
    "$(sed -n '/^MESSAGES/,/^SEE ALSO/s|^ \{7\}\(/[^ ]*\).*|\1|p' <<<"$page")" \
    "$(earfield help reference | sed -n 's/^| `\([^ `]*\).*/\1/p')"
expect_contains 'earfield(7)' "$page" '/sound/NAME/rolloff inverse|linear|none'
expect_contains 'earfield(7)' "$page" '(-48 to 24, semitones, default 0)'
