#!/usr/bin/env bash
# run.sh [REGEX]: makes each fault of the list, or each whose line matches, in a copy of the tree.
# Fails unless every one is noticed, by the test that the list names.
set -euo pipefail
shopt -s inherit_errexit

list=$PWD/tests/mutants/list
tree=${BUILD:-build}/mutants
mkdir -p "$tree"
cp -au Makefile clients config daemon debian docs protocol systemd tests "$tree"
for file in $(cd "$tree" && find clients daemon protocol tests -type f); do
    [ -e "$file" ] || rm "$tree/$file"
done
cd "$tree"

# passes TEST, which is its source file.
passes() {
    local program=build/${1%.c} targets
    targets=("$program")
    if [[ $1 == *.sh ]]; then
        program=$1
        targets=(all test-tools)
    fi
    make -s -j"${JOBS:-2}" BUILD=build "${targets[@]}" >make.log 2>&1 || {
        cat make.log >&2
        exit 1
    }
    BUILD=build timeout 300 tests/run-tests 1 "$program" >/dev/null 2>&1
}

# source_of [FOLDER/]NAME
source_of() {
    local folder=engine
    [[ $1 != */* ]] || folder=${1%/*}
    ls "tests/$folder/test_${1#*/}".*
}

declare -A is_sound
noticed=0 missed=0
while IFS= read -r line <&3; do
    file=${line%% @ *} line=${line#* @ }
    text=${line%% @ *} line=${line#* @ }
    fault=${line%% @ *} witness=$(source_of "${line#* @ }")
    original=$(<"$file")
    verdict=STALE
    if [[ $original == *"$text"* ]]; then
        if [[ ! ${is_sound[$witness]:-} ]]; then
            passes "$witness" || { echo "$witness fails with nothing broken" >&2 && exit 1; }
            is_sound[$witness]=yes
        fi
        trap 'printf "%s\n" "$original" >"$file"' EXIT
        printf '%s\n' "${original/"$text"/"$fault"}" >"$file"
        if passes "$witness"; then verdict=MISSED; else verdict=ok; fi
        printf '%s\n' "$original" >"$file"
        trap - EXIT
    fi
    printf '%-7s%s: %s\n' $verdict "$file" "$text"
    if [ $verdict = ok ]; then noticed=$((noticed + 1)); else missed=$((missed + 1)); fi
done 3< <(grep -v '^#' "$list" | grep -E -- "${1:-}")
echo "$noticed passed, $missed failed"
[ $missed = 0 ]
