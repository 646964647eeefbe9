#!/bin/sh
# compare.sh FOLDER BUILD... checks that the host of every build folder runs chaos.mt to the same
# bits, and goes on identically from a snapshot that another build wrote. It works in FOLDER.
set -eu

here=$(dirname "$0")
script=$here/chaos.mt
half=1500
out=$1
shift
mkdir -p "$out"

fail() {
  echo "test-portable: $*" >&2
  exit 1
}

host() {
  program=$1/tests/portable/host
  shift
  case $program in
    */arm64/tests/portable/host) qemu-aarch64 "$program" "$@" ;;
    */wasm32/tests/portable/host) node --no-warnings "$here/wasi.mjs" "$program" "$@" ;;
    *) "$program" "$@" ;;
  esac
}

# run NAME INPUT BUILD FRAMES [ARG] leaves NAME.mts and NAME.log.
run() {
  name=$1 input=$2
  shift 2
  host "$@" < "$input" > "$out/$name.mts" 2> "$out/$name.log" ||
    fail "$1 failed: $(tail -n 5 "$out/$name.log")"
}

# The table of built-ins has the mathematical ones together, from abs to seed.
functions=$(sed -n '/X(abs,/,/X(seed,/s/ *X(\([a-z0-9_]*\),.*/\1/p' vm/bytecode/builtins.h)
[ -n "$functions" ] || fail "cannot find the mathematical functions in builtins.h"
for function in $functions; do
  grep -v '^ *//' "$script" | grep -qw "$function" || fail "$script does not use $function"
done

run whole "$script" "$1" $((2 * half))
! grep failed: "$out/whole.log" | grep -v 'on purpose$' || fail "$script has a fault"

# The hash holds the arguments, so the two worlds are told apart by what they print.
run nudged "$script" "$1" $((2 * half)) 5.6e-17
[ "$(grep digest "$out/whole.log" | tail -n 1)" != "$(grep digest "$out/nudged.log" | tail -n 1)" ] ||
  fail "$script forgets a change in the last bit of a number"

# same NAME OTHER BUILD fails unless the two runs left the same log and the same snapshot.
same() {
  diff "$out/$1.log" "$out/$2.log" | head -n 6 | grep . && fail "$3 gives other results"
  cmp "$out/$1.mts" "$out/$2.mts" || fail "$3 saves other bytes"
}

# Each build runs the first half, and then the second from the snapshot of the build before it.
run half "$script" "$1" $half
cp "$out/half.mts" "$out/handed.mts"
for build; do
  run first "$script" "$build" $half
  same half first "$build"
  run second "$out/handed.mts" "$build" $half
  cat "$out/first.log" "$out/second.log" > "$out/both.log"
  mv "$out/second.mts" "$out/both.mts"
  same whole both "$build, after a restore,"
  mv "$out/first.mts" "$out/handed.mts"
  echo "$(tail -n 1 "$out/both.log")  $build"
done
