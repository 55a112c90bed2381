// Private: what a scene's engine does to it.
#pragma once

#include <tileref/scene/scene.h>

#include <array>
#include <string_view>

namespace tileref {

inline constexpr std::array<std::string_view, 7> kEngineNames = {"none",   "sdl2", "sfml",  "love",
                                                                 "godot3", "pixi", "phaser"};

/// The scene's own, or else its engine's.
int samples_of(const Scene& scene);

/// Whether its colours may pass through 16-bit floats: in a `mediump` shader, or in its target.
bool has_half_floats(Engine engine);

Color as_vertex_color(Color color, VertexColors kind);

/// Changes the material to the one that the engine would really draw with.
void adapt_to_engine(Engine engine, Material& material);

}  // namespace tileref
