#include "view.h"

#include <fmt/core.h>
#include <tileref/raster/rasterizer.h>

#include <algorithm>
#include <glm/common.hpp>

namespace editor {
namespace {

using namespace tileref;

const Color kBackdrop = "#14161d", kPanel = "#222633", kFace = "#2f3545", kHovered = "#434b62";
const Color kText = "#e8eaf0", kFaint = "#9aa2b8", kDisabled = "#5c647a", kAccent = "#ffc857";

constexpr int kSwatch = 44, kPaletteColumns = 3;
constexpr glm::ivec2 kPaletteButton{66, 72}, kDialog{480, 140};

CellRect placed(glm::ivec2 corner, glm::ivec2 size) { return {corner, corner + size}; }
int width_of(std::string_view text) { return kGlyphWidth * int(text.size()); }
CellRect dialog_of(const Editor& editor) { return placed((editor.window - kDialog) / 2, kDialog); }

void add_toolbar(std::vector<Button>& buttons) {
  int x = 8;
  const auto add = [&](Action action, const char* label, const char* help) {
    buttons.push_back({action, placed({x, 6}, {width_of(label) + 42, 36}), label, help});
    x = buttons.back().pixels.max.x + 4;
  };
  add(Tool::paint, "Brush", "B: drag to paint");
  add(Tool::rectangle, "Rectangle", "R: drag from corner to corner");
  add(Tool::fill, "Fill", "F: click to fill the joined cells that are alike in the brush's layer");
  add(Tool::erase, "Erase", "E: drag to clear walls, roads and props");
  add(Tool::walker, "Walker", "P: click to put the walker down; the arrow keys move it");
  add(Tool::pan, "Pan", "H: drag to move the view; the right button does so with any tool");
  x += 20;
  add(Command::undo, "Undo", "Ctrl+Z");
  add(Command::redo, "Redo", "Ctrl+Y");
  x += 20;
  add(Command::save, "Save", "Ctrl+S");
  add(Command::reopen, "Reopen", "Ctrl+O: read the file again");
}

void add_palette(std::vector<Button>& buttons) {
  int top = kToolbarHeight;
  for (const Layer layer : kLayers) {
    // The wall shares a row with the roads.
    const int first = layer == Layer::walls ? int(names_in(Layer::roads).size()) : 0;
    if (first == 0) top = std::max(top, buttons.back().pixels.max.y) + 30;
    for (int slot = first; const std::string& name : names_in(layer)) {
      const glm::ivec2 place(slot % kPaletteColumns, slot / kPaletteColumns);
      const Brush brush{layer, TileId(++slot - first)};
      buttons.push_back({brush, placed(glm::ivec2(5, top) + place * kPaletteButton, kPaletteButton),
                         name, name + ": click to paint with it"});
    }
  }
}

Material walls(const Art& art, Color tint) {
  return {.base_color_texture = art.walls,
          .frames_x = kWallColumns,
          .frames_y = kWallRows,
          .base_color = tint};
}

// A map of one cell, on `ground` unless the brush is a terrain.
void add_swatch(Scene& scene, const Art& art, Brush brush, TileId ground, glm::dvec2 at, int side) {
  const auto one_cell = [&](Layer layer, TileId otherwise) {
    return std::make_shared<Grid>(Grid::from_rows({{brush.layer == layer ? brush.id : otherwise}}));
  };
  const auto add = [&](const Material& material, int margin) {
    scene.draws.push_back({material, Rect{at.x + margin, at.y, side - 2.0 * margin, 1.0 * side}});
  };
  scene.draws.push_back({Material(), TerrainMap{.art = art.terrain,
                                                .grid = one_cell(Layer::terrain, ground),
                                                .origin = at,
                                                .cell = glm::dvec2(side),
                                                .features = one_cell(Layer::roads, kAir)}});
  if (brush.layer == Layer::walls) add(walls(art, {1, 1, 1}), 0);
  if (brush.layer != Layer::props) return;
  const Sheet& prop = art.terrain->sheet(
      int(art.terrain->set().files().size() - names_in(Layer::props).size() + brush.id - 1));
  add({.base_color_texture = prop}, side * (prop.height() - prop.width()) / prop.height() / 2);
}

class View {
 public:
  View(const Editor& editor, const Art& art)
      : editor_(editor),
        art_(art),
        pointed_(pointed_button(editor)),
        scene_{.width = editor.window.x, .height = editor.window.y, .background = kBackdrop} {}

  Scene build() && {
    map();
    cursor();
    fill({{0, 0}, {editor_.window.x, kToolbarHeight}}, kPanel);
    fill({{0, 0}, {kPaletteWidth, editor_.window.y}}, kPanel);
    status();
    for (const Button& button : buttons_of(editor_)) {
      if (button.action == Action(Answer::save)) dialog();
      std::visit([&](auto action) { show(button, action); }, button.action);
    }
    return std::move(scene_);
  }

