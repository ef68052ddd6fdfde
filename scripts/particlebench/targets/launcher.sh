#!/bin/sh
# Starts the program, or says why this system cannot. The loader's own message does not.
case $0 in
  */*) program=${0%/*}/lib/particlebench ;;
  *) program=./lib/particlebench ;;
esac
if ! problem=$("$program" --version 2>&1); then
  case $problem in
    particlebench:*) echo "$problem" ;;
    *) echo "particlebench: this archive needs Linux for @target@ with glibc @glibc@ or later," \
      "and cannot start here: ${problem%%
*}" ;;
  esac >&2
  exit 2
fi
exec "$program" "$@"
