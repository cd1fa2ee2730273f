#!/usr/bin/env bash
# What each release stored still opens whole and means the same, and its seeds give the same draws.
. tests/live/lib.sh
. tests/stored/lib.sh

# render SCENE SCORE: prints the answers. A refused line fails it.
render() {
    earfield render "$1" "$2" --rate 8000 -o "$scratch/out.wav" 2>"$scratch/render.log" ||
        fail "$2 does not open whole: $(<"$scratch/render.log")"
}

# rows VERSION: those of expected.score for that version of the scene, in order of time.
rows() {
    sed -E -e '/^(#|$)/d' -e "s/# $1:/#/" -e '/# [a-z]+:/d' "$here/expected.score" | sort -sn
}

expected_answers() {
    local prints
    prints=$(rows "$1" | awk '$3 == "#" {
        printf "print \"%s\", \"%s\"", $1, $2
        for (i = 4; i <= NF; i++)
            printf ($i ~ /[0-9]/ ? ", %s" : ", \"%s\""), $i
        print ""
    }')
    awk "BEGIN { pi = atan2(0, -1); $prints }"
}

# A sync after each query marks the end of its answers, and says which it was.
questions() {
    rows "$1" | awk -v start="$2" '{
        time = sprintf("%.6f", $1 - start)
        sync = $3 == "#" ? "\n" time " /server/sync \"" $1 " " $2 "\"" : ""
        $1 = time
        sub(/^\/heard\/.*/, "/status/loudest", $2)
        print $0 sync
    }'
}

gather_answers() {
    awk '$2 == "/status/loudest" {
        name = $5 == "\"\"" ? $6 : $5
        heard["/heard/" name]++
        found["/heard/" name] = $4 " " $7 " " $8 " " $9
        next
    }
    $2 != "/server/sync" { $1 = $2 = ""; answer = $0; next }
    NF == 4 {
        gsub(/"/, "")
        print $3, $4, ($4 ~ /^\/heard\// ? heard[$4] + 0 " " found[$4] : answer)
        answer = ""; delete heard; delete found
    }'
}

# expect_history WHAT VERSION SCORE: it goes on as history.score would have. It adds to the score.
expect_history() {
    local scene=$scratch/scene.ini start
    [ "$2" = original ] || scene=$scratch/edited.ini
    echo '1 /param/stopwatch' >>"$3"
    start=$(render "$scene" "$3" | awk '$2 == "/param/stopwatch" { printf "%.6f", $3 - 1 }')
    questions "$2" "$start" >>"$3"
    render "$scene" "$3" | gather_answers >"$scratch/answers"
    awk -v tolerance=0.001 -f "$here/compare.awk" <(expected_answers "$2") "$scratch/answers" ||
        fail "$1 has changed its meaning"
}

# restart_from FOLDER SCENE: leaves what the server then saves in state.score.
restart_from() {
    cp "$1"/state.score{,.scene} "$scratch"
    start_daemon "$2" --state "$scratch/state.score"
    earfieldctl send /param/restarted 1
    expect_equal "the count of refusals" "$(earfieldctl get /status/errors)" 0
    ! grep damaged "$scratch/daemon.log" || fail "$1 does not open"
    stop_daemon
    grep -q /param/restarted "$scratch/state.score" || fail "the state was not saved again"
}

for kept in "$here"/*/; do
    cp "$kept/state.score" "$scratch"
    expect_history "${kept}state.score" original "$scratch/state.score"
    restart_from "$kept" "$scratch/scene.ini"
    expect_history "a restart from $kept" original "$scratch/state.score"
    restart_from "$kept" "$scratch/edited.ini"
    expect_history "a restart from $kept after an edit" edited "$scratch/state.score"

    rm -f "$scratch"/show.*
    cp "$kept"/show.* "$scratch"
    expect_history "${kept}show.score" edited "$scratch/show.score"
    # The input, 2 m to the left, is at half its level. It is the only sound at 1 kHz.
    edited_at=$(awk '$2 == "/server/reload" { print $1 }' "$kept/show.score")
    for side in -0.3 +0.1; do
        sox -V1 "$scratch/out.wav" "$scratch/part.wav" trim "$(awk "BEGIN { print $edited_at $side }")" 0.2
        expect_near "the live input, $side s from the edit" "$(measure "$scratch/part.wav" 1 1000)" \
            "0.5 / 2" 0.002
    done

    # A drip's level is read once a segment, in which it moves by 0.6%.
    render_draws "$scratch/draws.txt"
    for part in '/loudest 0.007' '/time 0.0002'; do
        awk -v tolerance="${part#* }" -f "$here/compare.awk" <(grep "${part% *}" "$kept/draws.txt") \
            <(grep "${part% *}" "$scratch/draws.txt") || fail "the draws are not those of $kept"
    done
done
