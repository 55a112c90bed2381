#pragma once

namespace tileref {

/// How a material or a map's layer is combined with what lies under it.
///
/// `add` leaves the frame's alpha alone and `plus` adds to it. Those from `multiply` on are the
/// separable modes of CSS; they and `plus` are blended without vectors, and by no float back end.
enum class Blend {
  over,
  add,
  plus,
  multiply,
  screen,
  overlay,
  darken,
  lighten,
  color_dodge,
  color_burn,
  hard_light,
  soft_light,
  difference,
  exclusion
};

}  // namespace tileref
