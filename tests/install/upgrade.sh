#!/usr/bin/env bash
# For `make upgradecheck`, which runs it in a throwaway root that has the packages in old/ and new/.
# A site that runs the last release is upgraded as it plays, and must lose nothing.
set -euo pipefail
[ "$PWD" = /src ] || { echo 'This installs packages: run it by "make upgradecheck".' && exit 1; }

apt_install() {
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" \
        >apt.log 2>&1 </dev/null || { tail -n 30 apt.log && exit 1; }
}

# Once all is fetched, it goes on with a loopback of its own, since the service has the usual port.
if [ $# = 0 ]; then
    apt-get update -qq
    apt_install ./old/{earfield,libearfield0,libearfield-dev}_*.deb jackd2 iproute2 gcc libc6-dev systemd
    apt_install --download-only ./new/{earfield,libearfield0,libearfield-dev}_*.deb
    exec unshare --net "$0" offline
fi
ip link set lo up
BUILD=/usr/bin
. tests/live/lib.sh

scene=/etc/earfield/scene.ini examples=/usr/share/earfield/examples

# As its unit does. No systemd runs here.
start_service() {
    local command
    read -ra command < <(sed -n 's/^ExecStart=//p' /lib/systemd/system/earfield.service)
    install -d -o earfield /var/lib/earfield
    setpriv --reuid earfield --regid earfield --init-groups "${command[@]}" 2>"$scratch/daemon.log" &
    daemon_pid=$!
    await_daemon
}

expect_state() {
    wait_for answers /emitter/guest/state playing
    expect_equal "the scene's own key $1" "$(earfieldctl get /ambience/valley/db)" -7
    expect_equal "the guest's place $1" "$(earfieldctl get /emitter/guest/position)" '1 2 -3'
    expect_equal "the master's gain $1" "$(earfieldctl get /bus/master/gain)" 0.25
    expect_equal "the count of refusals $1" "$(earfieldctl get /status/errors)" 0
}

list_files() { dpkg --listfiles earfield libearfield0 libearfield-dev | sort -u; }

printf '[ambience valley]\nsound = wind\ndb = -7\n' >>$scene
cp $scene edited.ini
cp -r $examples /usr/bin/earfieldctl old
cc -o orbit $examples/../clients/c/example/orbit.c -learfield -lm
systemctl -q enable earfield.service
list_files >old/files
start_service
earfieldctl send /emitter/guest/spawn fire 1 2 -3 loop 1
earfieldctl send /bus/master/gain 0.25
expect_state 'before the upgrade'

apt_install ./new/{earfield,libearfield0,libearfield-dev}_*.deb
PATH=$PWD/old:$PATH expect_state 'in the old server, whose files have been replaced'
stop_daemon
start_service
expect_state 'after the upgrade'
PATH=$PWD/old:$PATH expect_state 'as the old earfieldctl sees it'
expect_equal 'the version' "$("/proc/$daemon_pid/exe" --version)" \
    "earfield $(dpkg-deb --field new/earfield_*.deb Version)"
cmp $scene edited.ini
expect_equal 'the enabled units' "$(cd /etc/systemd/system && echo ./*.wants/earfield*)" \
    ./multi-user.target.wants/earfield.service
for file in $(list_files | comm -13 - old/files); do
    [ ! -e "$file" ] || fail "$file was left behind"
done
expect_equal 'what the old program cannot link' "$(ldd -r orbit 2>&1 | grep 'undefined\|not found')" ''

# A user's copy of an old scene may name the installed sounds.
for sound in $(cd old/examples && find sounds -type f); do
    [ -e "$examples/$sound" ] || fail "the examples have lost $sound"
done
for old in old/examples/*.ini; do
    earfield check "$old" >/dev/null
done
stop_daemon

dpkg --purge earfield libearfield-dev libearfield0 >apt.log
expect_equal 'what a purge leaves' "$(find /etc /usr /var/lib -name '*earfield*')" ''
echo "ok    the upgrade"