 private:
  void add(const Material& material, const Box& box) {
    const glm::dvec2 size = box.max - box.min;
    scene_.draws.push_back({material, Rect{box.min.x, box.min.y, size.x, size.y}});
  }
  void add(const Material& material, const CellRect& pixels) {
    add(material, Box{pixels.min, pixels.max});
  }
  void fill(const CellRect& pixels, Color color) { add({.base_color = color}, pixels); }

  void outline(const CellRect& pixels, Color color) {
    const auto [min, max] = pixels;
    fill({min, {max.x, min.y + 2}}, color);
    fill({{min.x, max.y - 2}, max}, color);
    fill({min, {min.x + 2, max.y}}, color);
    fill({{max.x - 2, min.y}, max}, color);
  }

  void write(glm::ivec2 at, std::string_view text, Color color) {
    for (const char c : text) {
      const int glyph = (c >= ' ' && c <= '~' ? c : '?') - ' ';
      add({.base_color_texture = art_.font,
           .frames_x = kGlyphCount,
           .frame_base = glyph,
           .base_color = color},
          placed(at, {kGlyphWidth, kGlyphHeight}));
      at.x += kGlyphWidth;
    }
  }

  void write_centred(const CellRect& pixels, int y, std::string_view text, Color color) {
    write({(pixels.min.x + pixels.max.x - width_of(text)) / 2, pixels.min.y + y}, text, color);
  }

  // The scene shares the document's grids, so borders and wall frames follow each edit.
  void map() {
    const Document& document = editor_.document;
    const glm::dvec2 origin = editor_.origin, cell(editor_.cell);
    scene_.draws.push_back({Material(), TerrainMap{.art = art_.terrain,
                                                   .grid = document.shared(Layer::terrain),
                                                   .origin = origin,
                                                   .cell = cell,
                                                   .features = document.shared(Layer::roads)}});
    GridLayer wall{document.shared(Layer::walls), origin + cell * kWallShadow, cell,
                   Autotile::blob47};
    scene_.draws.push_back({walls(art_, {0, 0, 0.1, 0.25}), wall});
    wall.origin = origin;
    scene_.draws.push_back({walls(art_, {1, 1, 1}), wall});
    add({.base_color_texture = art_.walker},
        Box{editor_.to_window(editor_.walker.min), editor_.to_window(editor_.walker.max)});
    scene_.draws.push_back({Material(), TerrainMap{.art = art_.terrain,
                                                   .grid = document.no_terrain(),
                                                   .origin = origin,
                                                   .cell = cell,
                                                   .sprites = document.shared(Layer::props)}});
  }

  void cursor() {
    const auto& drag = editor_.drag;
    const Tool tool = drag ? drag->tool : editor_.tool;
    if (editor_.question || tool == Tool::pan || !(drag || editor_.points_at_map())) return;
    const glm::ivec2 last = drag ? drag->last : editor_.pointed_cell();
    const CellRect cells =
        CellRect::spanning(drag && tool == Tool::rectangle ? drag->first : last, last)
            .clipped(editor_.document.bounds());
    if (cells.empty()) return;
    const CellRect pixels{editor_.to_window(cells.min), editor_.to_window(cells.max)};
    fill(pixels, {1, 1, 1, 0.2});
    outline(pixels, tool == Tool::erase ? "#ff6b6b" : kAccent);
  }

  void status() {
    const glm::ivec2 window = editor_.window, cell = editor_.pointed_cell();
    const int top = window.y - kStatusHeight;
    fill({{0, top}, window}, kPanel);
    std::string place = editor_.document.history.is_modified() ? "not saved" : "";
    if (editor_.points_at_map() && editor_.document.bounds().contains(cell)) {
      place = fmt::format("{}, {}   {}", cell.x, cell.y, place);
    }
    write({window.x - 12 - width_of(place), top + 6}, place, kText);

    // An error ends with its cause, so a long one loses its start.
    std::string message = editor_.message.empty() && pointed_ ? pointed_->help : editor_.message;
    const std::size_t room = std::max(window.x - 48 - width_of(place), 0) / kGlyphWidth;
    if (message.size() > room) message.replace(0, message.size() - room + 3, "...");
    write({12, top + 6}, message, kAccent);

    int x = 12;
    for (const auto& [keys, meaning] : {std::pair{"Arrows/WASD", "walk"},
                                        {"Right drag", "pan"},
                                        {"Wheel", "zoom"},
                                        {"Home", "fit"},
                                        {"B R F E P H", "tools"},
                                        {"Ctrl+Z", "undo"},
                                        {"Ctrl+S", "save"}}) {
      write({x, top + 28}, keys, kText);
      x += width_of(keys) + 6;
      write({x, top + 28}, meaning, kFaint);
      x += width_of(meaning) + 22;
    }
  }

