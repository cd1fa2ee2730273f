#!/usr/bin/env bash
# libearfield: its behaviour, its example, and what a game links against.

# shellcheck source=tests/clients/scenario.sh
. tests/clients/scenario.sh

start_server
run_scenario c
check_example fire "$BUILD/clients/orbit" "$port"

declared=$(list_c_calls)
exported() {
    nm --defined-only "$@" | awk 'NF == 3 { print $3 }' | sort
}
expect_equal 'the shared exports' "$(exported -D "$BUILD/libearfield.so")" "$declared"
expect_equal 'the static exports' "$(exported -g "$BUILD/libearfield.a")" "$declared"
expect_equal 'the soname and needs' \
    "$(objdump -p "$BUILD/libearfield.so" | awk '/NEEDED|SONAME/ && !/ld-linux/ { print $2 }' | xargs)" \
    'libc.so.6 libearfield.so.0'

# From C++, through pkg-config, as if installed.
mkdir "$scratch/include" "$scratch/lib"
cp clients/c/earfield.h "$scratch/include"
cp -P "$BUILD"/libearfield.so* "$scratch/lib"
read -ra flags < <(pkg-config --define-variable=prefix="$scratch" \
    --define-variable=libdir="$scratch/lib" --cflags --libs "$BUILD/earfield.pc")
g++ -std=c++11 -Wall -Wextra -Wpedantic -Werror -o "$scratch/game" tests/clients/bad_calls.cc "${flags[@]}"
LD_LIBRARY_PATH=$scratch/lib "$scratch/game" "$port"
wait_until /param/farewell 0.5
