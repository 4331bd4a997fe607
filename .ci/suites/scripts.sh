#!/usr/bin/env bash
# Lints every shell script.
set -euo pipefail
source .ci/tools.sh

debian shellcheck
git grep -lE '^(#!/usr/bin/env bash|# shellcheck shell=)' -- ':!*.md' | xargs shellcheck --external-sources
