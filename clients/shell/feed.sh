#!/bin/sh
# feed.sh PARAMETER [SECONDS]: each line of input is a value to glide to, as from a sensor.

# shellcheck source=clients/shell/common.sh
. "$(dirname "$0")/common.sh"

: "${1:?usage: feed.sh PARAMETER [SECONDS]}"

while read -r value; do
    osc "/param/$1" ff "$value" "${2:-0.1}"
done
