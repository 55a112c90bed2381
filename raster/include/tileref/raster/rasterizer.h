#pragma once

#include <tileref/prepare/prepare.h>

#include <memory>
#include <string>
#include <vector>

namespace tileref {

/// No option changes a pixel.
struct RasterOptions {
  /// The most threads to use. With 0, work runs in the caller's TBB arena: by default, on all
  /// cores.
  int threads = 0;
  /// One of instruction_sets(), in any letter case; by default the best.
  std::string instruction_set;
};

/// The instruction sets that this build can use on this machine, best first.
std::vector<std::string> instruction_sets();

/// The fast back end. Keep one between frames to reuse its buffers. One rasterizer draws one frame
/// at a time; separate ones may run at once, on shared scenes and sheets.
class Rasterizer {
 public:
  explicit Rasterizer(const RasterOptions& options = {});
  Rasterizer(Rasterizer&&) noexcept;
  Rasterizer& operator=(Rasterizer&&) noexcept;
  ~Rasterizer();

  /// Each fills `frame`, which has the size of the canvas or the region, with premultiplied RGBA8.
  /// Bytes between its rows are left alone.
  void draw(const Scene& scene, ImageView frame);
  void draw(const Scene& scene, const Region& region, ImageView frame);
  void draw(const Prepared& prepared, ImageView frame);

  /// What is really in use: TBB may allow fewer threads than were asked for.
  int threads() const;
  std::string instruction_set() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The scene, or a region of it, as a picture with straight alpha, ready for save_image.
Image render(const Scene& scene, const RasterOptions& options = {});
Image render(const Scene& scene, const Region& region, const RasterOptions& options = {});

}  // namespace tileref
