#include "maps/squares.h"

#include <algorithm>
#include <bit>

namespace tileref {
namespace {

// The stamp as a square at `corner` sees it. One that repeats right across the square keeps only
// its phase, so that it makes the same pile in other squares.
Stamp seen_from(Stamp stamp, glm::dvec2 corner, glm::dvec2 side) {
  stamp.corner -= corner;
  for (int axis = 0; axis < 2 && stamp.angle == 0; ++axis) {
    double &start = stamp.corner[axis], &size = stamp.size[axis], &repeats = stamp.repeats[axis];
    if (start > 0 || start + size < side[axis]) continue;
    if (stamp.is_flat()) {
      start = 0;
      size = repeats = side[axis];
    } else if (repeats > 1) {
      const double copy = size / repeats;
      start = std::fmod(start, copy);
      repeats = std::ceil((side[axis] - start) / copy);
      size = repeats * copy;
    }
  }
  return stamp;
}

}  // namespace

Squares::Squares(Point low, Point high, int step, glm::ivec2 side, const Ground& ground,
                 Piles& piles)
    : step_(step),
      side_(side),
      ground_(ground),
      first_(glm::floor(glm::dvec2(low) * (1.0 * step) / side_)),
      count_(Point(glm::ceil(glm::dvec2(high) * (1.0 * step) / side_)) - first_),
      squares_(count_.x * count_.y),
      piles_(piles) {
  constexpr double kMostBytes = 1 << 24;  // for each thread
  const double pile_bytes =
      sizeof(Piles::value_type) + sizeof(Rgba) * side_.x * side_.y / step / step;
  if (static_cast<double>(piles.size()) * pile_bytes > kMostBytes) piles.clear();
}

Box Squares::area() const {
  return {glm::dvec2(first_) * side_, glm::dvec2(first_ + count_) * side_};
}

void Squares::add(const Stamp& stamp) {
  const Box box = stamp.box(), all = area();
  const Point from = glm::floor(glm::max(box.min, all.min) / side_),
              to = glm::ceil(glm::min(box.max, all.max) / side_);
  for (std::int64_t y = from.y; y < to.y; ++y) {
    for (std::int64_t x = from.x; x < to.x; ++x) {
      Piles::value_type*& square = squares_[(y - first_.y) * count_.x + x - first_.x];
      const Stamp top = seen_from(stamp, glm::dvec2(x, y) * side_, side_);
      square = &*piles_.try_emplace({square ? &square->first : nullptr, top}).first;
    }
  }
}

void Squares::paste_into(Patch& patch) const {
  const Point samples = side_ / (1.0 * step_);
  for (std::int64_t i = 0; i < std::ssize(squares_); ++i) {
    if (!squares_[i]) continue;
    auto& [pile, image] = *squares_[i];
    if (image.width() == 0) image = samples_of(pile);
    patch.paste(image, (first_ + Point(i % count_.x, i / count_.x)) * samples);
  }
}

Image Squares::samples_of(const Pile& pile) const {
  std::vector<const Stamp*> stamps;
  for (const Pile* at = &pile; at; at = at->under) stamps.push_back(&at->top);
  // A stretched image differs in every square, but has less detail than its pixels could hold.
  const bool is_smooth = std::ranges::all_of(stamps, [&](const Stamp* stamp) {
    const Box box = stamp->box();
    const bool fills = stamp->angle == 0 && joined(box, {{0, 0}, side_}) == box;
    return fills && (stamp->is_flat() || (stamp->is_wallpaper() && !stamp->has_own_size()));
  });
  const int step = is_smooth ? step_ : 1;
  Patch patch({0, 0}, side_ / (1.0 * step), step, ground_);
  std::for_each(stamps.rbegin(), stamps.rend(), [&](const Stamp* stamp) { patch.draw(*stamp); });
  return step == step_ ? Image(patch.view()) : patch.shrunk(step_);
}

std::size_t Squares::Hash::operator()(const Pile& pile) const {
  constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;  // 2^64 over the golden ratio
  const Stamp& top = pile.top;
  std::uint64_t hash = 4 * top.transpose + 2 * top.flip_x + top.flip_y;
  for (const double number : {top.corner.x, top.corner.y, top.size.x, top.angle})
    hash = std::rotl(hash * kOdd, 32) ^ std::bit_cast<std::uint64_t>(number + 0.0);  // -0 is 0
  for (const void* pointer : {static_cast<const void*>(pile.under), {top.art}})
    hash = std::rotl(hash * kOdd, 32) ^ reinterpret_cast<std::uintptr_t>(pointer);
  return hash;
}

}  // namespace tileref
