#!/usr/bin/env bash
# Fails if a library's AVX objects define a weak function. The linker could keep that copy for
# every caller, and a CPU without those instructions would crash.
set -euo pipefail

symbols=$(nm --print-file-name --demangle --defined-only "$1")
if ! grep -q '_avx512\.cpp\.o:' <<<"$symbols"; then
  [[ $(uname -m) != x86_64 ]] # elsewhere only the generic objects are built
  exit
fi
! grep -E '_avx[0-9]+\.cpp\.o:[0-9a-f]+ W ' <<<"$symbols"
