#include "tests/fuzz/fuzz_maps.h"

void tileref::fuzz(std::string_view bytes) { fuzz_map("input.ldtk", bytes); }
