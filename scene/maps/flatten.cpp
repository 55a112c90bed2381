#include "scene/maps/flatten.h"

#include <algorithm>
#include <array>
#include <bit>

#include "scene/portable_math.h"

namespace tileref {
namespace {

using Word = std::uint32_t;  // premultiplied RGBA8
using Point = glm::vec<2, std::int64_t>;

constexpr int kPatchSide = 320;  // in samples, so that a patch stays in the second-level cache
constexpr Word kRedBlue = 0x00FF00FF;

Point ceil_of(glm::dvec2 point) { return {ceil_to_int(point.x), ceil_to_int(point.y)}; }

Word over(Word top, Word under) {
  const Word clear = 255 - (top >> 24);
  const auto faded = [&](Word pair) {  // x / 255, rounded, on two channels at once
    const Word product = pair * clear + 0x00800080;
    return (product + (product >> 8 & kRedBlue)) >> 8 & kRedBlue;
  };
  return top + (faded(under & kRedBlue) | faded(under >> 8 & kRedBlue) << 8);
}

Word mix(Word a, Word b, Word weight) {  // in 256ths
  const auto pair = [&](int shift) {
    const Word sum = (a >> shift & kRedBlue) * (256 - weight) + (b >> shift & kRedBlue) * weight;
    return ((sum + 0x00800080) >> 8 & kRedBlue) << shift;
  };
  return pair(0) | pair(8);
}

struct Tint {
  explicit Tint(const glm::vec4& color)
      : gains(glm::dvec4(glm::dvec3(color) * double{color.a}, color.a) * 65536.0 + 0.5),
        is_white(gains == glm::uvec4(65536)) {}

  Word operator()(Word texel) const {
    Word tinted = 0;
    for (int i = 0; i < 4; ++i)
      tinted |= ((texel >> 8 * i & 255) * gains[i] + 32768) >> 16 << 8 * i;
    return tinted;
  }

  glm::uvec4 gains;
  bool is_white;
};

// A rectangle of samples that stamps are drawn into.
class Patch {
 public:
  Patch(Point low, Point high, int step) : low_(low), high_(high), step_(step) {}

  bool is_blank() const { return samples_.empty(); }
  const Word* row(std::int64_t y) const { return &samples_[(y - low_.y) * width()]; }

  void draw(const Stamp& stamp) {
    samples_.resize(width() * (high_.y - low_.y));
    const Sheet& sheet = stamp.art->cutout();
    const int mip = std::countr_zero(unsigned(step_));
    const bool own_size = stamp.angle == 0 && stamp.size == stamp.texels() &&
                          stamp.art->size() == glm::dvec2(sheet.width(), sheet.height());
    if (own_size && (sheet.width() | sheet.height()) % step_ == 0) {
      copy(stamp, sheet.level(mip, ColorSpace::gamma));
    } else {
      resample(stamp, sheet);
    }
  }

 private:
  std::int64_t width() const { return high_.x - low_.x; }
  Word* at(std::int64_t x, std::int64_t y) {
    return &samples_[(y - low_.y) * width() + x - low_.x];
  }

  // A texel to a sample, at the nearest whole position.
  void copy(const Stamp& stamp, const MipLevel& level) {
    const Point start = -ceil_of(-stamp.corner / (1.0 * step_) - 0.5);
    const Point from = glm::max(start, low_),
                to = glm::min(-ceil_of(-(stamp.corner + stamp.size) / (1.0 * step_) - 0.5), high_);
    const Point size =
        stamp.transpose ? Point(level.height, level.width) : Point(level.width, level.height);
    Point stride = stamp.transpose ? Point(level.width, 1) : Point(1, level.width);
    const Word* first = level.texels.data();
    for (const int axis : {0, 1}) {
      if (!(axis == 0 ? stamp.flip_x : stamp.flip_y)) continue;
      first += (size[axis] - 1) * stride[axis];
      stride[axis] = -stride[axis];
    }
    const Tint tint(stamp.color);
    for (std::int64_t x = from.x, count = 0; x < to.x; x += count) {
      const std::int64_t column = (x - start.x) % size.x;
      count = std::min(size.x - column, to.x - x);
      for (std::int64_t y = from.y, line = (y - start.y) % size.y; y < to.y; ++y) {
        const Word* in = first + line * stride.y + column * stride.x;
        Word* out = at(x, y);
        if (!tint.is_white) {
          for (int i = 0; i < count; ++i) out[i] = over(tint(in[i * stride.x]), out[i]);
        } else if (stride.x != 1) {
          for (int i = 0; i < count; ++i) out[i] = over(in[i * stride.x], out[i]);
        } else if (!level.opaque) {
          for (int i = 0; i < count; ++i) out[i] = over(in[i], out[i]);
        } else {
          std::copy_n(in, count, out);
        }
        if (++line == size.y) line = 0;
      }
    }
  }

