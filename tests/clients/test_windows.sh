#!/usr/bin/env bash
# libearfield as MinGW builds it, under Wine, against the Linux server.

# shellcheck source=tests/clients/scenario.sh
. tests/clients/scenario.sh

mingw=${MINGW:-x86_64-w64-mingw32-}
dll=$("${mingw}objdump" -p "$BUILD/windows/earfield.dll")
expect_equal "the DLL's exports" \
    "$(sed -n '/Name Pointer\] Table/,/^$/s/^\t\[.* //p' <<<"$dll" | sort)" "$(list_c_calls)"
expect_equal 'what it needs' "$(sed -n 's/.*DLL Name: //p' <<<"$dll" | sort -f | xargs)" \
    'KERNEL32.dll msvcrt.dll WS2_32.dll'
"${mingw}gcc" -Iclients/c -o "$scratch/orbit.exe" clients/c/example/orbit.c \
    "$BUILD/windows/libearfield.a" -lws2_32

# Setting up a prefix copies 700 MB and starts services, and a console program needs only the DLLs.
unset TMPDIR # Debian 13's Wine aborts if it is set
export WINEPREFIX=$scratch/wine WINEDEBUG=-all WINEDLLOVERRIDES=wineboot.exe=d
mkdir -p "$WINEPREFIX"/{dosdevices,drive_c/windows/system32}
ln -s ../drive_c "$WINEPREFIX/dosdevices/c:"
ln -s / "$WINEPREFIX/dosdevices/z:"
ln -s /usr/lib/*/wine/x86_64-windows/*.dll "$WINEPREFIX/drive_c/windows/system32"
wineserver --foreground --persistent &
helper_pids+=" $!"

start_server
run_scenario windows
check_example fire wine "$scratch/orbit.exe" "$port"
