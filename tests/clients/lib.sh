# shellcheck shell=bash
# Runs the engine clients. Each has a driver, a game loop that takes its orders from a file:
#
#     emitter|ambience NAME SOUND [LABEL]      move NAME X Y Z      stop NAME
#     set|send NAME KEY VALUE...               glide NAME KEY VALUE SECONDS
#     crowd COUNT      so many loops, which move in every frame
#     time FRAMES      prints what moving them and updating costs in each of the next frames
#     quit
#
# Tabs part the words. NAME is a digit, and 0 is the client itself. A driver's arguments are the
# port, the lease and that file. It prints "error ADDRESS TEXT", "ended NAME REASON",
# "marker NAME MARKER", "reply ADDRESS VALUE" and "cost MICROSECONDS".

# shellcheck source=tests/live/lib.sh
. tests/live/lib.sh

export PYTHONPATH=$PWD/clients/python PYTHONDONTWRITEBYTECODE=1
export LUA_PATH="$PWD/clients/lua/?.lua;$PWD/clients/lua/?/init.lua;;"
export XDG_DATA_HOME=$scratch XDG_CONFIG_HOME=$scratch XDG_CACHE_HOME=$scratch
client_pid=

end_client() {
    [ -z "$client_pid" ] || { kill -KILL "$client_pid" && wait "$client_pid"; } 2>/dev/null || :
    client_pid=
}

finish() {
    local status=$?
    end_client
    [ "$status" = 0 ] || [ ! -e "$scratch/client.log" ] || tail -n 20 "$scratch/client.log" >&2
    clean_up
}
trap finish EXIT

# The sounds that the examples name, and a short one. `crowd` and `fire` outlast any test.
make_sounds() {
    mkdir -p "$scratch/sounds"
    sox -n -r 8000 -b 16 "$scratch/sounds/fire.wav" synth 1 sine 200 gain -20 repeat 199
    sox -n -r 48000 -b 16 "$scratch/sounds/tick.wav" synth 0.02 sine 400 gain -20
    sox -n -r 48000 -b 16 "$scratch/sounds/hum.wav" synth 1 sine 100 gain -20
    for name in crowd bell rain wind 'é a'; do
        ln "$scratch/sounds/fire.wav" "$scratch/sounds/$name.wav"
    done
    sox -n -r 48000 -b 16 "$scratch/sounds/bar.wav" synth 0.1 sine 300 gain -20
    printf '%s\n' '[server]' 'sounds = sounds' 'voices = 16' '[param rpm]' '[param road]' 'choices = tar mud' \
        '[sound verse]' 'file = sounds/bar.wav' 'marker = 0.05 sung' \
        '[sound chorus]' 'file = sounds/hum.wav' 'loop = yes' 'marker = 0.05 all in' >"$scratch/scene.ini"
}

run_daemon() {
    start_daemon "$scratch/scene.ini"
}

# start_server [MORE_OF_THE_SCENE...]
start_server() {
    make_sounds
    printf '%s\n' "$@" >>"$scratch/scene.ini"
    start_jack 48000 512
    run_daemon
}

# start_client COMMAND...
start_client() {
    "$@" >"$scratch/client.log" 2>&1 &
    client_pid=$!
}

# Godot's libraries are newer than the system's, so it runs under their own loader.
godot_libraries=$BUILD/clients/godot/usr/lib/$(cc -print-multiarch)
godot=("$godot_libraries"/ld-linux*.so.? --library-path "$godot_libraries:$godot_libraries/pulseaudio"
    "$BUILD/clients/godot/usr/bin/godot" --headless --max-fps 60)

# A game with the add-on, which it enables in the editor. It has a class or an autoload of its own by
# each plain name that the add-on might want for a type.
make_godot_game() {
    local game=$scratch/godot name
    cp -r tests/clients/godot "$game"
    cp -r clients/godot/{addons,example} "$game"
    for name in Player Channel Shape Scope Replies Sending Level Link Geometry Faces Osc; do
        printf 'class_name %s\nextends Node\n' "$name" >"$game/own_$name.gd"
    done
    "${godot[@]}" --path "$game" --editor -- "$port" >"$scratch/client.log" 2>&1
}

prepare_driver() {
    case $1 in
    csharp)
        [ -e "$scratch/driver.exe" ] ||
            mcs -warn:4 -warnaserror -optimize -out:"$scratch/driver.exe" \
                clients/unity/Runtime/Core/*.cs tests/clients/unity/Driver.cs
        ;;
    godot)
        [ -e "$scratch/godot" ] || make_godot_game
        ;;
    esac
}

# start_driver CLIENT LEASE
start_driver() {
    local command
    prepare_driver "$1"
    case $1 in
    c) command=("$BUILD/clients/driver") ;;
    windows) command=(wine "$BUILD/windows/driver.exe") ;;
    python) command=(/usr/bin/python3 tests/clients/driver.py) ;;
    lua*) command=("$1" tests/clients/driver.lua) ;;
    csharp) command=(mono "$scratch/driver.exe") ;;
    godot) command=("${godot[@]}" --path "$scratch/godot" --script driver.gd --) ;;
    esac
    start_client "${command[@]}" "$port" "$2" "$scratch/orders"
}

# order LINE...: all for one frame. Spaces part the words, and ~ is a space within one.
order() {
    printf '%s\n' "$@" | tr ' ~' '\t ' >"$scratch/orders.new"
    mv "$scratch/orders.new" "$scratch/orders"
    wait_for test ! -e "$scratch/orders"
}

has_printed() {
    grep -q -- "$1" "$scratch/client.log"
}

# wait_until ADDRESS TEXT. An address with a wildcard is answered with each match's own.
wait_until() {
    wait_for reads "$@"
}

reads() {
    [ "$(earfieldctl get "$1" | sed 's|^/[^ ]* ||')" = "$2" ]
}

# Once the client has heard this answer, it has heard all that the server said before.
syncs=0
sync_client() {
    syncs=$((syncs + 1))
    order "send 0 /server/sync token$syncs"
    wait_for has_printed "^reply /server/sync token$syncs\$"
}

# plays_at SOUND POSITION, both as regular expressions.
plays_at() {
    earfieldctl get /status/loudest | grep -E " $1 $2\$"
}

# start_pd PATCH MESSAGES, which are sent once it has loaded.
start_pd() {
    start_client pd -nogui -nosound -nomidi -noprefs -nrt -stderr -path clients/pd \
        -open "$1" -send "$2"
}

# The functions that earfield.h declares.
list_c_calls() {
    grep -oE '^[a-zA-Z].*[ *]earfield_[a-z_]+\(' clients/c/earfield.h | grep -oE 'earfield_[a-z_]+' | sort
}
