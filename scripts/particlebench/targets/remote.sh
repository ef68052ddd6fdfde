#!/bin/sh
# What `bench --on` does on a machine. The arguments are a step, a folder's name and fixed words.
step=$1 folder=${HOME:-/tmp}/.cache/particlebench/$2
shift 2
case $step in
  describe)
    # A 64-bit kernel may have only 32-bit programs, so the loader decides.
    uname -sm
    for loader; do [ ! -e "$loader" ] || echo "$loader"; done
    while read -r key _ rest; do
      [ "$key" != flags ] || { echo "$rest" && break; }
    done </proc/cpuinfo
    exit 0
    ;;
  unpack) mkdir -p "$folder" && tar -xmf - -C "$folder" ;;
  fetch) [ ! -d "$folder/particlebench/results" ] || tar -cf - -C "$folder/particlebench" results ;;
  remove) rm -rf "$folder" ;;
  run)
    cd "$folder/particlebench" || exit 2
    exec 3<&0
    : >alive
    PARTICLEBENCH_EVERY_CELL=1 ./particlebench "$@" --config sweep.json --out results 3<&- &
    run=$!
    # The run stops when standard input ends, or when no line has come on it for a minute.
    { while read -r _; do : >alive; done <&3; kill "$run"; } >/dev/null 2>&1 &
    { while sleep 60 && rm alive; do :; done; kill "$run"; } >/dev/null 2>&1 &
    wait "$run"
    status=$?
    trap '' TERM
    kill 0
    exit "$status"
    ;;
esac
