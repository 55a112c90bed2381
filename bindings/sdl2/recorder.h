// Private: follows a program's calls to SDL_Renderer, and writes the chosen frames.
#pragma once

#include <tileref/sdl2/detail/request.h>

#include <map>

#include "canvas.h"
#include "driver.h"
#include "target_sheet.h"

namespace tileref::sdl2 {

struct Recording {
  Scene scene;
  Image picture;  ///< the driver's
};

/// Each call follows the like-named one of SDL, once that has succeeded; but `present` comes first.
class Recorder {
 public:
  explicit Recorder(Request request) : request_(std::move(request)) {}

  const Request& request() const { return request_; }

  void forget(SDL_Renderer* renderer);
  void forget(SDL_Texture* texture);
  void update(SDL_Texture* texture);
  void set_target(SDL_Renderer* renderer, SDL_Texture* texture);

  /// Whether what it draws now may show in a chosen frame. Only then are the next four called.
  bool follows(SDL_Renderer* renderer);
  void clear(SDL_Renderer* renderer);
  /// Shapes in the draw colour.
  void fill(SDL_Renderer* renderer, std::vector<Draw> shapes);
  /// `shape` gives the place and the flips.
  void copy(SDL_Renderer* renderer, SDL_Texture* texture, const SDL_Rect* source, Draw shape);
  /// The texture may be null.
  void draw_triangles(SDL_Renderer* renderer, SDL_Texture* texture,
                      std::span<const SDL_Vertex> vertices);

  /// Returns whether that was the last of the chosen frames.
  bool present(SDL_Renderer* renderer);
  /// Whether the program has presented a frame.
  bool has_begun() const { return frame_ > 1; }

 private:
  struct Texture {
    SDL_Renderer* renderer = nullptr;  // once it has been used
    std::string name;
    std::optional<Canvas> canvas;       // once it has been a target
    std::optional<TextureSheet> sheet;  // until it changes
  };
  struct Renderer {
    SDL_Texture* target = nullptr;
    Canvas window;
  };

  Texture& state_of(SDL_Renderer* renderer, SDL_Texture* texture);
  /// The renderer's target, which is about to change.
  Canvas& canvas_of(SDL_Renderer* renderer);
  void add_textured(SDL_Renderer* renderer, SDL_Texture* texture, Draw draw);
  bool copy_calls(SDL_Renderer* renderer, SDL_Texture* texture, const Draw& draw,
                  SDL_BlendMode blend);
  void write(const std::string& name, const Recording& recording, const std::string& note) const;
  void write_frame(SDL_Renderer* renderer);

  Request request_;
  int frame_ = 1;  // the one being drawn
  int textures_named_ = 0;
  std::map<SDL_Renderer*, Renderer> renderers_;
  std::map<SDL_Texture*, Texture> textures_;
  bool has_drivers_texels_ = false;        // in a target since the last chosen frame
  std::optional<Recording> wrong_target_;  // the first since then
};

}  // namespace tileref::sdl2
