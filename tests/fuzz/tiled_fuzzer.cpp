#include "tests/fuzz/fuzz_maps.h"

// A map in XML or JSON, or a world: the reader goes by the text.
void tileref::fuzz(std::string_view bytes) { fuzz_map("input.tmx", bytes); }
