// The first frame of an Aseprite file, with its visible layers merged. The format is that of
// docs/ase-file-specs.md in Aseprite's repository.
#include <fmt/core.h>
#include <tileref/base/error.h>
#include <tileref/scene/detail/codecs.h>
#include <tileref/tilemap/detail/tile_data.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

namespace tileref {
namespace {

constexpr std::int64_t kMaxPixels = 1 << 28;  // of the sprite, and of its cels together

[[noreturn]] void fail_damaged() { throw Error("the Aseprite file is damaged or cut short"); }

[[noreturn]] void refuse(std::string_view what) {
  throw Error(fmt::format(
      "cannot read an Aseprite file with {}; save it as a PNG (File > Export) and use that", what));
}

struct Bytes {
  std::string_view take(std::size_t count) {
    if (count > rest.size()) fail_damaged();
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
  }
  std::uint32_t number(int size) {
    std::uint32_t value = 0;
    for (int i = 0; const unsigned char c : take(size)) value |= std::uint32_t{c} << 8 * i++;
    return value;
  }
  std::uint8_t byte() { return static_cast<std::uint8_t>(number(1)); }
  int word() { return static_cast<int>(number(2)); }
  int signed_word() { return static_cast<std::int16_t>(number(2)); }

  std::string_view rest;
};

// With straight alpha.
Rgba over(Rgba top, int opacity, Rgba under) {
  const int cover = (top.a * opacity + 127) / 255;
  if (cover == 0) return under;
  const int alpha = cover + (under.a * (255 - cover) + 127) / 255;
  const auto mix = [&](int from, int to) {
    return static_cast<std::uint8_t>((from * (alpha - cover) + to * cover + alpha / 2) / alpha);
  };
  return {mix(under.r, top.r), mix(under.g, top.g), mix(under.b, top.b),
          static_cast<std::uint8_t>(alpha)};
}

class Sprite {
 public:
  Sprite(Bytes file, const SizeCheck& check_size) {
    Bytes header{file.take(128)};
    header.take(8);
    width_ = header.word();
    height_ = header.word();
    pixel_size_ = header.word() / 8;
    flags_ = header.number(4);
    header.take(10);
    transparent_ = header.byte();
    if (pixel_size_ != 1 && pixel_size_ != 2 && pixel_size_ != 4) fail_damaged();
    if (width_ == 0 || height_ == 0) fail_damaged();
    check_size(width_, height_);
    check_pixels(std::int64_t{width_} * height_);

    Bytes frame{file.take(file.number(4) - std::size_t{4})};
    if (frame.word() != 0xF1FA) fail_damaged();
    frame.take(10);
    while (!frame.rest.empty()) read_chunk({frame.take(frame.number(4) - std::size_t{4})});
  }

  Image merged() const { return merged(kNoGroup); }

 private:
  static constexpr int kRaw = 0, kCompressed = 2, kGroup = -1;  // types of cel
  static constexpr int kNoGroup = -1;
  static constexpr int kMaxGroupDepth = 64;

  struct Layer {
    int depth;
    bool shown, is_background, blends_normally;
    int opacity;
    /// The nearest translucent group around it. Its layers are merged first, and fade as one.
    int group = kNoGroup;
  };
  /// Or, with the type kGroup, the place of a translucent group among the cels.
  struct Cel {
    int layer, x, y, opacity, type, z;
    Bytes body;
  };

  Image merged(int group) const {
    Image image(width_, height_);
    const auto found = cels_.find(group);
    if (found == cels_.end()) return image;
    std::vector<Cel> cels = found->second;
    std::ranges::stable_sort(cels, {}, [](const Cel& c) { return std::tuple(c.layer + c.z, c.z); });
    for (const Cel& cel : cels) {
      if (cel.type != kGroup) {
        draw(cel, image);
        continue;
      }
      std::ranges::transform(merged(cel.layer).pixels(), image.pixels(), image.pixels().begin(),
                             [&](Rgba top, Rgba under) { return over(top, cel.opacity, under); });
    }
    return image;
  }

  static void check_pixels(std::int64_t pixels) {
    if (pixels > kMaxPixels) refuse(fmt::format("over {} pixels", kMaxPixels));
  }

  void read_chunk(Bytes chunk) {
    const int type = chunk.word();
    if (type == 0x2004) read_layer(chunk);
    if (type == 0x2005) read_cel(chunk);
    if (type == 0x2019) read_palette(chunk);
    if ((type == 0x0004 || type == 0x0011) && !has_new_palette_) {
      read_old_palette(chunk, type == 0x0004 ? 255 : 63);
    }
  }