  void dialog() {
    const CellRect box = dialog_of(editor_);
    fill({{0, 0}, editor_.window}, {0, 0, 0, 0.6});
    fill(box, kPanel);
    outline(box, kAccent);
    write_centred(box, 32, "This level has changes that are not saved.", kText);
  }

  bool is_pointed(const Button& button) const {
    return pointed_ && pointed_->action == button.action;
  }

  void toolbar_button(const Button& button, int icon, Color face, Color ink) {
    fill(button.pixels, face == kFace && ink == kText && is_pointed(button) ? kHovered : face);
    add({.base_color_texture = art_.icons,
         .frames_x = kIconCount,
         .frame_base = icon,
         .base_color = ink},
        placed(button.pixels.min + 6, glm::ivec2(kIconSide)));
    write(button.pixels.min + glm::ivec2(34, 10), button.label, ink);
  }

  void show(const Button& button, Tool tool) {
    const bool chosen = tool == editor_.tool;
    toolbar_button(button, int(tool), chosen ? kAccent : kFace, chosen ? kBackdrop : kText);
  }

  void show(const Button& button, Command command) {
    const GridEditor& history = editor_.document.history;
    const bool idle = (command == Command::undo && !history.can_undo()) ||
                      (command == Command::redo && !history.can_redo());
    toolbar_button(button, int(Tool::pan) + 1 + int(command), kFace, idle ? kDisabled : kText);
  }

  void show(const Button& button, Answer /*answer*/) {
    fill(button.pixels, is_pointed(button) ? kHovered : kFace);
    write_centred(button.pixels, 10, button.label, kText);
  }

  void show(const Button& button, Brush brush) {
    if (brush.id == 1 && brush.layer != Layer::walls) {
      const char* heading = std::array{"TERRAIN", "ROADS AND WALLS", "", "PROPS"}[int(brush.layer)];
      write(button.pixels.min + glm::ivec2(9, -20), heading, kFaint);
    }
    const bool chosen = brush == editor_.brush;
    if (chosen || is_pointed(button)) fill(button.pixels, chosen ? kAccent : kHovered);
    const TileId ground = brush == Brush{Layer::roads, kBridge} ? kWater : kGrass;
    add_swatch(scene_, art_, brush, ground, button.pixels.min + glm::ivec2(11, 6), kSwatch);
    write_centred(button.pixels, kSwatch + 9, button.label, chosen ? kBackdrop : kText);
  }

  const Editor& editor_;
  const Art& art_;
  std::optional<Button> pointed_;
  Scene scene_;
};

}  // namespace

Art::Art(const std::filesystem::path& folder)
    : source_folder(folder),
      terrain(std::make_shared<TerrainArt>(terrain_set(), folder)),
      walls(load_sheet(folder / kWallSheet)),
      walker(load_sheet(folder / "walker.png")),
      icons(load_sheet(folder / "icons.png")),
      font(load_sheet(folder / "font.png")) {}

std::vector<Button> buttons_of(const Editor& editor) {
  std::vector<Button> buttons;
  add_toolbar(buttons);
  add_palette(buttons);
  if (!editor.question) return buttons;
  for (const Answer answer : {Answer::save, Answer::discard, Answer::cancel}) {
    const glm::ivec2 corner = dialog_of(editor).min + glm::ivec2(18 + 152 * int(answer), 82);
    buttons.push_back({answer, placed(corner, {140, 36}),
                       std::array{"Save (Enter)", "Discard", "Cancel (Esc)"}[int(answer)]});
  }
  return buttons;
}

std::optional<Button> pointed_button(const Editor& editor) {
  for (const Button& button : buttons_of(editor)) {
    const bool is_live =
        editor.question.has_value() == std::holds_alternative<Answer>(button.action);
    if (is_live && !editor.drag && button.pixels.contains(editor.pointer)) return button;
  }
  return {};
}

Scene scene_of(const Editor& editor, const Art& art) { return View(editor, art).build(); }

Tilesets tilesets_of(const Art& art) {
  Tilesets tilesets{.art_folder = art.source_folder};
  for (const Layer layer : kLayers) {
    const int count = int(names_in(layer).size());
    Scene row{.width = count * kTile, .height = kTile, .background = {0, 0, 0, 0}};
    for (int i = 0; i < count; ++i) {
      add_swatch(row, art, {layer, TileId(i + 1)}, kAir, {i * kTile, 0}, kTile);
    }
    tilesets.rows[layer] = render(row);
  }
  return tilesets;
}

}  // namespace editor
