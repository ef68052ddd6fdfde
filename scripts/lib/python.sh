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

# if_installed MODULE
# Prints MODULE if some Python has it, to prefer that Python without needing it.
if_installed() {
  if find_python "$1" &>/dev/null; then echo "$1"; fi
}

# import_effects_in_flags SCRIPTS_DIR FOLDER
# Replaces each effect in the --workload of the array `flags` with a workload, kept in FOLDER.
import_effects_in_flags() {
  [[ ${flags[*]} == *--workload* ]] || return 0
  mapfile -d '' flags < <(run_python_module "$1" workload_flags "$(if_installed yaml)" "$2" "${flags[@]}")
  wait $!
}
