// Runs a fuzzer on each file in a folder. All must be accepted: a sample that is refused has gone
// stale, and seeds nothing.
#include <tileref/base/detail/files.h>

#include <cstdio>

#include "tests/fuzz/fuzz.h"

int main(int argc, char** argv) try {
  tileref::require(argc == 2 && !std::filesystem::is_empty(argv[1]), "a folder of samples");
  for (const auto& file : std::filesystem::directory_iterator(argv[1])) {
    tileref::with_context(file.path(), [&] { tileref::fuzz(tileref::read_file(file)); });
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
