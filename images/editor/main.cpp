// Paints the editor's art into a folder, with the terrain in the layout that TerrainSet names.
#include <tileref/tilemap/autotile.h>

#include <algorithm>
#include <cstdio>
#include <sstream>

#include "editor/art.h"
#include "editor/strokes.h"

namespace editor {
namespace {

namespace fs = std::filesystem;
using namespace paint;

// `file` is one of TerrainSet's, such as "Grass/Water/spr_grass_outer_tl.png".
Canvas terrain_piece(const fs::path& file) {
  const auto id_of = [](Layer layer, const fs::path& name) {
    return 1 + std::ranges::find(names_in(layer), name.string()) - names_in(layer).begin();
  };
  const fs::path top = *file.begin(), parent = file.parent_path().filename();
  if (top == "Props") return prop(Prop(id_of(Layer::props, file.stem())));
  const std::string stem = file.stem(), piece = stem.substr(stem.find('_', sizeof "spr") + 1);
  if (top == "Features") return road(Road(id_of(Layer::roads, parent)), piece);
  const auto terrain = Terrain(id_of(Layer::terrain, top));
  if (piece == "center") return ground(terrain);
  return border(terrain, Terrain(id_of(Layer::terrain, parent)), piece);
}

// `place` turns a point's two digits into texels.
Canvas pen(Canvas canvas, const char* strokes, float width,
           const std::function<vec2(int, int)>& place) {
  Shape ink = disc({-99, -99}, 1);
  std::istringstream words(strokes);
  for (std::string stroke; words >> stroke;) {
    const auto point = [&](std::size_t i) {
      return place(stroke[i] - '0', stroke.at(i + 1) - '0');
    };
    if (stroke.size() == 2) ink = ink | disc(point(0), 0.8f * width);
    for (std::size_t i = 2; i < stroke.size(); i += 2)
      ink = ink | line(point(i - 2), point(i), width);
  }
  canvas.wash(ink, [](vec2) { return vec3(1); });
  return canvas;
}

// Upright and level strokes fall on the centres of texels, to stay sharp.
Canvas glyph(int index) {
  return pen({kGlyphWidth, kGlyphHeight}, kGlyphs[index], 1.3, [](int x, int y) {
    return vec2(1.5 + 1.5 * x, std::array{2.5, 4., 5.5, 7.5, 9., 11., 12.5, 14., 15.5}[y]);
  });
}

Canvas icon(int index) {
  return pen({kIconSide, kIconSide}, kIcons[index], 1.8,
             [](int x, int y) { return 3.f + 2.f * vec2(x, y); });
}

void paint_all(const fs::path& folder) {
  const tileref::TerrainSet set = terrain_set();
  for (const std::string& file : set.files()) {
    save_sheet(folder / file, 1, 1, [&](int) { return terrain_piece(file); });
  }
  const auto masks = tileref::blob47_masks();
  save_sheet(folder / kWallSheet, masks.size(), kWallColumns,
             [&](int i) { return wall(masks[i]); });
  save_sheet(folder / "walker.png", 1, 1, [](int) { return walker(); });
  save_sheet(folder / "icons.png", kIconCount, kIconCount, icon);
  save_sheet(folder / "font.png", kGlyphCount, kGlyphCount, glyph);
}

}  // namespace
}  // namespace editor

int main(int argc, char** argv) try {
  if (argc != 2) throw tileref::Error("give the folder to paint into");
  editor::paint_all(argv[1]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "paint_editor_art: %s\n", error.what());
  return 2;
}
