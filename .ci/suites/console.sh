#!/usr/bin/env bash
# The console: its linter, formatter and type checker, and its pages in headless Chromium against `firn serve`.
# `console.sh format` rewrites its files. With SCREENSHOTS naming a folder, the tests save pictures of the pages there.
set -euo pipefail
source .ci/tools.sh
source .ci/server.sh

firn=${FIRN:-./firn}
sources=runtime/src/main/resources/console
work=$(mktemp -d)
trap 'stop_server || true; rm -rf "$work"' EXIT

node_tools=$tools/node-console
if ! cmp -s .ci/console/package.json "$node_tools/installed"; then
  mkdir -p "$node_tools"
  cp .ci/console/package.json "$node_tools"
  npm install --prefix "$node_tools" --loglevel=error --no-audit --no-fund --ignore-scripts
  cp .ci/console/package.json "$node_tools/installed"
fi
PATH=$node_tools/node_modules/.bin:$PATH

if [[ ${1:-} == format ]]; then
  prettier --config .ci/console/package.json --log-level warn --write "$sources" .ci/console
  exit
fi

command -v chromium >/dev/null || debian chromium &
installer=$!

# The checks run on a copy, beside the packages whose types they need.
cp -r "$sources" .ci/console/* "$work"
ln -s "$node_tools/node_modules" "$work/node_modules"
prettier --config .ci/console/package.json --log-level warn --check "$sources" .ci/console
(cd "$work" && oxlint --deny-warnings console console.test.js && tsc)

FIRN_PASSWORD=$(head -c 12 /dev/urandom | base64)
export FIRN_PASSWORD
start_server "$firn" "$work"
wait "$installer"
CHROMIUM=$(command -v chromium) FIRN_URL=$server_url node --test --test-reporter=spec "$work/console.test.js"
stop_server
