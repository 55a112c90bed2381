// The whole window, map and controls alike, as one tileref scene.
#pragma once

#include <tileref/scene/scene.h>

#include "editor.h"

namespace editor {

inline constexpr glm::ivec2 kDefaultWindow{1280, 800}, kSmallestWindow{1040, 640};

struct Art {
  explicit Art(const std::filesystem::path& folder);

  std::filesystem::path source_folder;
  std::shared_ptr<const tileref::TerrainArt> terrain;
  tileref::Sheet walls, walker, icons, font;
};

struct Button {
  Action action;
  tileref::CellRect pixels;
  std::string label, help;
};

/// The toolbar, the palette, and the answers to an open question.
std::vector<Button> buttons_of(const Editor& editor);
/// The button under the pointer, if it can be pressed.
std::optional<Button> pointed_button(const Editor& editor);

tileref::Scene scene_of(const Editor& editor, const Art& art);

Tilesets tilesets_of(const Art& art);

}  // namespace editor
