#!/usr/bin/env bash
# A jackd that has lost its card lives on, and takes 5 s to turn each client away. Only a restart
# mends that, so it must count as frozen, which the watchdog acts on, and not as absent.
. tests/live/lib.sh
. tests/live/faults.sh

claim_jack
/usr/bin/python3 - "/dev/shm/jack_${JACK_DEFAULT_SERVER}_${UID}_0" >"$scratch/stand-in.log" <<'END' &
import contextlib, os, socket, sys, time
with contextlib.suppress(FileNotFoundError):
    os.unlink(sys.argv[1])
server = socket.socket(socket.AF_UNIX)
server.bind(sys.argv[1])
server.listen()
print("listening", flush=True)
while True:
    with server.accept()[0]:
        time.sleep(5)
END
stand_in_pid=$!
helper_pids+=" $stand_in_pid"
wait_for grep -q listening "$scratch/stand-in.log"

write_scene
launch_daemon "$scene"
wait_for logged 'JACK has stopped asking for audio'
! logged 'waiting for the JACK server' || fail "the server was taken to be absent"

kill "$stand_in_pid"
start_jack
wait_for is_heard
stop_daemon
