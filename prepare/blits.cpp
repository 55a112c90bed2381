#include <tileref/prepare/detail/blits.h>

#include <tileref/prepare/detail/quads.h>

#include <algorithm>
#include <utility>

namespace tileref {

std::span<const Blit> Blits::tiles_between(const BlitRow& row, int left, int right) const {
  const Blit *first = &tiles[row.first], *const end = tiles.data() + row.end;
  for (std::size_t count = row.end - row.first; count > 1; count -= count / 2)  // without branches
    first += first[count / 2 - 1].left + row.width <= left ? count / 2 : 0;
  return {first, std::find_if(first, end, [&](const Blit& tile) { return tile.left >= right; })};
}

int BlitWriter::zoom_of(const SheetLayout& layout, glm::dvec2 size) {
  const double zoom = size.x / layout.cell.x;
  if (!(zoom >= 1 && zoom <= (layout.filter == Filter::nearest ? Blits::kMaxZoom : 1))) return 0;
  const auto whole = [](glm::dvec2 at) { return glm::dvec2(glm::ivec2(at)); };
  const bool fits = whole(layout.cell) * double(int(zoom)) == size &&
                    whole(layout.cell) == layout.cell && whole(layout.corner) == layout.corner &&
                    layout.inset == 0;
  return fits ? static_cast<int>(zoom) : 0;
}

void BlitWriter::use(const MipLevel& level, const SheetLayout& layout, int zoom, int paint) {
  const glm::ivec2 size = glm::ivec2(layout.cell) * zoom;
  if (&level != look_.level || size.x != look_.width || size.y != look_.height ||
      zoom != look_.zoom || paint != paint_) {
    end_row();
    look_ = {.level = &level, .width = size.x, .height = size.y, .zoom = zoom};
    paint_ = paint;
  }
  corner_ = layout.corner;
  frames_x_ = layout.frames_x;
  ++uses_;
}

void BlitWriter::begin_row(int left, int top) {
  end_row();
  is_row_open_ = true;
  look_.top = top;
  look_.first = blits_.tiles.size();
  right_ = left;
}

void BlitWriter::end_row() {
  if (!std::exchange(is_row_open_, false)) return;
  constexpr std::size_t kBlitsPerQuad = 16;  // by their memory
  check_quad_count(prepared_.quads.size() + 1 + blits_.tiles.size() / kBlitsPerQuad);
  look_.end = blits_.tiles.size();
  prepared_.quads.push_back({.left = blits_.tiles[look_.first].left,
                             .top = look_.top,
                             .right = right_,
                             .bottom = look_.top + look_.height,
                             .paint = paint_,
                             .cells = ~static_cast<int>(blits_.rows.size()),
                             .outline = records::kNone,
                             .projection = records::kNone});
  blits_.rows.push_back(look_);
}

Blit BlitWriter::look_up(int frame) const {
  const glm::ivec2 cell = glm::ivec2(look_.width, look_.height) / look_.zoom;
  const glm::ivec2 at = corner_ + glm::ivec2(frame % frames_x_, frame / frames_x_) * cell;
  return {0, static_cast<std::uint32_t>(at.y * look_.level->width + at.x),
          look_.level->is_surely_opaque({at.x, at.y, cell.x, cell.y})};
}

}  // namespace tileref
