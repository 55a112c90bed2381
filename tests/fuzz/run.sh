#!/usr/bin/env bash
# usage: tests/fuzz/run.sh [NAME...] [SECONDS]
# Runs the named fuzzers, or all, for ten minutes each, under AddressSanitizer and
# UndefinedBehaviorSanitizer. It stops at a finding and leaves the input in build-fuzz/findings/;
# give that file to build-fuzz/tests/fuzz/NAME_fuzzer to see it again.
set -euo pipefail
cd "$(dirname "$0")/../.."

names=() seconds=600
for argument; do
  if [[ $argument =~ ^[0-9]+$ ]]; then seconds=$argument; else names+=("$argument"); fi
done
((${#names[@]})) || mapfile -t names < <(basename -s _fuzzer.cpp tests/fuzz/*_fuzzer.cpp)
for name in "${names[@]}"; do
  [[ -f tests/fuzz/${name}_fuzzer.cpp ]] || { echo "No fuzzer is named $name" >&2 && exit 2; }
done

flags=(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all
  "-fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow"
  # Each instruction set takes minutes to compile so. This leaves AVX2 on x86.
  "'-DHWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3|HWY_AVX3_DL)'")
cmake -S . -B build-fuzz -G Ninja --log-level=NOTICE -DCMAKE_CXX_COMPILER=clang++ \
  -DCMAKE_BUILD_TYPE=Fuzz -DCMAKE_CXX_FLAGS="${flags[*]}" -DTILEREF_FUZZ=ON
cmake --build build-fuzz --target "${names[@]/%/_fuzzer}"

for name in "${names[@]}"; do
  mkdir -p "build-fuzz/corpus/$name" build-fuzz/findings
  options=(-max_total_time="$seconds" -timeout=20 -rss_limit_mb=4096 -print_final_stats=1
    -print_funcs=0 -artifact_prefix="build-fuzz/findings/$name-")
  [[ ! -f tests/fuzz/$name.dict ]] || options+=(-dict="tests/fuzz/$name.dict")
  UBSAN_OPTIONS=print_stacktrace=1 "build-fuzz/tests/fuzz/${name}_fuzzer" "${options[@]}" \
    "build-fuzz/corpus/$name" "tests/fuzz/samples/$name"
done
