#include "scene/maps/flatten.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "scene/maps/patch.h"
#include "scene/portable_math.h"

namespace tileref {
namespace {

using Point = Patch::Point;

constexpr int kPatchSide = 320;  // in samples, so that a patch stays in the second-level cache

// A pixel's four as one vector, which the compilers do not find by themselves.
using Channels = float __attribute__((vector_size(16)));

Channels load(const float* from) {
  Channels channels;
  std::memcpy(&channels, from, sizeof channels);
  return channels;
}

// The sum over an area of wallpaper stamps, premultiplied. Each is averaged and then they are
// layered, in parts that no stamp's edge crosses.
glm::dvec4 sum_of(std::vector<Stamp> stamps, const Box& area) {
  std::erase_if(stamps, [&](const Stamp& stamp) { return !overlaps(stamp.box(), area); });
  glm::dvec4 color(0);
  for (const Stamp& stamp : stamps) {
    const Box box = stamp.box();
    Box part{(area.min - box.min) / stamp.size * stamp.repeats,
             (area.max - box.min) / stamp.size * stamp.repeats};
    for (const int axis : {0, 1}) {
      for (const double edge : {box.min[axis], box.max[axis]}) {
        if (edge <= area.min[axis] || edge >= area.max[axis]) continue;
        Box first = area, second = area;
        first.max[axis] = second.min[axis] = edge;
        return sum_of(stamps, first) + sum_of(stamps, second);
      }
      if (axis == 0 ? stamp.flip_x : stamp.flip_y) {
        part.min[axis] = -std::exchange(part.max[axis], -part.min[axis]);
      }
    }
    const glm::dvec4 top = stamp.art->sums().mean(part) * glm::dvec4(glm::dvec3(stamp.color), 1) *
                           double{stamp.color.a};
    color = top + color * (1 - top.a / 255);
  }
  return color * (area.max.x - area.min.x) * (area.max.y - area.min.y);
}

}  // namespace

// For each pixel of a block, the mean of the samples in its window, weighted by their overlap. A
// block is one patch, or else one pixel, so a pixel's sum is made in the same order in any block.
class Flattener::Sums {
 public:
  Sums(const Flattener& owner, std::span<const StampLayer* const> layers, const Region& block)
      : owner_(owner), layers_(layers) {
    for (int x = 0; x < block.width; ++x) columns_.push_back(owner.window_of(block.x + x, 0));
    for (int y = 0; y < block.height; ++y) rows_.push_back(owner.window_of(block.y + y, 1));
    add({columns_.front().low >> 8, rows_.front().low >> 8},
        {(columns_.back().high + 255) >> 8, (rows_.back().high + 255) >> 8});
  }

  Image averages() const {
    if (sums_.empty()) return {};
    Image image(static_cast<int>(columns_.size()), static_cast<int>(rows_.size()));
    auto* bytes = reinterpret_cast<std::uint8_t*>(image.pixels().data());
    std::ranges::transform(sums_, bytes, [](float sum) { return static_cast<int>(sum + 0.501F); });
    to_straight_alpha(image, ColorSpace::gamma);
    return image;
  }

 private:
  // Calls visit(sample, weight) for those of a window's samples that are from `low` to `high`.
  template <class Visit>
  static void for_each_in(const Window& window, std::int64_t low, std::int64_t high,
                          const Visit& visit) {
    const std::int64_t end = std::min(window.high, high * 256);
    for (std::int64_t at = std::max(window.low, low * 256), next = 0; at < end; at = next) {
      next = std::min((at | 255) + 1, end);
      visit(at >> 8, static_cast<std::uint16_t>(next - at));
    }
  }

