#!/usr/bin/env bash
# Snowflake's own Python connector, Node driver and dbt adapter, unchanged, against `firn serve`.
# `drivers.sh python`, `node`, `dbt` or `lint` runs that part alone.
set -euo pipefail
source .ci/tools.sh
source .ci/server.sh

# By default these clients probe cloud metadata services and send usage statistics. A newer version may add to that, so
# read its changes before raising a pin.
export SNOWFLAKE_DISABLE_PLATFORM_DETECTION=true SNOWFLAKE_DISABLE_MINICORE=true
export DO_NOT_TRACK=1 DBT_SEND_ANONYMOUS_USAGE_STATS=false
export NO_PROXY=127.0.0.1${NO_PROXY:+,$NO_PROXY} no_proxy=127.0.0.1${no_proxy:+,$no_proxy}

# Outside UTC, so that a value which depends on the zone of the machine shows.
export TZ=Europe/Oslo

firn=${FIRN:-./firn}
work=$(mktemp -d)
trap 'stop_server || true; rm -rf "$work"' EXIT

node_tools=$tools/node-drivers
install_node() {
  if cmp -s .ci/drivers/package.json "$node_tools/installed"; then return; fi
  mkdir -p "$node_tools"
  cp .ci/drivers/package.json "$node_tools"
  npm install --prefix "$node_tools" --loglevel=error --no-audit --no-fund --ignore-scripts
  cp .ci/drivers/package.json "$node_tools/installed"
}

install_node &
installer=$!
# Wheels only: dbt-core 1.12 needs a package whose build script downloads from outside the registry.
python_env dbt --only-binary=:all: 'dbt-core==1.11.*' dbt-snowflake==1.12.4 \
  'snowflake-connector-python[pandas]==4.7.1' ruff==0.17.8 mypy==1.19.1
wait "$installer"
cp .ci/drivers/node-driver.mjs "$node_tools"

FIRN_PASSWORD=$(head -c 12 /dev/urandom | base64)
export FIRN_PASSWORD
# The Python part reads a result that is many times this heap.
FIRN_OPTS="-Xmx256m ${FIRN_OPTS:-}" start_server "$firn" "$work"
export FIRN_URL=$server_url FIRN_PORT=${server_url##*:} SNOWFLAKE_HOME=$work PYTHONPYCACHEPREFIX=$tools/pycache

part_lint() {
  ruff check --no-cache --line-length 120 --select E,F,B,I,UP .ci/drivers
  ruff format --no-cache --line-length 120 --check .ci/drivers
  mypy --cache-dir "$work/mypy" --strict --follow-imports=skip --ignore-missing-imports .ci/drivers
  (
    cd "$node_tools"
    node_modules/.bin/oxlint --deny-warnings node-driver.mjs
    node_modules/.bin/tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --module nodenext --target es2022 \
      --types node node-driver.mjs
  )
}

part_python() {
  python .ci/drivers/python_connector.py
}

part_node() {
  (cd "$work" && node "$node_tools/node-driver.mjs")
}

part_dbt() {
  cp -r docs/examples/dbt "$work/dbt"
  python .ci/drivers/dbt_project.py "$work/dbt"
}

parts=("$@")
if ((${#parts[@]} == 0)); then parts=(lint python node dbt); fi
for part in "${parts[@]}"; do
  started=$SECONDS
  "part_$part"
  echo "$part: passed in $((SECONDS - started)) s"
done

printf 'hut;beds\nGlitterheim;137\n' >"$work/huts.csv"
"$firn" load "$work/huts.csv" huts --url "$server_url"
[[ $("$firn" sql --url "$server_url" --format csv -e 'SELECT SUM(beds) AS n FROM huts') == $'N\n137' ]]

stop_server
if grep -rqF "$FIRN_PASSWORD" "$work/server.out" "$work/data"; then
  echo "The password is in the server's output or its data folder." >&2
  exit 1
fi
