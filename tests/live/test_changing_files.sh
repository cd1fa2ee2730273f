#!/usr/bin/env bash
# Sound files that are added, replaced, overwritten and removed while the server runs.
. tests/live/lib.sh
rights=$(sed -n 's/^AmbientCapabilities=//p' systemd/earfield.service | sed 's/CAP_/,+/g; s/ //g')
cd "$scratch"

tone() { sox -V1 -r 48000 -n -b 16 "$1" synth "$2" sine "$3" vol 0.25; }
listen() { record heard.wav "$1" earfield:out_1 >/dev/null; }
is_heard() { is_near "$(measure heard.wav 1 "$1")" "$2" 0.01; }
# hears HERTZ AMPLITUDE...: and nothing sudden, for longer than a lap.
hears() {
    listen 3
    while (($#)); do
        is_heard "$1" "$2" || return 1
        shift 2
    done
    is_near "$(measure heard.wav 1 click)" -200 140
}

mkdir sounds
for name in renamed copied removed; do tone sounds/$name.wav 2 100; done
cat >sounds/scene.ini <<'END'
[output]
layout = mono
[sound renamed]
stream = yes
[sound copied]
stream = yes
END
tone new.wav 1.5 200
start_jack
# The service has only its unit's rights, and the files are another's. Only root can arrange that.
mkdir bin
limited=(setpriv --bounding-set "-all${rights,,}")
if "${limited[@]}" true 2>/dev/null && chown 65534 sounds/copied.wav 2>/dev/null; then
    printf '#!/bin/sh\nexec %s "%s" "$@"\n' "${limited[*]}" "$BUILD/earfield" >bin/earfield
    chmod +x bin/earfield
fi
PATH=$scratch/bin:$PATH start_daemon sounds/scene.ini --state state --record show.score

# What plays keeps to its version, and the next start takes the new one.
for name in renamed copied; do
    earfieldctl send /emitter/old/spawn $name loop 1
    wait_for answers /emitter/old/state playing
    expect_mostly 3 hears 100 0.25
    if [ $name = copied ]; then
        cp new.wav sounds/copied.wav
    else
        cp new.wav sounds/.part && mv sounds/.part sounds/renamed.wav
    fi
    wait_for answers /sound/$name/length 1.5
    expect_mostly 3 hears 100 0.25 200 0
    earfieldctl send /emitter/old/play
    expect_mostly 3 hears 100 0 200 0.25
    earfieldctl send /emitter/old/kill
done

# A file in a new folder, stored with its accent apart. One that has gone plays on.
earfieldctl send /emitter/old/spawn removed loop 1
wait_for answers /emitter/old/state playing
rm sounds/removed.wav
mkdir sounds/new
tone $'sounds/new/cafe\xCC\x81.flac' 2 300
wait_for earfieldctl send $'/emitter/caf\xC3\xA9/spawn' $'new/caf\xC3\xA9' loop 1
expect_mostly 3 hears 100 0.25 300 0.25
earfieldctl send /emitter/old/kill
stop_daemon

# The state and the recording still open once the file is spelled the other way.
mv $'sounds/new/cafe\xCC\x81.flac' $'sounds/new/caf\xC3\xA9.flac'
tone sounds/removed.wav 2 100
earfield render sounds/scene.ini show.score -o replay.wav >/dev/null
start_daemon sounds/scene.ini --state state
wait_for answers $'/emitter/cafe\xCC\x81/state' playing
earfieldctl send '/emitter/*/kill'

# A file that arrives slowly is not taken in part, unless its writer pauses for long.
arrives_whole() {
    local name=slow$((++arrivals)) length='' deadline=$((SECONDS + 120))
    for piece in {0..23}; do
        dd if=slow.wav bs=16384 skip="$piece" count=1 status=none
        sleep 0.1
    done >sounds/$name.wav &
    until [ -n "$length" ]; do
        ((SECONDS < deadline)) || fail "$name never got a length"
        sleep 0.1
        length=$(earfieldctl get /sound/$name/length 2>/dev/null) || :
    done
    wait $!
    [ "$length" = 4 ]
}
arrivals=0
tone slow.wav 4 500
expect_mostly 3 arrives_whole

# Linux grants no lease on a file that is open for writing, so here the old version is lost.
exec {writer}>>sounds/copied.wav
earfieldctl send /emitter/lost/spawn copied loop 1
expect_mostly 3 hears 200 0.25
tone sounds/copied.wav 2.5 400
exec {writer}>&-
wait_for answers /sound/copied/length 2.5
expect_mostly 5 hears 200 0 400 0.25
stop_daemon