  void add(Point low, Point high) {
    const double step = owner_.step_;
    // Snapping moves a stamp by up to half a sample.
    const Box view = grown({glm::dvec2(low) * step, glm::dvec2(high) * step}, glm::dvec2(step / 2));
    if (owner_.sums_wallpaper_ && add_wallpaper(low, high, view)) return;
    const Point size = high - low;
    if (std::max(size.x, size.y) > kPatchSide) {
      if (std::ranges::none_of(layers_, [&](const StampLayer* l) { return l->may_touch(view); }))
        return;
      const int axis = size.x < size.y ? 1 : 0;
      Point first_end = high, second_start = low;
      first_end[axis] = second_start[axis] = low[axis] + size[axis] / 2;
      add(low, first_end);
      add(second_start, high);
      return;
    }
    Patch patch(low, high, owner_.step_);
    for (const StampLayer* layer : layers_) {
      layer->for_each(view, owner_.view_.time, [&](const Stamp& stamp) { patch.draw(stamp); });
    }
    if (!patch.is_blank()) gather(patch, low, high);
  }

  // For a block of one pixel. It adds nothing, and returns false, if anything else is in view.
  bool add_wallpaper(Point low, Point high, const Box& view) {
    constexpr std::size_t kMostStamps = 64;  // their edges cut the area into ever more parts
    std::vector<Stamp> stamps;
    for (const StampLayer* layer : layers_) {
      if (layer->cells_may_touch(view)) return false;
      for (const int i : layer->index.overlapping(view)) {
        if (!layer->stamps[i].is_wallpaper() || stamps.size() == kMostStamps) return false;
        Stamp& stamp = stamps.emplace_back(layer->stamps[i]);
        stamp.art = &stamp.art->frame_at(owner_.view_.time);
      }
    }
    if (stamps.empty()) return true;
    const double step = owner_.step_;
    const Box window{glm::dvec2(columns_[0].low, rows_[0].low) * (step / 256),
                     glm::dvec2(columns_[0].high, rows_[0].high) * (step / 256)};
    const glm::dvec2 size = window.max - window.min;
    const glm::dvec4 sum =
        sum_of(std::move(stamps), {glm::max(glm::dvec2(low) * step, window.min),
                                   glm::min(glm::dvec2(high) * step, window.max)});
    sums_.resize(4);
    for (int i = 0; i < 4; ++i) sums_[i] += static_cast<float>(sum[i] / (size.x * size.y));
    return true;
  }

  void gather(const Patch& patch, Point low, Point high) {
    sums_.resize(4 * columns_.size() * rows_.size());
    std::vector<int> starts;  // of each column's samples in a line, and of its weights
    std::vector<float> weights;
    for (const Window& column : columns_) {
      starts.push_back(static_cast<int>(std::max(column.low >> 8, low.x) - low.x));
      starts.push_back(static_cast<int>(weights.size()));
      const float share = 1.0F / static_cast<float>(column.high - column.low);
      for_each_in(column, low.x, high.x,
                  [&](std::int64_t /*x*/, float weight) { weights.push_back(weight * share); });
    }
    starts.insert(starts.end(), {0, static_cast<int>(weights.size())});

    const int channels = static_cast<int>(4 * (high.x - low.x));
    std::array<std::int32_t, 4 * kPatchSide> line;
    std::array<float, 4 * kPatchSide> means;
    float* sum = sums_.data();
    for (const Window& row : rows_) {
      std::fill_n(line.begin(), channels, 0);
      for_each_in(row, low.y, high.y, [&](std::int64_t y, std::uint16_t weight) {
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(patch.row(y));
        for (int i = 0; i < channels; ++i) line[i] += static_cast<std::uint16_t>(bytes[i] * weight);
      });
      const float share = 1.0F / static_cast<float>(row.high - row.low);
      for (int i = 0; i < channels; ++i) means[i] = static_cast<float>(line[i]) * share;
      for (std::size_t x = 0; x < columns_.size(); ++x, sum += 4) {
        const float* sample = &means[4 * starts[2 * x]];
        Channels total{};
        for (int tap = starts[2 * x + 1]; tap < starts[2 * x + 3]; ++tap, sample += 4) {
          total += load(sample) * weights[tap];
        }
        total += load(sum);
        std::memcpy(sum, &total, sizeof total);
      }
    }
  }

