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

/// Turns bands of rows into IDAT chunks, reusing its buffers.
class PngBand {
 public:
  PngBand();
  ~PngBand();

  void encode(ConstImageView rows, const PngOptions& options);

 private:
  friend class PngFile;
  struct Buffers;
  std::unique_ptr<Buffers> buffers_;
  std::string_view chunk_;
  std::uint32_t adler_ = 0;  // of the filtered bytes
  std::size_t filtered_size_ = 0;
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
