// The level editor's window. SDL delivers the input and shows the pixels; tileref draws them all.
#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <tileref/raster/rasterizer.h>

#include <bitset>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "view.h"

namespace editor {
namespace {

constexpr const char* kUsage =
    "usage: level_editor [LEVEL [WIDTH HEIGHT]]\n\n"
    "Opens a .tmj or .tmx level (by default level.tmj), or starts one of that many cells if there\n"
    "is none.\n";
constexpr int kFrameMs = 16;

template <class T>
T* checked(T* made) {
  if (!made) throw tileref::Error(std::string("cannot show the window: ") + SDL_GetError());
  return made;
}

bool has_control(const SDL_Keysym& key) { return key.mod & (KMOD_CTRL | KMOD_GUI); }

std::optional<Action> action_of(const SDL_Keysym& key) {
  struct Binding {
    SDL_Keycode key;
    bool control;
    Action action;
  };
  static const Binding bindings[] = {{SDLK_b, false, Tool::paint},
                                     {SDLK_r, false, Tool::rectangle},
                                     {SDLK_f, false, Tool::fill},
                                     {SDLK_e, false, Tool::erase},
                                     {SDLK_p, false, Tool::walker},
                                     {SDLK_h, false, Tool::pan},
                                     {SDLK_z, true, Command::undo},
                                     {SDLK_y, true, Command::redo},
                                     {SDLK_s, true, Command::save},
                                     {SDLK_o, true, Command::reopen},
                                     {SDLK_q, true, Command::quit},
                                     {SDLK_HOME, false, Command::fit},
                                     {SDLK_EQUALS, false, Command::zoom_in},
                                     {SDLK_PLUS, false, Command::zoom_in},
                                     {SDLK_MINUS, false, Command::zoom_out},
                                     {SDLK_RETURN, false, Answer::save},
                                     {SDLK_ESCAPE, false, Answer::cancel}};
  const bool control = has_control(key);
  if (control && key.sym == SDLK_z && (key.mod & KMOD_SHIFT)) return Command::redo;
  for (const Binding& binding : bindings) {
    if (binding.key == key.sym && binding.control == control) return binding.action;
  }
  return {};
}

// Keys that went down without Ctrl, so that letting go of Ctrl+S takes no step.
using HeldKeys = std::bitset<SDL_NUM_SCANCODES>;

glm::dvec2 walking_direction(const HeldKeys& keys) {
  const auto held = [&](int a, int b) { return int(keys[a] || keys[b]); };
  return {held(SDL_SCANCODE_RIGHT, SDL_SCANCODE_D) - held(SDL_SCANCODE_LEFT, SDL_SCANCODE_A),
          held(SDL_SCANCODE_DOWN, SDL_SCANCODE_S) - held(SDL_SCANCODE_UP, SDL_SCANCODE_W)};
}

void rescue(const Editor& editor) {
  if (!editor.document.history.is_modified()) return;
  std::fprintf(stderr, "level_editor: the unsaved level is in %s\n",
               editor.document.rescue().c_str());
}

// A closed terminal, after which nobody may be there to answer a question.
volatile std::sig_atomic_t hung_up = 0;

void on_hangup(int /*signal*/) {
  hung_up = 1;
  std::raise(SIGTERM);  // which SDL turns into SDL_QUIT
}

// Xlib calls exit() when the display goes away, so there is no exception to catch.
const Editor* running = nullptr;

void rescue_at_exit() try {
  if (running) rescue(*running);
} catch (const std::exception& error) {
  std::fprintf(stderr, "level_editor: %s\n", error.what());
}

void handle(const SDL_Event& event, Editor& editor, HeldKeys& keys) {
  switch (event.type) {
    case SDL_QUIT:  // also SIGINT and SIGTERM
      if (editor.question || hung_up) {
        rescue(editor);
        editor.done = true;
      } else {
        editor.act(Command::quit);
      }
      break;
    case SDL_KEYUP:
      keys.reset(event.key.keysym.scancode);
      break;
    case SDL_KEYDOWN:
      if (!event.key.repeat && !has_control(event.key.keysym)) keys.set(event.key.keysym.scancode);
      if (const auto action = action_of(event.key.keysym)) editor.act(*action);
      break;
    case SDL_MOUSEMOTION:
      editor.point({event.motion.x, event.motion.y});
      break;
    case SDL_MOUSEBUTTONDOWN:
      editor.point({event.button.x, event.button.y});
      if (event.button.button != SDL_BUTTON_LEFT) {
        editor.press(Tool::pan);
      } else if (const auto button = pointed_button(editor)) {
        editor.act(button->action);
      } else {
        editor.press(editor.tool);
      }
      break;
    case SDL_MOUSEBUTTONUP:
      editor.release();
      break;
    case SDL_MOUSEWHEEL:
      if (editor.points_at_map()) editor.zoom(event.wheel.y, editor.pointer);
      break;
    default:
      break;
  }
}

class Window {
 public:
  explicit Window(glm::ivec2 size)
      : window_(
            checked(SDL_CreateWindow("tileref editor", SDL_WINDOWPOS_CENTERED,
                                     SDL_WINDOWPOS_CENTERED, size.x, size.y, SDL_WINDOW_RESIZABLE)),
            SDL_DestroyWindow) {
    SDL_SetWindowMinimumSize(window_.get(), kSmallestWindow.x, kSmallestWindow.y);
  }

