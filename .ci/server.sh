# shellcheck shell=bash
# For suites that need a server.

# start_server COMMAND FOLDER [ARGUMENT...]: runs `COMMAND serve` on a free port, and sets $server_pid and $server_url.
start_server() {
  local command=$1 folder=$2
  shift 2
  : >"$folder/server.out"
  "$command" serve --data "$folder/data" --port 0 "$@" >>"$folder/server.out" </dev/null &
  server_pid=$!
  server_url=''
  until [[ -n $server_url ]]; do
    kill -0 "$server_pid"
    sleep 0.2
    server_url=$(sed -n 's/^Firn is listening on //p' "$folder/server.out")
  done
}

# Fails unless SIGTERM ends the server with status 0. Does nothing if none runs.
stop_server() {
  local pid=${server_pid:-}
  server_pid=''
  if [[ -n $pid ]]; then
    kill -TERM "$pid"
    wait "$pid"
  fi
}
