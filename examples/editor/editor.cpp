#include "editor.h"

#include <tileref/tilemap/collision.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace editor {
namespace {

using namespace tileref;

constexpr std::array kCellSizes = {4., 6., 8., 12., 16., 24., 32., 48., 64., 96., 128.};
constexpr double kWalkerSide = 0.75;  // cells
constexpr double kWalkerSpeed = 7;    // cells a second

glm::dvec2 centre_of(const Box& box) { return (box.min + box.max) / 2.0; }

}  // namespace

Editor::Editor(Document opened, glm::ivec2 window_size)
    : document(std::move(opened)), window(window_size) {
  fit();
  glm::ivec2 start = document.bounds().max / 2;
  while (document.blocks(start) && start.x + 1 < document.bounds().max.x) ++start.x;
  place_walker(start);
  greet();
}

void Editor::greet() { message = "Pick something on the left, then drag on the map."; }

void Editor::act(const Action& action) {
  if (question.has_value() != std::holds_alternative<Answer>(action)) return;
  drag.reset();
  document.history.end_stroke();
  message.clear();
  try {
    std::visit([&](auto chosen) { perform(chosen); }, action);
  } catch (const std::exception& error) {
    message = error.what();
  }
}

void Editor::perform(Brush chosen) {
  brush = chosen;
  if (tool != Tool::rectangle && tool != Tool::fill) tool = Tool::paint;
}

void Editor::perform(Command command) {
  switch (command) {
    case Command::undo:
      document.history.undo();
      break;
    case Command::redo:
      document.history.redo();
      break;
    case Command::save: {
      const bool has_merged = document.save(tilesets);
      message = "Saved " + document.path().filename().string();
      if (has_merged) message += ", with the cells that another program changed";
      break;
    }
    case Command::reopen:
    case Command::quit:
      if (document.history.is_modified()) {
        question = command;
      } else {
        leave(command);
      }
      break;
    case Command::fit:
      fit();
      break;
    case Command::zoom_in:
    case Command::zoom_out:
      zoom(command == Command::zoom_in ? 1 : -1, centre_of(viewport()));
      break;
  }
}

void Editor::perform(Answer answer) {
  const Command waiting = question.value_or(Command::quit);
  question.reset();
  if (answer == Answer::save) perform(Command::save);
  if (answer != Answer::cancel) leave(waiting);
}

void Editor::leave(Command command) {
  done = command == Command::quit;
  if (done) return;
  document = Document(document.path(), document.bounds().max);
  greet();
}

void Editor::press(Tool with) {
  if (question || drag || !points_at_map()) return;
  message.clear();
  const glm::ivec2 at = pointed_cell();
  drag = Drag{with, at, at};
  document.history.begin_stroke();
  if (with == Tool::fill) document.history.flood_fill(document.grid(brush.layer), at, brush.id);
  drag_to(at);
}

void Editor::point(glm::ivec2 to) {
  if (drag && drag->tool == Tool::pan) origin += to - pointer;
  pointer = to;
  // What the toolbar and the palette hide is not painted unseen.
  if (points_at_map()) drag_to(pointed_cell());
}

void Editor::drag_to(glm::ivec2 to) {
  if (!drag) return;
  const auto paint_line = [&, from = drag->last](Layer layer, TileId id) {
    document.history.paint_line(document.grid(layer), from, to, id);
  };
  if (drag->tool == Tool::paint) paint_line(brush.layer, brush.id);
  if (drag->tool == Tool::erase) {
    for (const Layer layer : {Layer::roads, Layer::walls, Layer::props}) paint_line(layer, kAir);
  }
  if (drag->tool == Tool::walker && !document.blocks(to)) place_walker(to);
  drag->last = to;
}

void Editor::release() {
  if (drag && drag->tool == Tool::rectangle) {
    document.history.fill_rect(document.grid(brush.layer),
                               CellRect::spanning(drag->first, drag->last), brush.id);
  }
  drag.reset();
  document.history.end_stroke();
}

void Editor::zoom(int steps, glm::dvec2 about) {
  const int now = int(std::ranges::find(kCellSizes, cell) - kCellSizes.begin());
  const double next = kCellSizes[std::clamp<int>(now + steps, 0, kCellSizes.size() - 1)];
  origin = glm::round(about + (origin - about) * (next / cell));
  cell = next;
}

void Editor::fit() {
  const glm::dvec2 cells = document.bounds().max, room = (viewport().max - viewport().min) / cells;
  cell = kCellSizes[0];
  for (const double size : kCellSizes) {
    if (size <= std::min(room.x, room.y)) cell = size;
  }
  origin = glm::round(centre_of(viewport()) - cells * cell / 2.0);
}

void Editor::place_walker(glm::ivec2 at) {
  walker.min = glm::dvec2(at) + (1 - kWalkerSide) / 2;
  walker.max = walker.min + kWalkerSide;
}

void Editor::walk(glm::dvec2 direction, double seconds) {
  if (question || direction == glm::dvec2(0)) return;
  const glm::dvec2 delta = glm::normalize(direction) * kWalkerSpeed * seconds;

  // Four layers decide what is solid, so the cells within reach are gathered into one grid.
  const glm::ivec2 first = glm::floor(walker.min - glm::abs(delta));
  const glm::ivec2 size = glm::ivec2(glm::ceil(walker.max + glm::abs(delta))) - first;
  Grid nearby(size.x, size.y, {1, 1}, first);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) nearby.set(x, y, document.blocks(first + glm::ivec2(x, y)));
  }
  walker = move(nearby, walker, delta).box;

  const Box view = viewport();
  const glm::dvec2 at = to_window(centre_of(walker)), margin = (view.max - view.min) / 8.0;
  origin += glm::round(glm::clamp(at, view.min + margin, view.max - margin) - at);
}

Box Editor::viewport() const {
  return {{kPaletteWidth, kToolbarHeight}, {window.x, window.y - kStatusHeight}};
}

bool Editor::points_at_map() const {
  return CellRect{viewport().min, viewport().max}.contains(pointer);
}

glm::ivec2 Editor::pointed_cell() const {
  return glm::floor((glm::dvec2(pointer) - origin) / cell);
}

}  // namespace editor
