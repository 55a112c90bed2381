// Private: a turned prop's cell is mostly blank, so it is drawn only inside the box around the
// rest.
#pragma once

#include <array>

#include "kernel.h"

namespace tileref {

/// Further edges, like those of the quad's Outline, outside which it draws nothing. Where none is
/// known, an edge is 0 everywhere.
using ContentEdges = std::array<Slope, 4>;

ContentEdges find_content_edges(const Prepared& prepared, const records::Quad& quad,
                                const Kernel& kernel);

}  // namespace tileref
