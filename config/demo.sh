#!/usr/bin/env bash
# demo.sh [NAME]: plays config/NAME.ini with config/NAME.score, and says what is being heard.
set -euo pipefail

config=$(dirname "$0")
name=${1:-demo}
scene=$config/$name.ini score=$config/$name.score
build=${BUILD:-build}
logs=$(mktemp -d)
jack_pid='' server_pid='' player_pid='' narrator_pid='' web_pid='' url='' address='' wav='' launcher=''
export JACK_NO_START_SERVER=1
# Without a desktop there is nobody to ask for the sound card, and jackd fails if it tries.
[ -n "${DBUS_SESSION_BUS_ADDRESS:-}" ] || export JACK_NO_AUDIO_RESERVATION=1

# Clients go first, so that the server fades out while it still has JACK.
clean_up() {
    trap '' INT TERM
    for pid in $narrator_pid $player_pid $web_pid $server_pid $jack_pid; do
        kill "$pid" 2>/dev/null || :
        wait "$pid" 2>/dev/null || :
    done
    rm -rf "$logs"
}
trap clean_up EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

fail() {
    echo "$*" >&2
    exit 1
}

# await PID COMMAND...: until the command succeeds. Fails if the process ends, or after 15 s.
await() {
    local pid=$1 deadline=$((SECONDS + 15))
    until "${@:2}" >/dev/null 2>&1; do
        kill -0 "$pid" 2>/dev/null && ((SECONDS < deadline)) || return 1
        sleep 0.1
    done
}

give_up_on() {
    kill "$1" 2>/dev/null || :
    wait "$1" 2>/dev/null || :
    return 1
}

# start_jack DRIVER [OPTION...]. In a session of its own, Ctrl-C cannot reach it before clean_up.
start_jack() {
    setsid jackd -d "$@" -r 48000 -p 1024 >"$logs/jackd" 2>&1 &
    jack_pid=$!
    await "$jack_pid" jack_lsp || give_up_on "$jack_pid"
}

# The first card is often HDMI or a microphone, so each that can play is tried.
start_jack_on_a_card() {
    local device
    for device in /dev/snd/pcmC*D0p; do
        [[ $device =~ pcmC([0-9]+)D ]] || continue
        local card=hw:${BASH_REMATCH[1]}
        if start_jack alsa -P "$card"; then
            echo "Started jackd on the sound card $card."
            return
        fi
    done
    return 1
}

# On a PipeWire desktop the card is PipeWire's, and its own libjack reaches it.
join_pipewire() {
    [[ $(pw-jack jack_lsp 2>/dev/null) == *:playback_* ]] || return
    LD_LIBRARY_PATH=$(pw-jack printenv LD_LIBRARY_PATH)
    export LD_LIBRARY_PATH
}

find_jack() {
    if jack_lsp >/dev/null 2>&1; then
        echo "Using the JACK server that is running."
    elif join_pipewire; then
        echo "Playing through PipeWire."
        launcher='pw-jack '
    elif ! start_jack_on_a_card; then
        wav=$build/$name.wav
        "$build/earfield" render "$scene" "$score" -o "$wav" >/dev/null
        echo "No sound card could be opened, so it plays in your browser instead."
        echo "The same performance is in $wav."
    fi
}

start_server() {
    "$build/earfield" run "$scene" --listen "127.0.0.1:$1" --name "$2" 2>"$logs/earfield" &
    server_pid=$!
    await "$server_pid" grep -q 'OSC at' "$logs/earfield" || give_up_on "$server_pid" || return
    address=$(sed -n 's/.*OSC at \([0-9.]*:[0-9]*\).*/\1/p' "$logs/earfield" | head -n 1)
}

# Whatever has the usual port may be another earfield, and have the usual name in JACK too.
find_server() {
    start_server "${DEMO_PORT:-7733}" earfield && return
    start_server 0 "earfield-$$" || fail "$(cat "$logs/earfield")"
    echo "The usual port or JACK name is taken, so this server is earfield-$$ at $address."
}

start_web() {
    "$build/earfieldctl" --to "$address" web "$scene" --listen "$1" >"$logs/web" 2>&1 &
    web_pid=$!
    await "$web_pid" grep -q http: "$logs/web" || give_up_on "$web_pid" || return
    url=$(grep -o 'http://.*' "$logs/web")
    sed -n 's/^earfieldctl: /Beware: /p' "$logs/web"
}

find_web() {
    start_web "${DEMO_WEB:-127.0.0.1:7734}" && return
    [ -z "${DEMO_WEB:-}" ] && start_web 127.0.0.1:0 && return
    fail "$(cat "$logs/web")"
}

# With no card, a person needs time to open the page, and is left there to walk about.
is_attended() {
    [ -n "$wav" ] && [ -t 0 ] && [ -t 1 ]
}

introduce() {
    local control=$build/earfieldctl
    [ "$address" = 127.0.0.1:7733 ] || control+=" --to $address"
    cat <<EOF

Playing $scene with $score. Ctrl-C stops it.
Open $url to ${wav:+press Listen, }watch it, and drag the listener about.
Or send it messages of your own from another terminal:

    $control send /play bell 2 0 -1 relative yes
    $control status

Afterwards, \`$launcher$build/earfield run $scene\` runs the scene for as long as you like, given JACK.

EOF
}

# Prints each comment of the form "# at SECONDS: TEXT" at its time.
narrate() {
    local now=0 seconds text
    while read -r seconds text; do
        # Waiting on a pipe that nobody writes to leaves no `sleep` behind when this is killed.
        read -rt "$((seconds - now))" <>"$logs/never" || :
        now=$seconds
        printf '%3d s  %s\n' "$seconds" "$text"
    done < <(sed -n 's/^# at \([0-9]*\): /\1 /p' "$score" | sort -ns)
}

perform() {
    mkfifo "$logs/never"
    narrate &
    narrator_pid=$!
    "$build/earfieldctl" --to "$address" play "$score" &
    player_pid=$!
    wait "$player_pid" || fail "$(cat "$logs/earfield")"
}

if [ ! -f "$scene" ] || [ ! -f "$score" ]; then
    fail "There is no example \"$name\". Try: $(basename -s .score "$config"/*.score | xargs)"
fi
find_jack
find_server
find_web
introduce
! is_attended || read -rp "Press Enter to begin the tour, once you are listening. "
perform
if is_attended; then
    echo $'\n'"The tour is over, and the scene plays on at $url for you to walk about. Ctrl-C stops it."
    wait "$server_pid"
fi
[ -z "$wav" ] || echo $'\n'"Listen to $wav."
