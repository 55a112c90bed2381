#include <fmt/core.h>
#include <tileref/base/detail/huge_pages.h>
#include <tileref/base/detail/standard_floats.h>
#include <tileref/base/error.h>
#include <tileref/scene/detail/codecs.h>
#include <tileref/scene/detail/mip_storage.h>
#include <tileref/scene/detail/mips.h>
#include <tileref/scene/detail/srgb.h>
#include <tileref/scene/sheet.h>

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>

namespace tileref {
namespace {

using Word = std::uint32_t;

void decode(MipStorage& level) {
  const auto& table = srgb_tables().decode;
  level.red_blue.resize(level.texels.size());
  level.green_alpha.resize(level.texels.size());
  for (std::size_t i = 0; i < level.texels.size(); ++i) {
    const Word texel = level.texels[i];
    level.red_blue[i] = table[texel & 255] | table[texel >> 16 & 255] << 16;
    level.green_alpha[i] = table[texel >> 8 & 255] | texel >> 24 << 23;
  }
}

template <class Pick>
std::vector<Word> pick_in_blocks(const MipLevel& level, const Pick& pick) {
  constexpr int kSide = 1 << MipStorage::kBlockBits, kBytes = sizeof(Word);
  std::vector<Word> blocks;
  std::vector<std::uint8_t> columns(level.width * kBytes);
  for (int top = 0; top < level.height; top += kSide) {
    const auto row = [&](int y) {
      return reinterpret_cast<const std::uint8_t*>(level.view().row(y));
    };
    std::copy_n(row(top), columns.size(), columns.begin());
    for (int y = top + 1; y < std::min(top + kSide, level.height); ++y)
      std::transform(columns.begin(), columns.end(), row(y), columns.begin(), pick);
    for (int left = 0; left < level.width; left += kSide) {
      std::array<std::uint8_t, kBytes> block{};
      std::copy_n(&columns[left * kBytes], kBytes, block.begin());
      for (int x = left + 1; x < std::min(left + kSide, level.width); ++x)
        std::transform(block.begin(), block.end(), &columns[x * kBytes], block.begin(), pick);
      blocks.push_back(std::bit_cast<Word>(block));
    }
  }
  return blocks;
}

template <class Pick>
Word pick_bytes(const std::vector<Word>& words, const Pick& pick) {
  using Bytes = std::array<std::uint8_t, sizeof(Word)>;
  auto picked = std::bit_cast<Bytes>(words[0]);
  for (const Word word : words)
    std::ranges::transform(picked, std::bit_cast<Bytes>(word), picked.begin(), pick);
  return std::bit_cast<Word>(picked);
}

void find_ranges(MipLevel& level, MipStorage& storage) {
  const auto least = [](std::uint8_t a, std::uint8_t b) { return std::min(a, b); };
  const auto greatest = [](std::uint8_t a, std::uint8_t b) { return std::max(a, b); };
  storage.block_columns = ((level.width - 1) >> MipStorage::kBlockBits) + 1;
  storage.block_low = pick_in_blocks(level, least);
  storage.block_high = pick_in_blocks(level, greatest);
  storage.low = pick_bytes(storage.block_low, least);
  storage.high = pick_bytes(storage.block_high, greatest);
  level.opaque = storage.low >> 24 == 255;
  for (auto* blocks : {&storage.block_low, &storage.block_high})
    blocks->resize(blocks->size() + MipStorage::kPadding);
}

void copy_with_border(ConstImageView inner, ImageView out) {
  for (int y = 0; y < out.height; ++y) {
    const Rgba* row = inner.row((y - 1 + inner.height) % inner.height);
    out.at(0, y) = row[inner.width - 1];
    std::copy_n(row, inner.width, out.row(y) + 1);
    out.at(out.width - 1, y) = row[0];
  }
}

}  // namespace

bool MipLevel::is_surely_opaque(const Region& part) const {
  constexpr int kMostBlocks = 1024;  // looking further could cost more than a small quad does
  constexpr int kBlockBits = MipStorage::kBlockBits;
  const int left = part.x >> kBlockBits, right = (part.x + part.width - 1) >> kBlockBits;
  const int top = part.y >> kBlockBits, bottom = (part.y + part.height - 1) >> kBlockBits;
  if (opaque || (right - left + 1) * (bottom - top + 1) > kMostBlocks) return opaque;
  for (int row = top; row <= bottom; ++row) {
    for (int column = left; column <= right; ++column) {
      if (storage->block_low[row * storage->block_columns + column] >> 24 != 255) return false;
    }
  }
  return true;
}

struct Sheet::Shared {
  struct LazyLevel {
    std::once_flag built;
    MipLevel level;
    MipStorage storage;
  };
  static constexpr int kChains = 8;  // two spaces, two kinds of alpha, and with a border or not

  explicit Shared(Image pixels)
      : image(std::move(pixels)),
        level_count(std::bit_width(static_cast<unsigned>(std::min(image.width(), image.height())))),
        levels(kChains * level_count) {}

  LazyLevel& find(int index, ColorSpace space, TexelForm form) {
    const int chain =
        static_cast<int>(space) * 4 + static_cast<int>(form.alpha) * 2 + form.has_border;
    return levels[chain * level_count + index];
  }

  Image image;
  int level_count;
  std::vector<LazyLevel> levels;
};

void check_sheet_size(int width, int height) {
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxSheetSide ||
      std::int64_t{width} * height > kMaxSheetTexels) {
    throw Error(
        fmt::format("a sheet cannot be {}x{}: its sides are 1 to {}, with {} texels at most", width,
                    height, kMaxSheetSide, kMaxSheetTexels));
  }
}

Sheet::Sheet(Image image) {
  check_sheet_size(image.width(), image.height());
  shared_ = std::make_shared<Shared>(std::move(image));
}

Sheet::Shared& Sheet::shared() const {
  if (shared_) return *shared_;
  static Shared white(Image(1, 1, {255, 255, 255, 255}));
  return white;
}

const Image& Sheet::image() const { return shared().image; }

int Sheet::level_count() const { return shared().level_count; }

const MipLevel& Sheet::level(int index, ColorSpace space, TexelForm form) const {
  if (index < 0 || index >= level_count())
    throw Error(fmt::format("the sheet has no mip {}", index));
  Shared::LazyLevel& lazy = shared().find(index, space, form);
  std::call_once(lazy.built, [&] {
    const StandardFloats standard;
    MipLevel& made = lazy.level;
    made.width = (width() >> index) + 2 * form.has_border;
    made.height = (height() >> index) + 2 * form.has_border;
    made.storage = &lazy.storage;
    PixelVector<Word>& words = lazy.storage.texels;
    fill_in_huge_pages(words, made.width * (made.height + 1) + MipStorage::kPadding, Word{0});
    made.texels = std::span(words).first(made.width * made.height);
    const ImageView pixels{reinterpret_cast<Rgba*>(words.data()), made.width, made.height};
    if (form.has_border) {
      copy_with_border(level(index, space, {form.alpha}).view(), pixels);
    } else if (index > 0) {
      halve(level(index - 1, space, form).view(), space, pixels);
    } else if (form.alpha == Alpha::straight) {
      std::ranges::copy(image().pixels(), pixels.pixels);
    } else {
      premultiply(image(), space, pixels);
    }
    find_ranges(made, lazy.storage);
    if (space == ColorSpace::linear) decode(lazy.storage);
  });
  return lazy.level;
}

Sheet load_sheet(const std::filesystem::path& path) { return Sheet(load_sheet_image(path)); }

}  // namespace tileref
