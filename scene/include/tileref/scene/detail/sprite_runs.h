// Private: turning runs of like rects into Sprites, as draws come.
#pragma once

#include <tileref/scene/scene.h>

namespace tileref {

/// Copies what a sprite has of its own. Each of the two is a SpriteInstance or a Material.
template <class From, class To>
void copy_look(const From& from, To& to) {
  to.frame_base = from.frame_base;
  to.base_color = from.base_color;
  to.flip_x = from.flip_x;
  to.flip_y = from.flip_y;
  to.source = from.source;
}

bool has_sprites(const Scene& scene);

class SpriteRuns {
 public:
  explicit SpriteRuns(std::vector<Draw>& draws) : draws_(draws) {}

  /// Call it after appending each draw. It may fold the last ones into one.
  void note_last_draw();

 private:
  std::vector<Draw>& draws_;
  std::size_t run_ = 0;  // how many of the last draws could be one
};

}  // namespace tileref
