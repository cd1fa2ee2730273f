#!/usr/bin/env bash
# An installation under a prefix of one's own works from there.
# shellcheck source=tests/install/lib.sh
. tests/install/lib.sh

prefix=$scratch/opt
expect_make install PREFIX="$prefix" LIBDIR="$prefix/lib64" INCLUDEDIR="$prefix/headers"
enter_installation "$prefix"

expect_example_renders
for scene in "$examples"/*.ini; do
    earfield check "$scene" >/dev/null || fail "$scene is refused"
    [ -s "${scene%.ini}.score" ] || fail "$scene has no score"
done
expect_library_links "$prefix/lib64"

# The service's scene is silent until it is told to play.
scene=$prefix/etc/earfield/scene.ini
expect_clean_scene "$scene"
echo '1 /play bell' >"$scratch/score"
earfield render "$scene" "$scratch/score" -o "$scratch/out.wav" --seconds 2
expect_equal 'the level before the bell' "$(rms 0 0.9)" -inf
expect_above "the bell's level" "$(rms 1 2)" -45

units=$prefix/lib/systemd/system
expect_contains 'the system unit' "$(grep ^ExecStart= "$units/earfield.service")" \
    "=$prefix/bin/earfield run $scene "
expect_contains 'the user unit' "$(grep ^ExecStart= "$prefix/share/systemd/user/earfield.service")" \
    " $prefix/bin/earfield run %E/earfield/scene.ini "
expect_contains "JACK's unit" "$(cat "$units/earfield-jackd.service")" '=/usr/bin/jackd '
expect_contains 'the man page' "$(cat "$prefix/share/man/man1/earfield.1")" "examples=$examples"
expect_equal 'the broken links' "$(find "$prefix" -xtype l)" ''