  const Flattener& owner_;
  std::span<const StampLayer* const> layers_;
  std::vector<Window> columns_, rows_;
  std::vector<float> sums_;  // four to a pixel; none until something is drawn
};

// A large map that is drawn very small starts from its tiles' mips, with at least 4 by 4 samples to
// a pixel. Tiles that interlock never do: their mips would show seams.
Flattener::Flattener(const MapView& view) : view_(view), bounds_(view.picture->bounds()) {
  constexpr double kFewSamples = 1 << 24;
  const MapPicture::Contents& picture = view.picture->contents();
  const glm::dvec2 size = bounds_.max - bounds_.min;
  while (picture.rectangular && step_ < picture.grain &&
         size.x * size.y > kFewSamples * step_ * step_ &&
         2 * step_ * std::max(view.scale.x, view.scale.y) <= 0.25) {
    step_ *= 2;
  }
  // Wallpaper costs nothing to store, so a map of it can be far too large to sample.
  const double sample = 1.0 * step_ * step_;
  sums_wallpaper_ = picture.has_wallpaper && size.x * size.y > 16 * kFewSamples * sample &&
                    view.scale.x * view.scale.y * sample <= 1 / 256.0;
}

int Flattener::part_side() const {
  if (sums_wallpaper_) return 1;
  const double pixels_per_sample = std::min(view_.scale.x, view_.scale.y) * step_;
  return static_cast<int>(std::clamp((kPatchSide - 2) * pixels_per_sample, 1.0, 128.0));
}

// Each block becomes a sheet, which costs kilobytes however few pixels it has.
int Flattener::block_side() const {
  constexpr int kLeast = 8;
  const int side = part_side();
  return (kLeast + side - 1) / side * side;
}

// The pixel's own extent, but at least a sample wide, which makes it a linear interpolation. One
// that starts inside the bounds stays inside, so the picture's edge does not fade.
Flattener::Window Flattener::window_of(int pixel, int axis) const {
  const double low = bounds_.min[axis], high = bounds_.max[axis];
  const double centre = low + (pixel + 0.5 - view_.origin[axis]) / view_.scale[axis];
  const double reach = std::max(1 / view_.scale[axis], 1.0) / 2;
  const bool inside = centre >= low && centre < high;
  const auto fixed = [&](double at) {
    at = inside ? std::clamp(at, low, high) : std::clamp(at, -0x1p50, 0x1p50);
    return round_to_int(at / step_ * 256);
  };
  return {fixed(centre - reach), std::max(fixed(centre + reach), fixed(centre - reach) + 1)};
}

Box Flattener::source_of(const Region& block) const {
  const glm::dvec2 corner(block.x, block.y), size(block.width, block.height);
  const Box shown{(corner - view_.origin) / view_.scale,
                  (corner + size - view_.origin) / view_.scale};
  return grown(moved(shown, bounds_.min), glm::dvec2(2 * step_));
}

Image Flattener::flatten(std::span<const StampLayer* const> layers, const Region& block) const {
  const int side = part_side();
  if (std::max(block.width, block.height) <= side) return Sums(*this, layers, block).averages();
  Image image;
  for (int y = 0; y < block.height; y += side) {
    for (int x = 0; x < block.width; x += side) {
      const Region part = intersection({block.x + x, block.y + y, side, side}, block);
      const Box source = source_of(part);
      std::vector<const StampLayer*> near(layers.begin(), layers.end());
      std::erase_if(near, [&](const StampLayer* layer) { return !layer->may_touch(source); });
      const Image pixels = Sums(*this, near, part).averages();
      if (pixels.width() > 0 && image.width() == 0) image = Image(block.width, block.height);
      for (int row = 0; row < pixels.height(); ++row) {
        std::copy_n(&pixels.at(0, row), part.width, &image.at(x, y + row));
      }
    }
  }
  return image;
}

}  // namespace tileref
