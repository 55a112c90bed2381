// The editor's state, and what the pointer and the commands do to it. It knows nothing of windows.
#pragma once

#include <glm/vec2.hpp>
#include <optional>
#include <variant>

#include "document.h"

namespace editor {

// The icons are in the order of the tools and then the first four commands.
enum class Tool { paint, rectangle, fill, erase, walker, pan };
enum class Command { undo, redo, save, reopen, quit, fit, zoom_in, zoom_out };
/// To "save the changes first?"
enum class Answer { save, discard, cancel };
using Action = std::variant<Tool, Brush, Command, Answer>;

inline constexpr int kToolbarHeight = 48, kPaletteWidth = 208, kStatusHeight = 52;

struct Editor {
  Editor(Document opened, glm::ivec2 window_size);

  /// A failure, such as a full disk, goes to `message` and leaves the level as it is.
  void act(const Action& action);

  /// The pointer, in the window's pixels. `press` is for the map, not for buttons.
  void press(Tool with);
  void point(glm::ivec2 to);
  void release();
  void zoom(int steps, glm::dvec2 about);
  /// `direction` has -1, 0 or 1 on each axis.
  void walk(glm::dvec2 direction, double seconds);

  /// The part of the window that shows the map.
  tileref::Box viewport() const;
  bool points_at_map() const;
  glm::dvec2 to_window(glm::dvec2 world) const { return origin + world * cell; }
  glm::ivec2 pointed_cell() const;

  Document document;
  Tilesets tilesets;  ///< to be saved with it
  glm::ivec2 window;
  glm::ivec2 pointer{-1};
  glm::dvec2 origin{0};  ///< the map's top left corner, in whole pixels
  double cell = 32;      ///< in whole pixels
  Tool tool = Tool::paint;
  Brush brush;
  tileref::Box walker;  ///< in cells

  struct Drag {
    Tool tool;
    glm::ivec2 first, last;  ///< cells
  };
  std::optional<Drag> drag;
  std::optional<Command> question;  ///< the command that waits for an Answer
  std::string message;
  bool done = false;

 private:
  void perform(Tool chosen) { tool = chosen; }
  void perform(Brush chosen);
  void perform(Command command);
  void perform(Answer answer);
  void leave(Command command);
  void greet();
  void fit();
  void place_walker(glm::ivec2 at);
  void drag_to(glm::ivec2 to);
};

}  // namespace editor
