#!/usr/bin/env bash
# For `make distcheck`: a clone and the Debian packages each work away from the checkout. The
# packages are unpacked into a scratch folder, so this machine gains no user and no units.
# shellcheck source=tests/install/lib.sh
. tests/install/lib.sh

# try_installation PREFIX LIBDIR
try_installation() {
    enter_installation "$1"
    expect_example_renders
    expect_example_plays
    expect_library_links "$2"
    echo "ok    $1"
}

case ${1:-} in
'')
    "$0" clone
    "$0" packages
    ;;
clone)
    git clone -q "file://$PWD" "$scratch/clone"
    expect_make -C "$scratch/clone" -j"${JOBS:-1}" BUILD=build install PREFIX="$scratch/cloned"
    rm -rf "$scratch/clone"
    try_installation "$scratch/cloned" "$scratch/cloned/lib"
    ;;
packages)
    for package in "$BUILD"/deb/*.deb; do
        dpkg-deb --extract "$package" "$scratch/unpacked"
    done
    export PKG_CONFIG_SYSROOT_DIR=$scratch/unpacked
    try_installation "$scratch/unpacked/usr" "$scratch/unpacked/usr/lib/$(cc -print-multiarch)"
    ;;
esac
