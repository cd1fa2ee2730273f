#!/usr/bin/env bash
# What the build prints, and what it does about packages that cannot be had. apt is a stand-in.
# shellcheck source=tests/install/lib.sh
. tests/install/lib.sh

said() {
    cat "$scratch/make.log"
}

object=$scratch/build/obj/clients/c/wire.o
expect_make BUILD="$scratch/build" "$object"
expect_equal 'what compiling prints' "$(said)" "  compile $object"
expect_make BUILD="$scratch/build" -B V=1 "$object"
expect_contains 'what it prints with V=1' "$(said)" "-o $object clients/c/wire.c"
expect_make BUILD="$scratch/build" -B -s "$object"
expect_equal 'what it prints with -s' "$(said)" ''

expect_make BUILD="$scratch/build" --dry-run GEOMETRY=no FFMPEG=yes all
expect_equal 'the parts left out' "$(said | grep -o 'Built without [a-zA-Z]*')" 'Built without geometry'
expect_make BUILD="$scratch/build" --dry-run GEOMETRY=yes FFMPEG=no all
expect_equal 'the parts left out' "$(said | grep -o 'Built without [a-zA-Z]*')" 'Built without FFmpeg'

# A system that has every package but those in $ABSENT, and cannot install those in $BROKEN.
mkdir "$scratch/bin" "$scratch/installed"
cat >"$scratch/bin/apt" <<'END'
#!/usr/bin/env bash
is_among() { [[ " $2 " == *" $1 "* ]]; }
case ${0##*/}:$1 in
sudo:*) exec "$@" ;;
dpkg-query:*) [ -e "$INSTALLED/$4" ] && echo 'install ok installed' ;;
apt-cache:policy)
    for name in "${@:2}"; do
        is_among "$name" "$ABSENT" || printf '%s:\n  Installed: (none)\n  Candidate: 1.0\n' "$name"
    done
    ;;
apt-get:indextargets) echo 'MetaKey: main/binary-amd64/Packages' ;;
apt-get:update) touch "$INSTALLED/../updated" ;;
apt-get:install)
    for name; do ! is_among "$name" "$ABSENT $BROKEN" || exit 100; done
    for name in "${@:2}"; do [[ $name == -* ]] || touch "$INSTALLED/$name"; done
    ;;
esac
END
chmod +x "$scratch/bin/apt"
for name in sudo dpkg-query apt-cache apt-get; do
    ln -s apt "$scratch/bin/$name"
done
export PATH=$scratch/bin:$PATH INSTALLED=$scratch/installed

export ABSENT='libembree-dev clang-22' BROKEN=love
expect_make deps
expect_equal 'what it went without' "$(said | sed -n 's/^Going on without \([^,]*\),.*/\1/p' | xargs)" \
    'libembree-dev clang-22 love'
for name in gcc jackd2 libassimp-dev libcmocka-dev shellcheck; do
    [ -e "$INSTALLED/$name" ] || fail "make deps did not install $name"
done

rm "$scratch/updated"
debian/install-packages gcc --optional libembree-dev 2>/dev/null
[ ! -e "$scratch/updated" ] || fail 'a package that is never offered has the lists fetched again'

rm "$INSTALLED/gcc"
ABSENT=gcc run_make deps && fail 'make deps succeeded without a compiler'
[ -e "$scratch/updated" ] || fail 'the lists were not fetched for a package that is needed'
