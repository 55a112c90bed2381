#include "maps/flatten.h"

#include <tileref/base/detail/portable_math.h>
#include <tileref/scene/detail/map_contents.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace tileref {
namespace {

using Point = Patch::Point;

constexpr int kPatchSide = 320;  // in samples, so that a patch stays in the second-level cache

constexpr double kFewSamples = 1 << 24;           // drawn in a few hundredths of a second
constexpr float kByte = records::kFull / 255.0F;  // as the shader holds a colour

// A pixel's four as one vector, which the compilers do not find by themselves.
using Channels = float __attribute__((vector_size(16)));

Channels load(const float* from) {
  Channels channels;
  std::memcpy(&channels, from, sizeof channels);
  return channels;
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
    records::BlendStage stage(owner_.ground_.space);
    const float* sum = sums_.data();
    for (Rgba& pixel : image.pixels()) {
      constexpr float kNoise = 0.001F;  // so that a tie goes up
      const glm::ivec4 color = (glm::vec4(sum[0], sum[1], sum[2], sum[3]) + kNoise) * kByte;
      pixel = std::bit_cast<Rgba>(stage.pack(glm::min(color, records::kFull)));
      sum += 4;
    }
    to_straight_alpha(image, owner_.ground_.space);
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
    // Snapping moves a stamp by up to half a pixel.
    const Box view = grown({glm::dvec2(low) * step, glm::dvec2(high) * step}, glm::dvec2(0.5));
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
    Patch patch(low, high, owner_.step_, owner_.ground_);
    if (owner_.step_ == 1) {
      for_each_stamp(view, [&](const Stamp& stamp) { patch.draw(stamp); });
    } else {
      const MapPicture::Contents& picture = MapContents::of(*owner_.view_.picture);
      const bool cell_fits =
          std::max(picture.cell_size.x, picture.cell_size.y) <= Squares::kLongestSide;
      Squares squares(low, high, owner_.step_,
                      cell_fits ? picture.cell_size : glm::ivec2(Squares::kLongestSide),
                      owner_.ground_, owner_.piles_.local());
      for_each_stamp(squares.area(), [&](const Stamp& stamp) { squares.add(stamp); });
      squares.paste_into(patch);
    }
    if (!patch.is_blank()) gather(patch, low, high);
  }

  // A layer that is flattened by itself gets its mode and its opacity afterwards.
  Stamp to_draw(Stamp stamp, const StampLayer& layer) const {
    if (owner_.blends_ || layer.blend == Blend::over) return stamp;
    stamp.blend = Blend::over;
    if (layer.color.a > 0) stamp.color.a /= layer.color.a;
    return stamp;
  }

  template <class Visit>
  void for_each_stamp(const Box& view, const Visit& visit) const {
    for (const StampLayer* layer : layers_) {
      layer->for_each(view, owner_.view_.time,
                      [&](const Stamp& stamp, auto /*cell*/) { visit(to_draw(stamp, *layer)); });
    }
  }

  // For a block of one pixel. It adds nothing, and returns false, if anything else is in view.
  bool add_wallpaper(Point low, Point high, const Box& view) {
    constexpr std::size_t kMostStamps = 64;  // their edges cut the area into ever more parts
    std::vector<Stamp> stamps;
    for (const StampLayer* layer : layers_) {
      if (layer->cells_may_touch(view)) return false;
      for (const int i : layer->index.overlapping(view)) {
        if (!layer->stamps[i].is_wallpaper() || stamps.size() == kMostStamps) return false;
        Stamp& stamp = stamps.emplace_back(to_draw(layer->stamps[i], *layer));
        stamp.art = &stamp.art->frame_at(owner_.view_.time);
      }
    }
    if (stamps.empty()) return true;
    const double step = owner_.step_;
    const Box window{glm::dvec2(columns_[0].low, rows_[0].low) * (step / 256),
                     glm::dvec2(columns_[0].high, rows_[0].high) * (step / 256)};
    const glm::dvec2 size = window.max - window.min;
    const glm::dvec4 sum =
        owner_.wallpaper_.sum(std::move(stamps), {glm::max(glm::dvec2(low) * step, window.min),
                                                  glm::min(glm::dvec2(high) * step, window.max)});
    sums_.resize(4);
    for (int i = 0; i < 4; ++i) sums_[i] += static_cast<float>(sum[i] / (size.x * size.y)) / kByte;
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
    std::array<std::uint32_t, 4 * kPatchSide> line;
    const float unit = owner_.ground_.space == ColorSpace::gamma ? 1 : 1 / kByte;
    std::array<float, 4 * kPatchSide> means;
    float* sum = sums_.data();
    for (const Window& row : rows_) {
      std::fill_n(line.begin(), channels, 0);
      for_each_in(row, low.y, high.y, [&](std::int64_t y, std::uint16_t weight) {
        patch.add_row(y, weight, line.data());
      });
      const float share = unit / static_cast<float>(row.high - row.low);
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

Flattener::Flattener(const MapView& view, const Ground& ground, bool blends)
    : view_(view),
      ground_(ground),
      blends_(blends),
      bounds_(view.picture->bounds()),
      step_(choose_step()),
      wallpaper_(ground) {
  const MapPicture::Contents& picture = MapContents::of(*view.picture);
  const glm::dvec2 size = bounds_.max - bounds_.min;
  // Wallpaper costs nothing to store, so a map of it can be far too large to sample.
  const double sample = 1.0 * step_ * step_;
  sums_wallpaper_ = picture.has_wallpaper && size.x * size.y > 16 * kFewSamples * sample &&
                    view.scale.x * view.scale.y * sample <= 1 / 256.0;
}

// A sample that lies across the edge of a pixel blurs that edge, so then a pixel needs many more.
// Tiles that interlock make too many different squares to gain anything.
int Flattener::choose_step() const {
  constexpr double kManySamples = 8 * kFewSamples;
  const MapPicture::Contents& picture = MapContents::of(*view_.picture);
  const glm::dvec2 size = bounds_.max - bounds_.min, pixel = 1.0 / view_.scale,
                   first_edge = bounds_.min - view_.origin * pixel;
  int step = 1;
  for (; picture.rectangular && step < std::min(picture.grain, Squares::kLongestSide); step *= 2) {
    const double next = 2.0 * step;
    const bool is_aligned =
        glm::mod(pixel, next) == glm::dvec2(0) && glm::mod(first_edge, next) == glm::dvec2(0);
    const double samples = size.x * size.y / (step * step);
    const double least = is_aligned ? 4 : samples > kManySamples ? 8 : 16;  // along a pixel's side
    if (samples <= kFewSamples || std::min(pixel.x, pixel.y) < least * next) break;
  }
  return step;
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
