// Private: writing a PNG in bands that are compressed apart, and so can be compressed at once.
#pragma once

#include <tileref/scene/image.h>

#include <memory>
#include <string>

namespace tileref {

struct PngOptions {
  bool has_alpha = true;
  Compression compression = Compression::fast;
};

struct PngBand {
  std::string chunk;        // an IDAT
  std::uint32_t adler = 0;  // of the filtered bytes
  std::size_t filtered_size = 0;
};

/// Compresses one band after another, reusing its buffers.
class PngEncoder {
 public:
  PngEncoder();
  ~PngEncoder();

  PngBand encode(ConstImageView rows, const PngOptions& options);

 private:
  struct Buffers;
  std::unique_ptr<Buffers> buffers_;
};

/// Each call gives the file's next bytes.
class PngFile {
 public:
  static std::string start(int width, int height, const PngOptions& options);
  std::string_view add(const PngBand& band);
  std::string end() const;

 private:
  std::uint32_t adler_ = 1;
};

/// How many rows make a band that is worth a block of its own and still fits the cache.
int band_rows(int width);

}  // namespace tileref
