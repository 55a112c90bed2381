// Private: the keys of a scene file, but for a material's. scene.schema.json is tested against
// them.
#pragma once

#include "file/fields.h"

namespace tileref {

/// In one file. A scene built in C++ may have more.
inline constexpr std::size_t kMaxDraws = std::size_t{1} << 21;

inline const Names kSceneKeys = {"$schema", "version",   "size",  "background", "color_space",
                                 "camera",  "materials", "draws", "engine",     "samples"};
inline const Names kCameraKeys = {"position", "rotation", "fov_y", "ortho_height"};
inline const Names kDrawKeys = {"material", "transform", "clip", "ignore",
                                "texel_error"};  // of every kind
// The first key of each says which kind of draw it is.
inline const Names kRectKeys = {"rect", "angle"};
inline const Names kPlaneKeys = {"position", "rotation", "scale"};
inline const Names kTerrainKeys = {"terrain", "hierarchy", "grid",     "layer",
                                   "origin",  "cell",      "features", "sprites"};
inline const Names kGridKeys = {"grid", "layer", "origin", "cell", "autotile", "beyond", "solid"};
inline const Names kMapKeys = {"map",
                               "origin",
                               "scale",
                               "time",
                               "level",
                               "world",
                               "bounds",
                               "background",
                               "hide_layers",
                               "show_layers",
                               "hide_objects",
                               "show_objects",
                               "ignore_visibility"};
inline const Names kExtraKeys = {"grid", "layer", "names"};  // of a terrain's features or sprites
inline constexpr std::array<std::string_view, 3> kAutotileNames = {"cardinal16", "blob47",
                                                                   "dual16"};

inline const std::array kShapeKeys = {&kRectKeys, &kPlaneKeys, &kMapKeys, &kTerrainKeys,
                                      &kGridKeys};

}  // namespace tileref
