#!/usr/bin/env bash
# Runs the package under the sanitizers and under gctorture(). It needs Linux, GCC and the test
# dependencies. With no argument it runs all of: address thread gctorture
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export R_LIBS="$work:$PWD/.rlib" MAKEFLAGS=-j2 NOT_CRAN=true

install() {
  printf 'CXX17FLAGS = -g1 -fno-omit-frame-pointer -w %s\nLDFLAGS = %s\n' "$*" "$*" >"$work/Makevars"
  rm -rf "$work/source" && mkdir "$work/source"
  git ls-files -z | xargs -0 cp --parents -t "$work/source"
  R_MAKEVARS_USER="$work/Makevars" R CMD INSTALL --no-docs --no-test-load -l "$work" \
    "$work/source" >"$work/log" 2>&1 || { cat "$work/log"; return 1; }
}

# R itself is not instrumented, so the sanitizer is loaded ahead of it. Address randomisation can
# collide with the sanitizers' own memory.
run_with() {
  local runtime
  runtime="$(g++ -print-file-name="$1") $(g++ -print-file-name=libstdc++.so)"
  setarch -R R CMD env LD_PRELOAD="$runtime" "$(R RHOME)/bin/exec/R" --no-echo -f "${@:2}"
}

address() {
  # Eigen's own checks of sizes and indices are on too.
  install -O1 -UNDEBUG -fsanitize=address,undefined -fno-sanitize-recover=all
  (cd "$work/source/tests" && ASAN_OPTIONS=detect_leaks=0 UBSAN_OPTIONS=print_stacktrace=1 \
    run_with libasan.so testthat.R)
}

thread() {
  install -O1 -fsanitize=thread
  TSAN_OPTIONS=halt_on_error=1 run_with libtsan.so tools/stress.R --args threads
}

gctorture() {
  install -O1
  Rscript tools/stress.R gctorture
}

[ $# -gt 0 ] || set -- address thread gctorture
for check in "$@"; do
  echo "== $check"
  "$check"
done
