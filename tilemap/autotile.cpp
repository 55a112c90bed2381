// Rows of ids are narrowed to bytes of all ones or all zeros, so that a mask is a few ANDs and ORs
// of neighbouring bytes, which compilers turn into vector code on any target.
#include <fmt/core.h>
#include <tileref/tilemap/autotile.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace tileref {
namespace {

using Byte = std::uint8_t;

// Rows above, at and below a run of tiles. Tile i has its west neighbour at index i.
struct Neighbours {
  const Byte* north;
  const Byte* middle;
  const Byte* south;
};

constexpr Byte drop_lone_diagonals(Byte mask) {
  const Byte sides = mask & 0x55;
  return sides | (mask & (sides << 1) & (sides >> 1 | sides << 7));
}

constexpr auto kBlobMasks = [] {
  std::array<Byte, 47> masks{};
  for (int mask = 0, count = 0; mask < 256; ++mask) {
    if (drop_lone_diagonals(mask) == mask) masks[count++] = mask;
  }
  return masks;
}();

// North-east alone is no blob mask, so it can stand for an air cell.
constexpr Byte kBlobAir = 2;

constexpr auto kBlobFrames = [] {
  std::array<Byte, 256> frames{};
  for (Byte frame = 0; const Byte mask : kBlobMasks) frames[mask] = frame++;
  frames[kBlobAir] = kNoFrame;
  return frames;
}();

// Eight to a load and a store, which takes about two thirds of the time of a plain loop.
void masks_to_blob_frames(Byte* bytes, int count) {
  int i = 0;
  for (; i + 8 <= count; i += 8) {
    std::uint64_t masks = 0, frames = 0;
    std::memcpy(&masks, bytes + i, 8);
    for (int shift = 0; shift < 64; shift += 8) {
      frames |= std::uint64_t{kBlobFrames[masks >> shift & 0xff]} << shift;
    }
    std::memcpy(bytes + i, &frames, 8);
  }
  for (; i < count; ++i) bytes[i] = kBlobFrames[bytes[i]];
}

void frames_of_row(Autotile scheme, Neighbours rows, int count, Byte* __restrict frames) {
  const auto [north, middle, south] = rows;
  switch (scheme) {
    case Autotile::cardinal16:
      for (int i = 0; i < count; ++i) {
        const Byte air = ~middle[i + 1];  // all ones is kNoFrame
        frames[i] =
            (north[i + 1] & 1) | (middle[i + 2] & 2) | (south[i + 1] & 4) | (middle[i] & 8) | air;
      }
      break;
    case Autotile::blob47:
      for (int i = 0; i < count; ++i) {
        const Byte mask = (north[i + 1] & 1) | (north[i + 2] & 2) | (middle[i + 2] & 4) |
                          (south[i + 2] & 8) | (south[i + 1] & 16) | (south[i] & 32) |
                          (middle[i] & 64) | (north[i] & 128);
        frames[i] = (drop_lone_diagonals(mask) & middle[i + 1]) | (kBlobAir & ~middle[i + 1]);
      }
      masks_to_blob_frames(frames, count);
      break;
    case Autotile::dual16:
      for (int i = 0; i < count; ++i) {
        frames[i] = (north[i] & 1) | (north[i + 1] & 2) | (middle[i + 1] & 4) | (middle[i] & 8);
      }
      break;
  }
}

// Writes 0xff or 0 for each of `count` cells from (x, y), which need not be in the grid.
void read_fullness(const Grid& grid, int x, int y, int count, Beyond beyond,
                   Byte* __restrict full) {
  const bool in_rows = y >= 0 && y < grid.height();
  const int begin = in_rows ? std::clamp(-x, 0, count) : count;
  const int end = std::clamp(grid.width() - x, begin, count);
  const Byte outside = beyond == Beyond::full ? 0xff : 0;
  std::fill(full, full + begin, outside);
  if (begin < end) {
    const TileId* ids = grid.row(y).data() + (x + begin);
    for (int i = 0; i < end - begin; ++i) full[begin + i] = ids[i] != kAir ? 0xff : 0;
  }
  std::fill(full + end, full + count, outside);
}

// `scratch` holds three rows that are two cells wider than `tiles`.
void compute(const Grid& grid, const CellRect& tiles, Autotile scheme, Beyond beyond, Byte* scratch,
             Byte* frames, std::size_t stride) {
  const int padded = tiles.width() + 2;
  std::array<Byte*, 3> rows = {scratch, scratch + padded, scratch + 2 * padded};
  read_fullness(grid, tiles.min.x - 1, tiles.min.y - 1, padded, beyond, rows[0]);
  read_fullness(grid, tiles.min.x - 1, tiles.min.y, padded, beyond, rows[1]);
  for (int y = tiles.min.y; y < tiles.max.y; ++y) {
    read_fullness(grid, tiles.min.x - 1, y + 1, padded, beyond, rows[2]);
    frames_of_row(scheme, {rows[0], rows[1], rows[2]}, tiles.width(),
                  frames + (y - tiles.min.y) * stride);
    rows = {rows[1], rows[2], rows[0]};
  }
}

std::vector<Byte> scratch_for(const CellRect& tiles) {
  return std::vector<Byte>(3 * (tiles.width() + 2));
}

}  // namespace

