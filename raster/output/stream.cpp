#include <tbb/parallel_pipeline.h>
#include <tileref/base/detail/files.h>
#include <tileref/base/detail/marks.h>
#include <tileref/scene/detail/codecs.h>
#include <tileref/scene/detail/png_write.h>

#include <atomic>
#include <optional>
#include <utility>

#include "output/part_renderer.h"
#include "workers.h"

namespace tileref {
namespace {

using Write = std::function<void(std::string_view)>;

// For all threads' bands together, though at least two threads may work.
constexpr std::int64_t kMostPixelsInFlight = 1 << 24;

class BandStream {
 public:
  BandStream(const Scene& scene, const Region& region, const OutputOptions& options)
      : scene_(scene),
        region_(region),
        options_(options),
        renderer_(scene, region, options),
        rows_(static_cast<int>(std::min<std::int64_t>(
            std::max<std::int64_t>(band_rows(region.width),
                                   renderer_.least_part_pixels() / region.width),
            region.height))),
        count_((region.height - 1) / rows_ + 1),
        workers_(affordable_threads()) {}

  void write_png(const Write& write) {
    const PngOptions png{needs_alpha(), options_.compression};
    PngFile file;
    bool has_started = false;
    stream(
        [&](int /*top*/, ImageView rows) {
          if (png.has_alpha) to_straight_alpha(rows, scene_.color_space);
          return scratch_.local().png.encode(rows, png);
        },
        [&](const PngBand& band) {
          if (!std::exchange(has_started, true))
            write(with_mark(PngFile::start(region_.width, region_.height, png), kPictureMark));
          write(file.add(band));
        });
    write(file.end());
  }

  void write_rgba(const Write& write) {
    stream(
        [&](int /*top*/, ImageView rows) {
          to_straight_alpha(rows, scene_.color_space);
          return encode_image(rows, ImageFormat::rgba);
        },
        write);
  }

  Image whole_picture() {
    Image picture(region_.width, region_.height);
    stream(
        [&](int top, ImageView rows) {
          to_straight_alpha(rows, scene_.color_space);
          return std::copy_n(rows.pixels, rows.width * rows.height, &picture.at(0, top));
        },
        [](const Rgba* /*end*/) {});
    return picture;
  }

 private:
  // Each thread keeps its own, so that only compressed bytes move between cores' caches.
  struct Scratch {
    Image pixels;
    PngEncoder png;
  };

  int affordable_threads() const {
    const std::int64_t affordable =
        std::max<std::int64_t>(2, kMostPixelsInFlight / rows_ / region_.width);
    const int asked = options_.raster.threads;
    return Workers(asked).count() > affordable ? static_cast<int>(affordable) : asked;
  }

  // The header comes first, so the bands are drawn an extra time, until one shows any transparency.
  bool needs_alpha() {
    if (scene_.background.a == 1) return false;  // no blend lowers alpha
    std::atomic<bool> found = false;
    pipeline(
        found, [&](int /*top*/, ImageView rows) { return is_opaque(rows); },
        [&](bool opaque) { found = found || !opaque; });
    return found;
  }

  template <class Encode, class Emit>
  void stream(const Encode& encode, const Emit& emit) {
    double done = 0;
    pipeline(false, encode, [&](const auto& encoded) {
      emit(encoded);
      if (options_.progress) options_.progress(++done / count_);
    });
  }

  // Draws and encodes bands in parallel, and emits them in order.
  template <class Encode, class Emit>
  void pipeline(const std::atomic<bool>& stop, const Encode& encode, const Emit& emit) {
    using Encoded = std::invoke_result_t<Encode, int, ImageView>;
    // Only numbers pass between the filters: after an exception, TBB leaks what is on its way.
    std::vector<std::optional<Encoded>> ring(2 * static_cast<std::size_t>(workers_.count()));
    const auto slot = [&](int top) -> auto& { return ring[top / rows_ % ring.size()]; };
    int next = 0;
    const auto start = [&](tbb::flow_control& flow) {
      if (next == count_ || stop) flow.stop();
      return next++ * rows_;
    };
    const auto work = [&](int top) {
      Image& pixels = scratch_.local().pixels;
      if (pixels.width() == 0) pixels = Image(region_.width, rows_);
      const ImageView rows =
          pixels.view().crop({0, 0, region_.width, std::min(rows_, region_.height - top)});
      renderer_.draw({region_.x, region_.y + top, rows.width, rows.height}, rows);
      slot(top) = encode(top, rows);
      return top;
    };
    const auto finish = [&](int top) { emit(*std::exchange(slot(top), std::nullopt)); };
    workers_.run([&] {
      tbb::parallel_pipeline(
          ring.size(), tbb::make_filter<void, int>(tbb::filter_mode::serial_in_order, start) &
                           tbb::make_filter<int, int>(tbb::filter_mode::parallel, work) &
                           tbb::make_filter<int, void>(tbb::filter_mode::serial_in_order, finish));
    });
  }

  const Scene& scene_;
  Region region_;
  const OutputOptions& options_;
  PartRenderer renderer_;
  int rows_, count_;
  Workers workers_;
  tbb::enumerable_thread_specific<Scratch> scratch_;
};

}  // namespace

void render_to_stream(const Scene& scene, const Region& region, ImageFormat format,
                      const Write& write, const OutputOptions& options) {
  BandStream bands(scene, region, options);
  if (format == ImageFormat::png) return bands.write_png(write);
  if (format == ImageFormat::rgba) return bands.write_rgba(write);
  check_fits_stb(region.width, region.height);
  write(encode_image(bands.whole_picture(), format));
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
