# shellcheck shell=bash
# For the inspector's tests: a server with a small scene, and `earfieldctl web` on a free port.
here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=tests/live/lib.sh
. "$here/../live/lib.sh"

scene=$scratch/scene.ini web_pid='' url=''
export MARKUP='<img src=x onerror=alert(1)>'

# write_scene [AXES]: the listener starts at the origin, and a cave lies 8 m to its front and
# 6 m to its right, where each engine's axes have that.
write_scene() {
    local -A caves=([opengl]='6 0 -8 2' [unity]='6 0 8 2'
        [blender]='6 8 0 2' [unreal]='800 600 0 200')
    local axes=${1:-opengl}
    mkdir -p "$scratch/deep/down"
    sox -n -r 48000 "$scratch/hum.wav" synth 1 sine 200 gain -12
    cp "$scratch/hum.wav" "$scratch/deep/down/drip.wav"
    cat >"$scene" <<SCENE
[world]
axes = $axes
[ambience cave]
sound = hum
sphere = ${caves[$axes]}
[emitter torch]
sound = hum
loop = yes
position = -4 0 0
[emitter ember]
sound = hum
loop = yes
gain = 0
[emitter $MARKUP]
sound = hum
loop = yes
[param $MARKUP]
[param rain]
range = 0 10
[cue storm]
do = /param/rain 7
SCENE
}

start_scene() {
    write_scene
    start_jack 48000 1024
    start_daemon "$scene"
}

# Without the old log, whose port would be taken for the new one's.
start_daemon_again() {
    rm "$scratch/daemon.log"
    start_daemon "$scene"
}

# start_web [SCENE]
start_web() {
    earfieldctl web "$@" --listen 127.0.0.1:0 >"$scratch/web.log" &
    web_pid=$!
    wait_for grep -q http: "$scratch/web.log"
    # shellcheck disable=SC2034 # the tests read it
    url=$(grep -o 'http://[^/]*' "$scratch/web.log")
}

stop_web() {
    kill "$web_pid"
    wait "$web_pid" || fail "earfieldctl web exited with status $?"
    web_pid=
}

in_tmux() {
    tmux -u -f /dev/null -S "$scratch/tmux" "$@"
}

clean_up_inspector() {
    [ ! -S "$scratch/tmux" ] || in_tmux kill-server 2>/dev/null || :
    [ -z "$web_pid" ] || kill "$web_pid" || :
    clean_up
}
trap clean_up_inspector EXIT
