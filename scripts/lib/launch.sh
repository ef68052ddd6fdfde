# shellcheck shell=sh
# Hands a command to the Python driver, which Windows starts as `python scripts COMMAND`.

find_python() {
  for python in python3 python3.14 python3.13 python3.12 python3.11 python3.10 /usr/bin/python3; do
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null && return
  done
}

install_python() {
  if command -v apt-get >/dev/null; then
    [ "$(id -u)" = 0 ] && as_root="env" || as_root=sudo
    $as_root apt-get update -qq &&
      $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends python3
  elif command -v brew >/dev/null; then
    brew install python
  fi
}

script=$(readlink -f "$0")
if ! find_python; then
  case ${script##*/} in bench | test) install_python >&2 ;; esac
  find_python || { echo "error: found no Python 3.10 or later" >&2 && exit 2; }
fi
exec "$python" "${script%/*}" "${script##*/}" "$@"
