#include <tbb/parallel_pipeline.h>

#include <atomic>

#include "raster/part_renderer.h"
#include "raster/workers.h"
#include "scene/codecs/codecs.h"
#include "scene/codecs/png_write.h"
#include "tilemap/files.h"

namespace tileref {
namespace {

using Write = std::function<void(std::string_view)>;

// For the bands in flight, of which there are still at least two.
constexpr std::int64_t kMostPixelsInFlight = 1 << 24;

class BandStream {
 public:
  BandStream(const Scene& scene, const Region& region, const OutputOptions& options)
      : scene_(scene),
        region_(region),
        options_(options),
        renderer_(scene, region, options),
        workers_(options.raster.threads) {
    const std::int64_t rows = std::max<std::int64_t>(band_rows(region.width),
                                                     renderer_.least_part_pixels() / region.width);
    rows_ = static_cast<int>(std::min<std::int64_t>(rows, region.height));
    count_ = (region.height - 1) / rows_ + 1;
    const std::int64_t affordable =
        std::max<std::int64_t>(2, kMostPixelsInFlight / rows_ / region.width);
    slots_ = std::vector<Slot>(std::min<std::int64_t>(affordable, workers_.count() * 3 / 2));
  }

  void write_png(const Write& write) {
    const PngOptions png{needs_alpha(), options_.compression};
    PngFile file;
    stream(
        [&](Slot& slot) {
          if (png.has_alpha) to_straight_alpha(slot.rows, scene_.color_space);
          slot.png.encode(slot.rows, png);
        },
        [&](const Slot& slot) {
          if (slot.index == 0) write(PngFile::start(region_.width, region_.height, png));
          write(file.add(slot.png));
        });
    write(file.end());
  }

  /// Calls take(y, rows) for each band in order.
  template <class Take>
  void for_each_picture_band(const Take& take) {
    stream([&](Slot& slot) { to_straight_alpha(slot.rows, scene_.color_space); },
           [&](const Slot& slot) { take(slot.index * rows_, slot.rows); });
  }

 private:
  struct Slot {
    int index = -1;
    Image pixels;
    ImageView rows;
    PngBand png;
  };

  // The header comes first, so the bands are drawn an extra time, until one shows any transparency.
  bool needs_alpha() {
    if (scene_.background.a == 1) return false;  // no blend lowers alpha
    std::atomic<bool> found = false;
    pipeline([&] { return found.load(); },
             [&](Slot& slot) {
               if (!is_opaque(slot.rows)) found = true;
             },
             [](const Slot&) {});
    return found;
  }

  template <class Encode, class Emit>
  void stream(const Encode& encode, const Emit& emit) {
    pipeline([] { return false; }, encode,
             [&](const Slot& slot) {
               emit(slot);
               if (options_.progress) options_.progress((slot.index + 1.0) / count_);
             });
  }

  // Bands leave in order, so a band's slot is free again by the time that it comes round.
  template <class Stop, class Encode, class Emit>
  void pipeline(const Stop& stop, const Encode& encode, const Emit& emit) {
    int next = 0;
    const auto start = [&](tbb::flow_control& flow) {
      if (next == count_ || stop()) flow.stop();
      return next++;
    };
    const auto work = [&](int index) {
      Slot& slot = slots_[index % slots_.size()];
      if (slot.pixels.width() == 0) slot.pixels = Image(region_.width, rows_);
      const int top = index * rows_, height = std::min(rows_, region_.height - top);
      slot.index = index;
      slot.rows = slot.pixels.view().crop({0, 0, region_.width, height});
      renderer_.draw({region_.x, region_.y + top, region_.width, height}, slot.rows);
      encode(slot);
      return &slot;
    };
    workers_.run([&] {
      tbb::parallel_pipeline(slots_.size(),
                             tbb::make_filter<void, int>(tbb::filter_mode::serial_in_order, start) &
                                 tbb::make_filter<int, Slot*>(tbb::filter_mode::parallel, work) &
                                 tbb::make_filter<Slot*, void>(tbb::filter_mode::serial_in_order,
                                                               [&](Slot* slot) { emit(*slot); }));
    });
  }

  const Scene& scene_;
  Region region_;
  const OutputOptions& options_;
  PartRenderer renderer_;
  Workers workers_;
  int rows_ = 0, count_ = 0;
  std::vector<Slot> slots_;
};

}  // namespace

void render_to_stream(const Scene& scene, const Region& region, ImageFormat format,
                      const Write& write, const OutputOptions& options) {
  BandStream bands(scene, region, options);
  if (format == ImageFormat::png) return bands.write_png(write);
  if (format == ImageFormat::rgba)
    return bands.for_each_picture_band(
        [&](int /*y*/, ConstImageView rows) { write(encode_image(rows, format)); });
  check_fits_stb(region.width, region.height);
  Image picture(region.width, region.height);
  bands.for_each_picture_band([&](int y, ConstImageView rows) {
    std::copy_n(rows.pixels, rows.width * rows.height, &picture.at(0, y));
  });
  write(encode_image(picture, format));
}

void render_to_file(const Scene& scene, const Region& region, const std::filesystem::path& path,
                    const OutputOptions& options) {
  const ImageFormat format = image_format_of(path);
  OutputFile file(path);
  render_to_stream(
      scene, region, format, [&](std::string_view bytes) { file.write(bytes); }, options);
  file.commit();
}

}  // namespace tileref
