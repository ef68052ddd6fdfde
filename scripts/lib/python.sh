# shellcheck shell=bash

# find_python MODULE...
# The first python3 on PATH is often a pyenv or virtualenv one that cannot see the system's packages.
find_python() {
  local candidates python
  mapfile -t candidates < <(type -ap python3)
  for python in "${candidates[@]}" /usr/bin/python3; do
    if "$python" -c 'import importlib.util, sys
sys.exit(sys.version_info < (3, 10) or not all(map(importlib.util.find_spec, sys.argv[1:])))' \
      "$@" 2>/dev/null; then
      echo "$python"
      return
    fi
  done
  echo "error: found no Python 3.10 or later with: $*. On Debian: apt-get install ${*/#/python3-}" >&2
  return 2
}

# run_python_module SCRIPTS_DIR MODULE "NEEDED MODULES" ARGUMENT...
run_python_module() {
  local python needed
  read -ra needed <<<"$3"
  python=$(find_python "${needed[@]}") || exit
  # Not -m, which would put the user's folder first on the path.
  exec "$python" -c 'import runpy, sys
sys.path[0] = sys.argv.pop(1)
runpy.run_module("particlebench." + sys.argv.pop(1), run_name="__main__")' "$1" "$2" "${@:4}"
}