  void show(Editor& editor, const Art& art) {
    SDL_Surface* surface = checked(SDL_GetWindowSurface(window_.get()));
    editor.window = {surface->w, surface->h};
    if (frame_.width() != surface->w || frame_.height() != surface->h) {
      frame_ = tileref::Image(surface->w, surface->h);
    }
    rasterizer_.draw(scene_of(editor, art), frame_);
    SDL_ConvertPixels(surface->w, surface->h, SDL_PIXELFORMAT_RGBA32, frame_.pixels().data(),
                      4 * surface->w, surface->format->format, surface->pixels, surface->pitch);
    SDL_UpdateWindowSurface(window_.get());
    const std::string title = editor.document.path().filename().string() +
                              (editor.document.history.is_modified() ? "*" : "") +
                              " - tileref editor";
    SDL_SetWindowTitle(window_.get(), title.c_str());
  }

 private:
  std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_;
  tileref::Rasterizer rasterizer_;
  tileref::Image frame_;
};

// Draws only after input or while walking, so that an idle editor costs nothing.
void run(Editor& editor, const Art& art) {
  Window window(editor.window);
  HeldKeys keys;
  while (!editor.done) {
    const bool walking = walking_direction(keys) != glm::dvec2(0);
    const Uint32 start = SDL_GetTicks();
    window.show(editor, art);
    SDL_Event event;
    bool has_event = walking ? SDL_WaitEventTimeout(&event, kFrameMs) : SDL_WaitEvent(&event);
    for (; has_event && !editor.done; has_event = SDL_PollEvent(&event))
      handle(event, editor, keys);
    if (walking)
      editor.walk(walking_direction(keys), std::min((SDL_GetTicks() - start) / 1000.0, 0.1));
  }
}

int side_in(std::string_view text) {
  int side = 0;
  const auto end = std::from_chars(text.data(), text.data() + text.size(), side).ptr;
  if (side > 0 && end == text.data() + text.size()) return side;
  throw tileref::Error('"' + std::string(text) + "\" is not a number of cells");
}

void edit(const std::filesystem::path& path, glm::ivec2 size) {
  Editor editor(Document(path, size), kDefaultWindow);
  const std::unique_ptr<char, void (*)(void*)> program_folder(checked(SDL_GetBasePath()), SDL_free);
  const Art art(std::filesystem::path(program_folder.get()) / "art");
  // With no display SDL falls back to a driver whose windows nobody can see.
  if (SDL_Init(SDL_INIT_VIDEO) != 0 || SDL_GetCurrentVideoDriver() == std::string("offscreen")) {
    throw tileref::Error("there is no display to open a window on");
  }
  editor.tilesets = tilesets_of(art);
  if (std::signal(SIGHUP, on_hangup) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // under nohup
  std::atexit(rescue_at_exit);
  running = &editor;
  try {
    run(editor, art);
  } catch (...) {
    running = nullptr;
    rescue(editor);
    throw;
  }
  running = nullptr;
  // No SDL_Quit: SDL may have sent a wake-up to the window just before closing it, and X11's
  // complaint, which is read only then, would end the program with 1.
}

}  // namespace
}  // namespace editor

int main(int argc, char** argv) try {
  using namespace editor;
  const std::string_view path = argc > 1 ? argv[1] : "level.tmj";
  if (argc == 3 || argc > 4 || path.starts_with('-')) {
    const bool asked = path == "--help" || path == "-h";
    std::fputs(kUsage, asked ? stdout : stderr);
    return asked ? 0 : 2;
  }
  edit(path, argc == 4 ? glm::ivec2(side_in(argv[2]), side_in(argv[3])) : kDefaultLevelSize);
} catch (const std::exception& error) {
  std::fprintf(stderr, "level_editor: %s\n", error.what());
  return 2;
}
