# shellcheck shell=bash
# Standing in for systemd, and counting what it is told. Source it after lib.sh.
# shellcheck disable=SC2154 # lib.sh sets $scratch

# Listens at $scratch/notify, and writes to $scratch/notices.
start_manager() {
    notices "$scratch/notify" >"$scratch/notices" &
    helper_pids+=" $!"
    wait_for test -S "$scratch/notify"
}

# count BEGINNING
count() {
    grep -c "^$1" "$scratch/notices" || :
}

# has_more BEGINNING COUNT
has_more() {
    (($(count "$1") > $2))
}
