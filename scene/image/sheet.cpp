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

void find_block_ranges(MipLevel& level, MipStorage& storage) {
  storage.block_columns = ((level.width - 1) >> MipStorage::kBlockBits) + 1;
  storage.block_low =
      pick_in_blocks(level, [](std::uint8_t a, std::uint8_t b) { return std::min(a, b); });
  storage.block_high =
      pick_in_blocks(level, [](std::uint8_t a, std::uint8_t b) { return std::max(a, b); });
  level.opaque = std::ranges::all_of(storage.block_low, [](Word low) { return low >> 24 == 255; });
  for (auto* blocks : {&storage.block_low, &storage.block_high})
    blocks->resize(blocks->size() + MipStorage::kPadding);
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
  explicit Shared(Image pixels) : image(std::move(pixels)) {}

  Image image;
  std::array<std::array<LazyLevel, std::bit_width(unsigned{kMaxSheetSide})>, 2> chains;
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

int Sheet::level_count() const {
  return static_cast<int>(std::bit_width(static_cast<unsigned>(std::min(width(), height()))));
}

const MipLevel& Sheet::level(int index, ColorSpace space) const {
  if (index < 0 || index >= level_count())
    throw Error(fmt::format("the sheet has no mip {}", index));
  Shared::LazyLevel& lazy = shared().chains[static_cast<int>(space)][index];
  std::call_once(lazy.built, [&] {
    const StandardFloats standard;
    MipLevel& made = lazy.level;
    made.width = width() >> index;
    made.height = height() >> index;
    made.storage = &lazy.storage;
    PixelVector<Word>& words = lazy.storage.texels;
    fill_in_huge_pages(words, made.width * (made.height + 1) + MipStorage::kPadding, Word{0});
    made.texels = std::span(words).first(made.width * made.height);
    const ImageView pixels{reinterpret_cast<Rgba*>(words.data()), made.width, made.height};
    if (index == 0) {
      premultiply(image(), space, pixels);
    } else {
      halve(level(index - 1, space).view(), space, pixels);
    }
    find_block_ranges(made, lazy.storage);
    if (space == ColorSpace::linear) decode(lazy.storage);
  });
  return lazy.level;
}

Sheet load_sheet(const std::filesystem::path& path) { return Sheet(load_sheet_image(path)); }

}  // namespace tileref
