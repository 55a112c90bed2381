#!/usr/bin/env bash
# Builds the tests with AddressSanitizer and UndefinedBehaviorSanitizer in build-sanitize/, and runs
# them. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/../.."

cmake -S . -B build-sanitize -G Ninja --log-level=NOTICE -DCMAKE_CXX_COMPILER=clang++ \
  -DTILEREF_WERROR=ON -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG='-O1 -gline-tables-only' \
  -DCMAKE_CXX_FLAGS='-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS'
cmake --build build-sanitize --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
  --target tests/all -- -k 0

# The program's own exit codes are 0 to 2, and tests expect each of them.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
export LSAN_OPTIONS=suppressions=$PWD/tests/portability/foreign_leaks.txt:print_suppressions=0
# The Package tests link the libraries into programs that have no sanitizer.
ctest --test-dir build-sanitize --parallel "${CTEST_PARALLEL_LEVEL:-$(nproc)}" \
  --output-on-failure --no-tests=error --exclude-regex '^Package' "$@"
