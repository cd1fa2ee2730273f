# shellcheck shell=bash
# For tests that need a server: a private jackd on the dummy driver, a daemon on a free loopback
# port, and a scratch folder, all gone when the test ends.
set -euo pipefail

BUILD=$(realpath "${BUILD:-build}")
PATH=$BUILD:$BUILD/tests/tools:$PATH
scratch=$(mktemp -d)
jack_pid='' daemon_pid='' port='' helper_pids=''
export JACK_NO_START_SERVER=1 JACK_NO_AUDIO_RESERVATION=1
export JACK_DEFAULT_SERVER=earfield-test

# JACK servers that share a /dev/shm disturb each other. Under tests/isolate there is no wait.
claim_jack() {
    [ -z "${jack_lock:-}" ] || return 0
    exec {jack_lock}>"/dev/shm/earfield-test-$UID.lock"
    flock "$jack_lock"
}

# wait_for silences its command, but not a failure within that.
exec {failures}>&2
fail() {
    echo "FAIL: $*" >&"$failures"
    [ ! -s "$scratch/daemon.log" ] || tail -n 40 "$scratch/daemon.log" >&"$failures"
    exit 1
}

# wait_for COMMAND...: until it succeeds, or for so long that it never will.
wait_for() {
    local deadline=$((SECONDS + 120))
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "timed out waiting for: $*"
        sleep 0.02
    done
}

# expect_mostly TRIES COMMAND...: for a deadline, which a busy machine may spoil now and then. It
# must succeed in more than half of that many tries.
expect_mostly() {
    local passed=0 spoilt=0
    until ((2 * passed > $1)); do
        if "${@:2}"; then passed=$((passed + 1)); else spoilt=$((spoilt + 1)); fi
        ((2 * spoilt < $1)) || fail "${*:2} failed $spoilt times, and passed $passed"
    done
}

# Synchronous mode makes a late client wait rather than lose a period. It waits as long for one that
# has been killed, so a test that kills clients empties this.
jack_mode=(--sync --timeout 5000)

# start_jack [RATE [PERIOD]]
start_jack() {
    claim_jack
    jackd -n "$JACK_DEFAULT_SERVER" --no-realtime "${jack_mode[@]}" \
        -d dummy -r "${1:-48000}" -p "${2:-256}" >"$scratch/jackd.log" 2>&1 &
    jack_pid=$!
    # libjack misses the leaving of a client while it opens one, and then never wakes the next client
    # in that place. So none may come and go while the daemon connects.
    if [ "$daemon_pid" ]; then wait_for is_jack_listening; else wait_for jack_lsp; fi
}

is_jack_listening() {
    [[ $(ss -Hxlp) == *"pid=$jack_pid,"* ]]
}

# launch_daemon SCENE [OPTION...]: sets $port, and points earfieldctl at it.
launch_daemon() {
    : >"$scratch/daemon.log"
    earfield run "$@" --listen "127.0.0.1:${port:-0}" 2>"$scratch/daemon.log" &
    daemon_pid=$!
    await_daemon
}

# The same, and waits until it is heard, if there is a JACK.
start_daemon() {
    launch_daemon "$@"
    [ -z "$jack_pid" ] || wait_for grep -q '^earfield: playing' "$scratch/daemon.log"
}

await_daemon() {
    wait_for grep -q 'OSC at' "$scratch/daemon.log"
    port=$(sed -n 's/.*OSC at [^ ]*:\([0-9]*\).*/\1/p' "$scratch/daemon.log" | head -n 1)
    export EARFIELD_TO=127.0.0.1:$port
}

# Fails unless it ends well, which under a sanitizer means that nothing was found.
stop_daemon() {
    kill "$daemon_pid"
    wait "$daemon_pid" || fail "the daemon exited with status $?"
    daemon_pid=
}

# JACK goes before the helpers, since it would wait for one that ends without closing its client.
clean_up() {
    for pid in $daemon_pid $jack_pid $helper_pids; do
        { kill -CONT "$pid" && kill "$pid" && wait "$pid"; } 2>/dev/null || :
    done
    rm -rf "$scratch"
}
trap clean_up EXIT

# osc ADDRESS [TYPES VALUE...]: by UDP, as any client would.
osc() {
    oscsend 127.0.0.1 "$port" "$@"
}

# answers ADDRESS TEXT: whether a query gives that.
answers() {
    [ "$(earfieldctl get "$1")" = "$2" ]
}

expect_equal() {
    [ "$2" = "$3" ] || fail "$1 is '$2', not '$3'"
}

# is_near VALUE EXPECTED TOLERANCE. The last two may be awk expressions.
is_near() {
    awk -v value="$1" "BEGIN { exit !(value != \"\" && (value - ($2)) ^ 2 <= ($3) ^ 2) }"
}

# expect_near WHAT VALUE EXPECTED TOLERANCE
expect_near() {
    is_near "${@:2}" || fail "$1 is '$2', not $3 within $4"
}

expect_contains() {
    [[ $2 == *"$3"* ]] || fail "$1 is '$2', which lacks '$3'"
}
