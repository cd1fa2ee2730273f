# shellcheck shell=bash
# Installing the existing build somewhere else, and trying what was installed.
# shellcheck source=tests/examples/lib.sh
. tests/examples/lib.sh
# shellcheck source=tests/live/recording.sh
. tests/live/recording.sh

# None of the caller's make variables may send files outside the scratch folder.
unset MAKEFLAGS MAKELEVEL DESTDIR PREFIX LIBDIR
version=$(earfield --version | cut -d ' ' -f 2)

# run_make ARGUMENT...: its output goes to $scratch/make.log.
run_make() {
    make BUILD="$(realpath --relative-base=. "$BUILD")" "$@" >"$scratch/make.log" 2>&1
}

expect_make() {
    run_make "$@" || fail "make $*: $(cat "$scratch/make.log")"
}

# enter_installation PREFIX: from here on, its programs are the ones that run, away from the sources.
enter_installation() {
    PATH=$1/bin:$PATH
    examples=$1/share/earfield/examples
    cd "$scratch" || exit
    expect_equal 'the program that runs' "$(command -v earfield)" "$1/bin/earfield"
}

expect_example_renders() {
    expect_clean_scene "$examples/demo.ini"
    perform "$examples/demo" '0 /emitter/fire/level'
    expect_near "the fire's level" "$(reply 0 /emitter/fire/level)" \
        '2.5 / sqrt(2 ^ 2 + 1.2 ^ 2 + 5 ^ 2) * 10 ^ (-0.00466 * 5.52 / 20)' 0.001
    expect_above 'the level beside the fire' "$(rms 3 4.5)" -45
    expect_below 'the balance with the fire to the left' "$(balance 3 4.5)" -1
}

# Through JACK, with the fire alone, which is to the left.
expect_example_plays() {
    start_jack
    start_daemon "$examples/demo.ini"
    earfieldctl send '/scatter/*/kill'
    earfieldctl send '/ambience/*/kill'
    listen
    local left right
    left=$(measure "$take" 1 energy) right=$(measure "$take" 2 energy)
    expect_above "the fire's energy on the left" "$left" -60
    expect_below "the fire's energy on the right" "$right" "$left - 1"
    stop_daemon
}

# expect_library_links LIBDIR: builds the installed C example as its comment says to.
expect_library_links() {
    local flags status=0
    export PKG_CONFIG_LIBDIR=$1/pkgconfig
    expect_equal "pkg-config's version" "$(pkg-config --modversion earfield)" "$version"
    read -ra flags < <(pkg-config --cflags --libs earfield)
    cc -o "$scratch/orbit" "$examples/../clients/c/example/orbit.c" "${flags[@]}" -lm || status=$?
    expect_equal "the compiler's status" "$status" 0
    expect_contains 'what the example loads' "$(LD_LIBRARY_PATH=$1 ldd "$scratch/orbit")" \
        "$1/libearfield.so.0"
}
