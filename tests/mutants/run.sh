#!/usr/bin/env bash
# run.sh [REGEX]: makes each fault of the list, or each whose line matches, in a copy of the tree.
# Fails unless every one is noticed, by the test that the list names or by another in its folder.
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

# find_witness [FOLDER/]NAME: prints the first test of that folder that fails, trying that one first.
find_witness() {
    local folder=tests/engine likely
    [[ $1 != */* ]] || folder=tests/${1%/*}
    likely=$(ls "$folder/test_${1#*/}".*)
    for test in "$likely" "$folder"/test_*; do
        passes "$test" || {
            echo "$test"
            return
        }
    done
}

declare -A is_sound
noticed=0 missed=0
while IFS= read -r line <&3; do
    file=${line%% @ *} line=${line#* @ }
    text=${line%% @ *} line=${line#* @ }
    fault=${line%% @ *} likely=${line#* @ }
    original=$(<"$file")
    [[ $original == *"$text"* ]] || { echo "$file no longer has: $text" >&2 && exit 1; }
    printf '%s\n' "${original/"$text"/"$fault"}" >"$file"
    trap 'printf "%s\n" "$original" >"$file"' EXIT
    witness=$(find_witness "$likely")
    printf '%s\n' "$original" >"$file"
    if [[ $witness && ! ${is_sound[$witness]:-} ]]; then
        passes "$witness" || { echo "$witness fails with nothing broken" >&2 && exit 1; }
        is_sound[$witness]=yes
    fi
    printf '%-36s %s: %s\n' "${witness:-MISSED}" "$file" "$text"
    if [ "$witness" ]; then noticed=$((noticed + 1)); else missed=$((missed + 1)); fi
done 3< <(grep -v '^#' "$list" | grep -E -- "${1:-}")
echo "$noticed passed, $missed failed"
[ $missed = 0 ]
