// Rendering straight to files. PNG and raw output stream in bands, which are drawn and compressed
// in parallel, so memory does not depend on the picture's height.
#pragma once

#include <tileref/raster/rasterizer.h>

#include <functional>
#include <string_view>

namespace tileref {

inline constexpr int kMaxOutputSide = 1 << 24;
inline constexpr std::int64_t kMaxOutputPixels = std::int64_t{1} << 38;

/// Part `index` of `count`, counted from 1. Together the parts do a job once, with no coordination.
struct Shard {
  int index = 1, count = 1;

  bool owns(std::int64_t item) const { return item % count == index - 1; }
};

struct OutputOptions {
  RasterOptions raster;
  Compression compression = Compression::fast;
  /// Another back end to draw with. It is called for one band at a time, but from any thread.
  std::function<void(const Prepared&, ImageView)> draw;
  /// Told the share of the work that is done, one call at a time, from any thread.
  std::function<void(double)> progress;
  /// Asked before render_pyramid removes a tile of an earlier pyramid. Where it is true, that
  /// stays.
  std::function<bool(const std::filesystem::path&)> keeps_tile;
};

/// Writes a region of the scene, with straight alpha, in the format that the extension names. A PNG
/// has an alpha channel only if some pixel needs one. On an Error, an existing file is left as it
/// was.
void render_to_file(const Scene& scene, const Region& region, const std::filesystem::path& path,
                    const OutputOptions& options = {});

/// The same, handing the file's bytes to `write`, piece by piece and in order.
void render_to_stream(const Scene& scene, const Region& region, ImageFormat format,
                      const std::function<void(std::string_view)>& write,
                      const OutputOptions& options = {});

inline constexpr int kPyramidTileSide = 256;

/// Writes `folder`/z/x/y.png for web map viewers, and returns the highest z, which shows the region
/// at full size. Each level below is the 2x2 average of the one above, down to one tile at z = 0.
/// Tiles are transparent past the region's right and bottom. The last shard then removes the tiles
/// that an earlier, larger pyramid left, unless another program has changed them.
int render_pyramid(const Scene& scene, const Region& region, const std::filesystem::path& folder,
                   const OutputOptions& options = {}, Shard shard = {});

}  // namespace tileref
