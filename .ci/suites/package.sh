#!/usr/bin/env bash
# The three ways to get Firn: a clone, the archive, and the Maven artifact. It tests the last commit, and installs it in
# the local Maven repository.
set -euo pipefail
source .ci/tools.sh
source .ci/server.sh

debian unzip
work=$(mktemp -d)
trap 'stop_server || true; rm -rf "$work"' EXIT
clone="$work/a clone"
# The builds are short, so the optimizing compiler would cost more than it gives.
export MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC ${MAVEN_OPTS:-}"

echo "A clone runs the demo."
git clone --quiet "file://$PWD" "$clone"
(cd "$clone" && ./firn demo)

echo "The archive runs without the checkout."
(cd "$clone" && mvn -B -q -Dquick -Dmaven.test.skip -Parchive -pl runtime -am install)
archive=$(echo "$clone"/runtime/target/firn-[0-9]*.zip)
name=$(basename "$archive" .zip)
unzip -q "$archive" -d "$work/un packed"
home="$work/un packed/$name"
mkdir -p "$work/consumer/src/main/java"
cp .ci/consumer/pom.xml "$work/consumer"
rm -rf "$clone"
ln -s "$home/bin/firn" "$work/firn"
cd "$work"
unset FIRN_PASSWORD
start_server "$work/firn" "$work"
answer=$(FIRN_PASSWORD=$(<data/admin-password) ./firn sql --url "$server_url" --format csv -e '
  CREATE TABLE t AS SELECT 20 AS n UNION ALL SELECT 22;
  CREATE DYNAMIC TABLE d AS SELECT SUM(n) AS n FROM t;
  SELECT n FROM d')
[[ $answer == *$'\nN\n42' ]]
stop_server

echo "A project that depends on firn-runtime runs the README's example."
cd consumer
# shellcheck disable=SC2016 # The backquotes are Markdown's.
example=$(sed -n '/^```java$/,/^```$/{/^```/!p}' "$home/README.md")
class=$(sed -n 's/^public .*class \([A-Za-z]*\).*/\1/p' <<<"$example")
echo "$example" >"src/main/java/$class.java"
mvn -B -q "-Dfirn.version=${name#firn-}" compile dependency:build-classpath -Dmdep.outputFile=classpath
printed=$(java "@$home/jvm.options" -cp "target/classes:$(<classpath)" "$class")
echo "$printed"
[[ -n $printed ]]

# Maven does not pass Firn's managed versions and exclusions on to a user, unless Firn's modules name the library.
echo "That project gets the libraries that Firn is tested with."
diff <(cd "$home/lib" && printf '%s\n' *.jar | grep -v '^logback-' | sort) \
  <(tr : '\n' <classpath | sed 's#.*/##' | sort)
