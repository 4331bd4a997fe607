# shellcheck shell=bash disable=SC2034,SC2154
# Finds Java and its options, for the launchers of the checkout and of the archive. Given $root, which holds jvm.options,
# it sets $java, $main, and the arrays `options` and `extra`.

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
main=dev.firn.runtime.frontend.cli.Main

fail() {
  echo "firn: $*" >&2
  exit 1
}

# Read from the JDK's own notes where it has them, which saves starting a JVM to ask.
java_version() {
  local notes
  notes=$(dirname "$(readlink -f "$(command -v "$java")")")/../release
  if [[ -r $notes ]]; then
    sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$notes"
  else
    "$java" -version 2>&1 | sed -n 's/.* version "\([0-9]*\).*/\1/p'
  fi
}

command -v "$java" >/dev/null || fail "needs a JDK, 17 or later: put java on the PATH or set JAVA_HOME"
version=$(java_version)
((${version:-17} >= 17)) || fail "needs Java 17 or later, and $java is $version"

# Under the C locale the JVM cannot read arguments or file names beyond ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac

# The JVM's own messages go to stdout unless told otherwise, and stdout is for results.
options=("@$root/jvm.options" -Xlog:disable -XX:+DisplayVMOutputToStderr)
if ((${version:-17} >= 24)); then options+=(--sun-misc-unsafe-memory-access=allow); fi

read -ra extra <<<"${FIRN_OPTS:-}"
