// Counts calls of operator new. Link allocations.cpp, which replaces it for the whole program.
#pragma once

#include <cstddef>

namespace tileref {

/// So far, on this thread.
std::size_t allocation_count();

}  // namespace tileref
