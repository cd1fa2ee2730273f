#!/usr/bin/env bash
# The same jobs as test_tuning.sh, in Firefox.
EARFIELD_BROWSER=firefox exec "$(dirname "$0")/test_tuning.sh"
