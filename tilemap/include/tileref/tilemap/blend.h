#pragma once

namespace tileref {

/// How a material or a map's layer is combined with what lies under it.
///
/// `add` leaves the frame's alpha alone and `plus` adds to it. `multiply` to `exclusion` are the
/// separable modes of CSS. No float back end has those from `plus` on.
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
  exclusion,
  /// A layer's "add" in an image editor: `plus` at full opacity, faded back toward the frame.
  linear_dodge
};

}  // namespace tileref
