#!/usr/bin/env bash
# run.sh [TEXT]: makes each fault of the list, or each whose line has TEXT, in a copy of the tree.
# Fails unless a test in tests/engine/ notices every one.
set -euo pipefail
shopt -s inherit_errexit

list=$PWD/tests/mutants/list
tree=${BUILD:-build}/mutants
mkdir -p "$tree"
cp -au Makefile clients config daemon debian protocol tests "$tree"
cd "$tree"

passes() {
    make -s -j"${JOBS:-2}" BUILD=build "build/tests/engine/test_$1" >make.log 2>&1 || {
        cat make.log >&2
        exit 1
    }
    timeout 120 "build/tests/engine/test_$1" >/dev/null 2>&1
}

# Prints the first test that fails, trying the likely one first.
find_witness() {
    for name in "$1" $(basename -s .c tests/engine/test_*.c | sed 's/^test_//'); do
        passes "$name" || {
            echo "$name"
            return
        }
    done
}

broken=$(find_witness clicks)
[ -z "$broken" ] || { echo "test_$broken fails with nothing broken" >&2 && exit 1; }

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
    printf '%-9s %s: %s\n' "${witness:-MISSED}" "$file" "$text"
    if [ "$witness" ]; then noticed=$((noticed + 1)); else missed=$((missed + 1)); fi
done 3< <(grep -v '^#' "$list" | grep -F -- "${1:-}")
echo "$noticed passed, $missed failed"
[ $missed = 0 ]