  void resample(const Stamp& stamp, const Sheet& sheet) {
    const glm::dvec2 density = stamp.texels() / stamp.size * (1.0 * step_);
    const int mip =
        std::min<int>(std::bit_width(unsigned(std::min({density.x, density.y, 0x1p16})) / 2),
                      sheet.level_count() - 1);
    const MipLevel& level = sheet.level(mip, ColorSpace::gamma);
    const glm::dvec2 last(level.width - 1, level.height - 1),
        shrink = (last + 1.0) / glm::dvec2(sheet.width(), sheet.height());
    const SourceRect& source = stamp.art->source;
    const glm::dvec2 corner = glm::fract(glm::dvec2(source.x, source.y)) * shrink,
                     span = stamp.art->size() * shrink;
    const bool blocky = stamp.pixelated && mip == 0;
    const auto sample = [&](glm::dvec2 unit) {
      unit *= stamp.repeats;
      unit -= glm::dvec2(Point(unit));
      unit = {stamp.flip_x ? 1 - unit.x : unit.x, stamp.flip_y ? 1 - unit.y : unit.y};
      if (stamp.transpose) std::swap(unit.x, unit.y);
      const glm::ivec2 fine =
          glm::clamp(corner + unit * span - (blocky ? 0 : 0.5), glm::dvec2(0), last) * 256.0;
      // Past the last row or column lies padding, which gets no weight.
      const Word* texel = &level.texels[(fine.y >> 8) * level.width + (fine.x >> 8)];
      if (blocky) return *texel;
      return mix(mix(texel[0], texel[1], fine.x & 255),
                 mix(texel[level.width], texel[level.width + 1], fine.x & 255), fine.y & 255);
    };

    const Box box = stamp.box();
    const Point from = ceil_of(glm::max(box.min / (1.0 * step_) - 0.5, glm::dvec2(low_))),
                to = ceil_of(glm::min(box.max / (1.0 * step_) - 0.5, glm::dvec2(high_)));
    const glm::dvec2 turn = direction_at(stamp.angle), centre = stamp.corner + stamp.size / 2.0;
    const glm::dvec2 per_x = glm::dvec2(turn.x, -turn.y) / stamp.size,
                     per_y = glm::dvec2(turn.y, turn.x) / stamp.size;
    const Tint tint(stamp.color);
    const bool is_flat = stamp.angle == 0 && last == glm::dvec2(0);
    for (std::int64_t y = from.y; y < to.y && from.x < to.x; ++y) {
      Word* out = at(from.x, y);
      if (is_flat) {
        const Word color = tint(level.texels[0]);
        for (int i = 0; i < to.x - from.x; ++i) out[i] = over(color, out[i]);
        continue;
      }
      const glm::dvec2 line = per_y * ((y + 0.5) * step_ - centre.y) + 0.5;
      for (std::int64_t x = from.x; x < to.x; ++x, ++out) {
        const glm::dvec2 unit = line + per_x * ((x + 0.5) * step_ - centre.x);
        const glm::dvec2 inside = glm::clamp(unit, 0.0, 1 - 0x1p-40);
        // An upright stamp covers its whole box, whatever the rounding says at its edge.
        if (stamp.angle == 0 || inside == unit) *out = over(tint(sample(inside)), *out);
      }
    }
  }

  Point low_, high_;
  int step_;
  std::vector<Word> samples_;
};

}  // namespace

// For each pixel of a block, the sum of the samples in its window, weighted by their overlap. The
// sums are whole numbers, so the way that the samples are cut into patches changes nothing.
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
    Rgba* pixel = image.pixels().data();
    const glm::dvec4* sum = sums_.data();
    for (const Window& row : rows_) {
      for (const Window& column : columns_) {
        const double area = 1.0 * (row.high - row.low) * (column.high - column.low);
        const glm::vec<4, std::uint8_t> mean = glm::ivec4(*sum++ * (1 / area) + (0.5 + 1e-9));
        *pixel++ = {mean.r, mean.g, mean.b, mean.a};
      }
    }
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

  void gather(const Patch& patch, Point low, Point high) {
    sums_.resize(columns_.size() * rows_.size(), glm::dvec4(0));
    const int channels = static_cast<int>(4 * (high.x - low.x));
    std::array<std::int32_t, 4 * kPatchSide> line;
    for (std::size_t y = 0; y < rows_.size(); ++y) {
      if (rows_[y].high <= low.y * 256 || rows_[y].low >= high.y * 256) continue;
      std::fill_n(line.begin(), channels, 0);
      for_each_in(rows_[y], low.y, high.y, [&](std::int64_t row, std::uint16_t weight) {
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(patch.row(row));
        for (int i = 0; i < channels; ++i) line[i] += static_cast<std::uint16_t>(bytes[i] * weight);
      });
      glm::dvec4* sum = &sums_[y * columns_.size()];
      for (const Window& column : columns_) {
        glm::dvec4 total = *sum;
        for_each_in(column, low.x, high.x, [&](std::int64_t x, double weight) {
          const std::int32_t* sample = &line[4 * (x - low.x)];
          total += glm::dvec4(sample[0], sample[1], sample[2], sample[3]) * weight;
        });
        *sum++ = total;
      }
    }
  }

  const Flattener& owner_;
  std::span<const StampLayer* const> layers_;
  std::vector<Window> columns_, rows_;
  std::vector<glm::dvec4> sums_;  // none until something is drawn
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
}

int Flattener::block_side() const {
  const double pixels_per_sample = std::min(view_.scale.x, view_.scale.y) * step_;
  return static_cast<int>(std::clamp((kPatchSide - 2) * pixels_per_sample, 1.0, 128.0));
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
  return Sums(*this, layers, block).averages();
}

}  // namespace tileref
