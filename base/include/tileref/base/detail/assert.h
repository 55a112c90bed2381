// Preconditions of inner code. Input is checked where it enters, so a failure here is our own bug.
//
// They are checked in any build that has the tests. Leaving NDEBUG undefined there would also turn
// on the asserts in glm's and RapidJSON's inner loops, and the benchmarks share that build.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace tileref {

[[noreturn, gnu::cold]] inline void fail_assertion(const char* file, int line, const char* text) {
  std::fprintf(stderr, "%s:%d: assertion failed: %s\n", file, line, text);
  std::abort();
}

}  // namespace tileref

#define TILEREF_ASSERT(condition)           \
  (!TILEREF_ASSERTS || (condition) ? void() \
                                   : tileref::fail_assertion(__FILE__, __LINE__, #condition))
