# shellcheck shell=bash
# Each harm is a pair of functions, break_NAME and mend_NAME. Either may meet any other harm, so
# neither minds a server that is down or that refuses. Source it after tests/live/faults.sh.
# shellcheck disable=SC2154,SC2034,SC2317 # shared with the test, which calls them by name

# In the order of the last repairs. Messages and reloads need a server, and a reload its files.
harms=(daemon jack disk log flood connections 'file hum.wav' 'file river.flac' 'file wind.wav'
    'file pip.wav' 'file drip.wav' 'file wall.obj' emitters schedule scene)

tell() {
    [ -z "$daemon_pid" ] || earfieldctl "$@" >/dev/null 2>&1 || :
}

end_helper() {
    { kill "$1" && wait "$1"; } 2>/dev/null || :
    helper_pids=${helper_pids/ $1/}
}

break_daemon() {
    kill -0 "$daemon_pid" || fail "the daemon has died by itself"
    kill_daemon
}

mend_daemon() {
    prlimit --fsize="$file_size_max:" earfield run "$scene" --state "$scratch/kept/state.score" \
        --record "$scratch/kept/show.score" --listen "127.0.0.1:${port:-0}" 2>&"$log" &
    daemon_pid=$!
    [ "$port" ] || await_daemon
    wait_for is_answering
}

is_answering() {
    kill -0 "$daemon_pid" || fail "the daemon would not start"
    earfieldctl get /status/boot_id
}

break_jack() {
    kill -KILL "$jack_pid"
    wait "$jack_pid" 2>/dev/null || :
    jack_pid=
}

# As its unit starts it, unless another server of this user shares what that clears away.
mend_jack() {
    claim_jack
    # The daemon may be the one to make that anew, in /dev/shm, which a full disk would not limit.
    limit_daemon unlimited
    find /dev/shm -maxdepth 1 -type s -user "$UID" -name "jack_*_${UID}_0" ! -name '*earfield*' | grep -q . ||
        eval "$(sed -n 's/\$\$/$/g; s/^ExecStartPre=//p' systemd/earfield-jackd.service)"
    start_jack 48000 2048
    limit_daemon "$file_size_max"
}

# A limit on the size of files stands in for a full disk.
file_size_max=unlimited
limit_daemon() {
    [ -z "$daemon_pid" ] || prlimit --pid "$daemon_pid" --fsize="$1:"
}
limit_files() {
    file_size_max=$1
    limit_daemon "$1"
    tell send /param/to_be_saved "$RANDOM"
}
break_disk() { limit_files 64; }
mend_disk() { limit_files unlimited; }

# The log is a pipe. Its reader stops, and empty lines take up what room there is.
open_log() {
    mkfifo "$scratch/log"
    grep --line-buffered . <"$scratch/log" >"$scratch/daemon.log" &
    log_reader=$!
    helper_pids+=" $!"
    exec {log}>"$scratch/log"
}

break_log() {
    kill -STOP "$log_reader"
    yes '' | dd of="$scratch/log" oflag=nonblock bs=512 iflag=fullblock 2>/dev/null || :
}

mend_log() { kill -CONT "$log_reader"; }

break_flood() {
    start_traffic 3000
    flooder=$!
}

mend_flood() { end_helper "$flooder"; }

break_connections() {
    (
        for _ in {1..300}; do exec {idle}<>"/dev/tcp/127.0.0.1/$port" || break; done
        exec sleep infinity
    ) 2>/dev/null &
    hoarder=$!
    helper_pids+=" $!"
}

mend_connections() { end_helper "$hoarder"; }

# A file is found wanting only when it is read, so a reload follows now and then.
break_file() {
    local file=$scratch/show/$1
    case $((RANDOM % 4)) in
    0) rm "$file" ;;
    1) : >"$file" ;;
    2) yes junk | head -c 5000 >"$file" || : ;;
    3) head -c $(($(stat -c %s "$scratch/whole/$1") * 3 / 7)) "$scratch/whole/$1" >"$file" ;;
    esac
    ((RANDOM % 2)) || tell send /server/reload
}

mend_file() {
    if ((RANDOM % 2)); then
        cp "$scratch/whole/$1" "$scratch/show/$1"
    else
        cp "$scratch/whole/$1" "$scratch/show/.part"
        mv "$scratch/show/.part" "$scratch/show/$1"
    fi
}

break_emitters() { churn "$port" burst 600; }
mend_emitters() { tell send /tag/churn0/kill; }

# The cue schedules 256 messages, and single ones take what room that leaves.
break_schedule() {
    printf '0 /cue/hoard%.0s\n' {1..260} >"$scratch/hoard.score"
    printf '0 /cue/hoard/at 1000000 /param/never 1%.0s\n' {1..300} >>"$scratch/hoard.score"
    tell play "$scratch/hoard.score"
}

mend_schedule() { tell send /cue/hoard/stop; }

# A slip, half a save, or a good edit that takes a new engine.
break_scene() {
    case $((RANDOM % 3)) in
    0) echo 'gian = 1' >>"$scene" ;;
    1) : >"$scene" ;;
    2) sed -i 's/^voices = .*/voices = 99/' "$scene" ;;
    esac
    tell send /server/reload
}

mend_scene() {
    cp "$scratch/whole/scene.ini" "$scene"
    tell send /server/reload
}
