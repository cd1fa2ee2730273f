#!/bin/sh
# BUILD=build publish.sh
# Runs the benchmarks that a reader needs, and puts their figures in docs/speed.md, between its two markers.
set -eu

here=$(dirname "$0")
page=docs/speed.md
figures=$BUILD/figures.md

"$here/run.sh" ratios game features effects routes rooms periods clients control live >"$figures"
awk -f "$here/chart.awk" "$figures" >docs/speed.svg
{
    sed '/^<!-- figures/q' "$page"
    cat "$figures"
    echo
    sed -n '/^<!-- end of figures/,$p' "$page"
} >"$figures.page"
mv "$figures.page" "$page"
