#!/usr/bin/env bash
# The tarball is reproducible, and the Debian package's metadata agrees with the Makefile.
# shellcheck source=tests/install/lib.sh
. tests/install/lib.sh

expect_contains "debian/changelog's first line" "$(head -n 1 debian/changelog)" "($version)"
expect_equal "CHANGELOG.md's first heading" "$(grep -m 1 '^## ' CHANGELOG.md)" "## $version"
for file in clients/{godot/addons/earfield/plugin.cfg,python/pyproject.toml,unity/package.json}; do
    expect_contains "$file's version" "$(grep -w version "$file")" "\"$version\""
done

# shellcheck disable=SC2016 # make expands it; every Debian build has the two left out
expect_make -s --eval 'needs: ; @echo $(filter-out gcc libc6-dev,$(BUILD_PACKAGES) $(OPTIONAL_PACKAGES))' needs
expect_equal 'Build-Depends' "$(sed -n 's/^ \([a-z0-9.+-]*\),$/\1/p' debian/control | sort | xargs)" \
    "$(xargs -n 1 <"$scratch/make.log" | sort | xargs)"

# Packed again from itself, with other times and modes and after a build, it is the same.
release=earfield-$version
expect_make dist TARBALL="$scratch/first.tar.gz"
(umask 077 && tar -xmf "$scratch/first.tar.gz" --no-same-permissions -C "$scratch")
mkdir "$scratch/$release/config/sounds"
touch "$scratch/$release/config/sounds/made.wav"
expect_make -C "$scratch/$release" BUILD=build dist
cmp "$scratch/first.tar.gz" "$scratch/$release/build/$release.tar.gz"
