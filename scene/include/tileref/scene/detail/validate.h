// Private: the rules for a scene's values, whether it came from a file or from C++.
#pragma once

#include <tileref/scene/scene.h>

namespace tileref {

// Each throws Error("field: cause"), for the caller to say whose field it is.

/// All but the draws.
void validate_canvas(const Scene& scene);
/// The canvas, and that the region is a part of it.
void validate_region(const Region& region, const Scene& scene);
void validate_frame(ConstImageView frame, const Region& region);
/// Each property by itself.
void validate_ranges(const Material& material);
void validate_tint(const Color& base_color);
void validate_rect(const Rect& rect);
/// That the source lies on the sheet and the frames exist.
void validate_frames(const Material& material);
/// All of the draw but its material.
void validate_shape(const Draw& draw, const Scene& scene);

}  // namespace tileref
