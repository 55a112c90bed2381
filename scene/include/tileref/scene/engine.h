#pragma once

#include <tileref/scene/material.h>

namespace tileref {

/// A game engine whose default way of drawing a scene stands for. docs/engines.md has the table.
enum class Engine { none, sdl2, sfml, love, godot3, pixi, phaser };

/// How `base_color` reaches the shader.
enum class VertexColors { floats, rounded, truncated };

/// The material that a scene file of this engine starts each draw from.
Material default_material(Engine engine);

}  // namespace tileref
