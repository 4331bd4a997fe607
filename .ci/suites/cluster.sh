#!/usr/bin/env bash
# Two production nodes on PostgreSQL, S3 and TLS: a pipeline, stages, kill -9, backup and restore. Then a short chaos run.
set -euo pipefail
source .ci/tools.sh

firn=${FIRN:-./firn}
debian postgresql curl
conda minio-server

work=$(mktemp -d)
chmod 755 "$work"
pids=()
export FIRN_PASSWORD=cluster-suite-1 FIRN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx512m"
export MINIO_ROOT_USER=suite MINIO_ROOT_PASSWORD=suite-secret MINIO_UPDATE=off MINIO_BROWSER=off
base=$((12000 + RANDOM % 700 * 10))

# PostgreSQL refuses to run as root.
pg() {
  local programs=(/usr/lib/postgresql/*/bin) as=()
  if ((EUID == 0)); then as=(runuser -u nobody --); fi
  (cd "$work/pg" && "${as[@]}" "${programs[0]}/$1" "${@:2}" >/dev/null)
}

stop_all() {
  kill -9 "${pids[@]}" 2>/dev/null || true
  wait 2>/dev/null
  pids=()
  pg pg_ctl stop -D data -m immediate 2>/dev/null || true
}

finish() {
  local status=$?
  stop_all
  if ((status != 0)); then tail -n 30 "$work"/*.out "$work"/*/local/*/firn.log || true; fi
  rm -rf "$work"
}
trap finish EXIT

await() {
  local deadline=$((SECONDS + 180))
  until curl -fs -o /dev/null --noproxy '*' "http://127.0.0.1:$1"; do
    ((SECONDS < deadline)) || { echo "no answer at $1" >&2 && return 1; }
    sleep 0.5
  done
}

# expect ROW ARGUMENT...: the last row that the statements give.
expect() {
  local found
  found=$("$firn" sql --format csv "${@:2}" | tail -n 1)
  [[ $found == "$1" ]] || { echo "expected $1, and found $found" >&2 && return 1; }
}

mkdir -m 777 "$work/pg"
pg initdb -D data -U firn -A trust --no-sync
pg pg_ctl start -w -D data -l log -o "-h 127.0.0.1 -k '' -p $base"
minio server --quiet --address "127.0.0.1:$((base + 1))" --certs-dir "$work/certs" "$work/s3" >"$work/minio.out" 2>&1 &
pids+=($!)
keytool -genkeypair -keyalg EC -alias node -dname CN=firn -keystore "$work/node.p12" -storepass secret 2>/dev/null
await "$((base + 1))/minio/health/cluster"
bucket() {
  curl -fsS --noproxy '*' --aws-sigv4 aws:amz:us-east-1:s3 -u suite:suite-secret \
    -H 'x-amz-content-sha256: UNSIGNED-PAYLOAD' "http://127.0.0.1:$((base + 1))/lake$1" "${@:2}"
}
bucket '' -X PUT

for n in 1 2; do
  cat >"$work/$n.conf" <<END
firn {
  cluster {
    profile = production, name = node$n, host = "127.0.0.1", port = $((base + 1 + n)), failure-timeout = 10s
    tls { key-store = "$work/node.p12", trust-store = "$work/node.p12", password = secret }
  }
  journal { url = "jdbc:postgresql://127.0.0.1:$base/postgres", user = firn }
  store { url = "s3://lake/firn", cache-size = 16KiB }
  s3 {
    endpoint = "http://127.0.0.1:$((base + 1))", stages = ["s3://lake/landing"]
    access-key = \${MINIO_ROOT_USER}, secret-key = \${MINIO_ROOT_PASSWORD}
  }
}
END
  "$firn" serve --data "$work/data$n" --port $((base + 3 + n)) --config "$work/$n.conf" >"$work/$n.out" 2>&1 &
  pids+=($!)
done
await "$((base + 4))/health"
await "$((base + 5))/health"
one=(--url "http://127.0.0.1:$((base + 4))")
two=(--url "http://127.0.0.1:$((base + 5))")

printf '1,2\n2,3\n' >"$work/first.csv"
expect 2 "${one[@]}" -e "
  CREATE TABLE catches (boat INT, kilos INT);
  CREATE DYNAMIC TABLE total TARGET_LAG = '2 seconds' AS SELECT SUM(kilos) AS kilos FROM catches;
  CREATE STAGE quay;
  CREATE STAGE landing URL = 's3://lake/landing/';
  PUT 'file://$work/first.csv' @quay;
  COPY INTO @landing/day1 FROM (SELECT 3, 10) FILE_FORMAT = (TYPE = CSV);
  SHOW NODES;
  SELECT COUNT(*) FROM TABLE(RESULT_SCAN(LAST_QUERY_ID())) WHERE \"status\" = 'UP'"
loads='COPY INTO catches FROM @quay; COPY INTO catches FROM @landing;'
total='ALTER DYNAMIC TABLE total REFRESH; SELECT * FROM total'
expect 15 "${two[@]}" -e "$loads $total"

# One node of two is no majority, and goes on all the same. It also knows what the other has loaded.
kill -9 "${pids[2]}"
expect 16 "${one[@]}" -e "$loads UPDATE catches SET kilos = 11 WHERE boat = 3; $total"

"$firn" backup --config "$work/1.conf" --data "$work/data1" "$work/backup"

"$firn" check --config "$work/1.conf" --data "$work/data1"
staged=$(bucket '' | grep -o 'firn/stages/[^<]*\.staged<' | tr -d '<')
bucket "/$staged" -X PUT --data-binary 'other bytes'
if "$firn" check --config "$work/1.conf" --data "$work/data1" 2>"$work/check.out"; then exit 1; fi
grep -F "${staged#firn/}" "$work/check.out"
stop_all
"$firn" restore --data "$work/restored" "$work/backup"
expect 16,0,0 --data "$work/restored" -e "
  COPY INTO catches FROM @quay;
  ALTER DYNAMIC TABLE total VERIFY;
  SELECT kilos, \$2, \$3 FROM (SELECT kilos, v.* FROM total, TABLE(RESULT_SCAN(LAST_QUERY_ID())) v)"

"$firn" chaos --seeds 1 --out "$work/chaos"