std::span<const std::uint8_t, 47> blob47_masks() { return kBlobMasks; }

CellRect autotile_bounds(const Grid& grid, Autotile scheme) {
  if (grid.bounds().empty()) return {};
  return {{0, 0}, grid.bounds().max + (scheme == Autotile::dual16 ? 1 : 0)};
}

std::uint8_t autotile_frame(const Grid& grid, int x, int y, Autotile scheme, Beyond beyond) {
  Byte frame = kNoFrame;
  if (autotile_bounds(grid, scheme).contains({x, y})) {
    std::array<Byte, 9> scratch;
    compute(grid, {{x, y}, {x + 1, y + 1}}, scheme, beyond, scratch.data(), &frame, 1);
  }
  return frame;
}

void autotile_frames(const Grid& grid, const CellRect& tiles, Autotile scheme, Beyond beyond,
                     std::span<std::uint8_t> frames) {
  if (tiles.empty()) return;
  if (tiles.clipped(autotile_bounds(grid, scheme)) != tiles) {
    throw Error(fmt::format("tiles ({}, {}) to ({}, {}) reach outside the {}x{} grid", tiles.min.x,
                            tiles.min.y, tiles.max.x, tiles.max.y, grid.width(), grid.height()));
  }
  if (frames.size() != std::size_t(tiles.width()) * tiles.height()) {
    throw Error(fmt::format("{}x{} tiles were given room for {} frames", tiles.width(),
                            tiles.height(), frames.size()));
  }
  compute(grid, tiles, scheme, beyond, scratch_for(tiles).data(), frames.data(), tiles.width());
}

AutotileLayer::AutotileLayer(const Grid& grid, Autotile scheme, Beyond beyond)
    : scheme_(scheme),
      beyond_(beyond),
      bounds_(autotile_bounds(grid, scheme)),
      frames_(std::size_t(bounds_.width()) * bounds_.height()) {
  autotile_frames(grid, bounds_, scheme, beyond, frames_);
}

CellRect AutotileLayer::update(const Grid& grid, const CellRect& changed) {
  if (autotile_bounds(grid, scheme_) != bounds_) {
    throw Error("the grid's size has changed since its autotile layer was made");
  }
  const CellRect cells = changed.clipped(grid.bounds());
  if (cells.empty()) return {};
  const int reach_back = scheme_ == Autotile::dual16 ? 0 : 1;
  const CellRect tiles = bounds_.clipped({cells.min - reach_back, cells.max + 1});
  const std::size_t stride = bounds_.width();
  compute(grid, tiles, scheme_, beyond_, scratch_for(tiles).data(),
          &frames_[tiles.min.y * stride + tiles.min.x], stride);
  return tiles;
}

}  // namespace tileref
