#!/usr/bin/env bash
# A burst of packets that fits the socket's buffer loses none, and a larger one loses none unseen.
. tests/live/lib.sh
. tests/live/faults.sh

write_scene
start_daemon "$scene"
buffer=$(ss -Huam "sport = :$port" | grep -om 1 'rb[0-9]*' | tr -d rb)
((buffer >= 2 * 4194304)) || logged rmem_max || fail "nothing is said of a buffer of $buffer bytes"

sent=0
all_counted() {
    osc /server/sync i 1 # the kernel tells of its losses with the next packet
    (($(earfieldctl get /status/emitters) - 1 + $(earfieldctl get /status/dropped) >= sent))
}

# The server reads none of it until all has been sent.
send_burst() {
    earfieldctl send '/emitter/churn*/kill'
    wait_for answers /status/emitters 1
    sent=$1
    kill -STOP "$daemon_pid"
    churn "$port" burst "$sent"
    kill -CONT "$daemon_pid"
    wait_for all_counted
}

# The kernel charges a small packet more than 512 bytes, and less than 1536.
send_burst $((buffer / 1536))
expect_equal "the spawns lost of $sent" "$(earfieldctl get /status/dropped)" 0
expect_equal "the emitters" "$(earfieldctl get /status/emitters)" $((sent + 1))

send_burst $((buffer / 512))
(($(earfieldctl get /status/dropped) > 0)) || fail "$sent spawns did not overrun the buffer"
stop_daemon
