// Private: the records of a quad in perspective.
#pragma once

#include <tileref/prepare/detail/footprint.h>

namespace tileref {

/// Sets the numerators of `quad`, and returns its projection but for lod_limit and lod_nearest.
/// `length` is the quad's size along u and v in high words, and `texels` the same in texels.
records::Projection project(const Mapping& mapping, const Footprint& footprint, glm::dvec2 length,
                            glm::dvec2 texels, records::Quad& quad);

}  // namespace tileref