  void read_layer(Bytes chunk) {
    constexpr int kVisible = 1, kBackground = 8, kReference = 64;
    const int flags = chunk.word();
    const bool is_group = chunk.word() == 1;
    Layer layer{chunk.word(), (flags & (kVisible | kReference)) == kVisible,
                (flags & kBackground) != 0, true, 255};
    chunk.take(4);
    const int blend = chunk.word(), opacity = chunk.byte();
    if (!is_group || flags_ & 2) layer.blends_normally = blend == 0;
    if (flags_ & (is_group ? 2 : 1)) layer.opacity = opacity;
    while (!groups_.empty() && layers_[groups_.back()].depth >= layer.depth) groups_.pop_back();
    if (!groups_.empty()) {
      const Layer& parent = layers_[groups_.back()];
      layer.shown &= parent.shown;
      layer.blends_normally &= parent.blends_normally;
      layer.group = parent.opacity < 255 ? groups_.back() : parent.group;
    }
    const int index = static_cast<int>(layers_.size());
    layers_.push_back(layer);
    if (!is_group) return;
    if (groups_.size() == kMaxGroupDepth)
      refuse(fmt::format("groups nested over {} deep", kMaxGroupDepth));
    groups_.push_back(index);
    if (!layer.shown || layer.opacity == 255) return;
    check_pixels(cel_pixels_ += std::int64_t{width_} * height_);
    cels_[layer.group].push_back({.layer = index, .opacity = layer.opacity, .type = kGroup});
  }

  void read_cel(Bytes chunk) {
    Cel cel{chunk.word(), chunk.signed_word(), chunk.signed_word(),
            chunk.byte(), chunk.word(),        chunk.signed_word()};
    chunk.take(5);
    cel.body = chunk;
    if (cel.layer >= std::ssize(layers_)) fail_damaged();
    if (!layers_[cel.layer].shown) return;
    if (cel.type != kRaw && cel.type != kCompressed) refuse("a tilemap layer");
    const std::int64_t width = chunk.word();
    check_pixels(cel_pixels_ += width * chunk.word());
    cels_[layers_[cel.layer].group].push_back(cel);
  }

  void read_palette(Bytes chunk) {
    has_new_palette_ = true;
    chunk.take(4);
    const std::uint32_t first = chunk.number(4), last = std::min(chunk.number(4), 255U);
    chunk.take(8);
    for (std::uint32_t i = first; i <= last; ++i) {
      const bool has_name = chunk.word() & 1;
      palette_[i] = {chunk.byte(), chunk.byte(), chunk.byte(), chunk.byte()};
      if (has_name) chunk.take(chunk.word());
    }
  }

  void read_old_palette(Bytes chunk, int full) {
    const auto channel = [&] { return static_cast<std::uint8_t>(chunk.byte() * 255 / full); };
    std::uint8_t index = 0;
    for (int packets = chunk.word(); packets > 0; --packets) {
      index += chunk.byte();
      for (int count = (chunk.byte() + 255) % 256 + 1; count > 0; --count) {
        palette_[index++] = {channel(), channel(), channel(), 255};
      }
    }
  }

  void draw(Cel cel, Image& image) const {
    const Layer& layer = layers_[cel.layer];
    if (!layer.blends_normally) refuse("a blend mode other than Normal");
    const Region area{cel.x, cel.y, cel.body.word(), cel.body.word()};
    const std::size_t size = std::size_t(area.width) * area.height * pixel_size_;
    if (size > kDeflateRatio * cel.body.rest.size()) fail_damaged();
    std::vector<std::uint8_t> bytes(size);
    if (cel.type == kRaw) {
      std::ranges::copy(cel.body.take(bytes.size()), bytes.begin());
    } else if (!bytes.empty() &&
               unpack_deflate(cel.body.rest, std::as_writable_bytes(std::span(bytes))) !=
                   bytes.size()) {
      fail_damaged();
    }
    const int opacity = (cel.opacity * layer.opacity + 127) / 255;
    const Region shown = intersection(area, {0, 0, width_, height_});
    for (int y = shown.y; y < shown.y + shown.height; ++y) {
      for (int x = shown.x; x < shown.x + shown.width; ++x) {
        const std::uint8_t* p =
            &bytes[(std::size_t(y - area.y) * area.width + x - area.x) * pixel_size_];
        if (pixel_size_ == 1 && p[0] == transparent_ && !layer.is_background) continue;
        const Rgba color = pixel_size_ == 4   ? Rgba{p[0], p[1], p[2], p[3]}
                           : pixel_size_ == 2 ? Rgba{p[0], p[0], p[0], p[1]}
                                              : palette_[p[0]];
        image.at(x, y) = over(color, opacity, image.at(x, y));
      }
    }
  }

  int width_ = 0, height_ = 0, pixel_size_ = 0, transparent_ = 0;
  std::uint32_t flags_ = 0;  // 1: layers have an opacity; 2: so do groups
  std::array<Rgba, 256> palette_{};
  bool has_new_palette_ = false;
  std::vector<Layer> layers_;
  std::vector<int> groups_;               // those around the last layer read, outermost first
  std::map<int, std::vector<Cel>> cels_;  // by their layer's `group`
  std::int64_t cel_pixels_ = 0;
};

}  // namespace

bool is_aseprite(std::string_view bytes) {
  return bytes.size() >= 134 && bytes.substr(4, 2) == "\xE0\xA5" &&
         bytes.substr(132, 2) == "\xFA\xF1";
}

Image decode_aseprite(std::string_view bytes, const SizeCheck& check_size) {
  return Sprite({bytes}, check_size).merged();
}

}  // namespace tileref
