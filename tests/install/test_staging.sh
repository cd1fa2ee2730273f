#!/usr/bin/env bash
# DESTDIR, installing twice, and what uninstalling takes and leaves.
# shellcheck source=tests/install/lib.sh
. tests/install/lib.sh

stage="$scratch/a packager's stage"
scene=$stage/etc/earfield/scene.ini
mkdir -p "$stage/usr/bin"
contents() {
    find "$stage" -mindepth 1 "$@" -printf '%P\n' | sort | xargs
}

(umask 077 && expect_make install DESTDIR="$stage" PREFIX=/usr)
expect_equal 'what others cannot read' "$(contents ! -perm -o=r)" ''
expect_equal 'what names the stage' "$(grep -rlF "$stage" "$stage")" ''
cmp systemd/earfield.service "$stage/usr/lib/systemd/system/earfield.service"
cmp debian/scene.ini "$scene"
for client in clients/*/; do
    [[ $client == */ctl/ || -d $stage/usr/share/earfield/$client ]] || fail "$client is left out"
done
expect_make uninstall DESTDIR="$stage" PREFIX=/usr
expect_equal 'what uninstalling leaves' "$(contents)" 'usr usr/bin'

expect_make install DESTDIR="$stage"
echo '# mine' >"$scene"
touch "$stage/usr/local/share/earfield/examples/sounds/mine.wav"
expect_make install DESTDIR="$stage"
expect_equal 'the edited scene, after installing again' "$(cat "$scene")" '# mine'
expect_make uninstall DESTDIR="$stage"
expect_equal "the user's files, after uninstalling" "$(contents ! -type d)" \
    'etc/earfield/scene.ini usr/local/share/earfield/examples/sounds/mine.wav'

run_make uninstall DESTDIR="$stage" && fail 'nothing was uninstalled, without a word'
expect_contains 'the refusal' "$(cat "$scratch/make.log")" 'Nothing is installed'
for prefix in relative '/two words'; do
    run_make install DESTDIR="$stage/" PREFIX="$prefix" && fail "the prefix '$prefix' was taken"
    expect_contains 'the refusal' "$(cat "$scratch/make.log")" "PREFIX is \"$prefix\""
done
