# shellcheck shell=bash
# Installers for the suites. Each does nothing when what it is asked for is already there.

tools=${FIRN_CI_TOOLS:-${TMPDIR:-/tmp}/firn-ci-tools}
mkdir -p "$tools"

# debian PACKAGE...
debian() {
  if dpkg -s "$@" >/dev/null 2>&1; then return; fi
  if [[ ! -e $tools/apt-updated ]]; then
    apt-get update -qq && touch "$tools/apt-updated"
  fi
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# python_env NAME REQUIREMENT...: a virtual environment, put first on the PATH.
python_env() {
  local env=$tools/$1
  shift
  if [[ ! -e $env/requirements || $(<"$env/requirements") != "$*" ]]; then
    python3 -m venv "$env"
    "$env/bin/pip" install --quiet --disable-pip-version-check --no-compile "$@"
    echo "$*" >"$env/requirements"
  fi
  PATH=$env/bin:$PATH
}

# conda PACKAGE: a program from conda-forge, put first on the PATH.
conda() {
  if [[ ! -d $tools/$1/bin ]]; then
    micromamba create --quiet --yes --prefix "$tools/$1" --override-channels -c conda-forge "$1" >/dev/null
  fi
  PATH=$tools/$1/bin:$PATH
}
