#include "image/codecs/png_plain.h"

#include <isa-l/igzip_lib.h>
#include <tileref/base/error.h>

#include <memory>

#include "image/codecs/png_filter.h"

namespace tileref {
namespace {

class Inflater {
 public:
  explicit Inflater(std::span<const std::string_view> pieces) : pieces_(pieces) {
    isal_inflate_init(state_.get());
    state_->crc_flag = ISAL_ZLIB;
  }

  /// How many bytes it gave before the stream ended, or -1 if that is damaged or cut short.
  std::int64_t read(std::span<std::uint8_t> out) {
    state_->next_out = out.data();
    state_->avail_out = out.size();
    while (state_->block_state != ISAL_BLOCK_FINISH) {
      const int status = isal_inflate(state_.get());
      // libspng would miss it, where the checksum runs into another chunk.
      if (status == ISAL_INCORRECT_CHECKSUM)
        throw Error("damaged PNG: its pixels fail their checksum");
      if (status != ISAL_DECOMP_OK) return -1;
      if (state_->avail_out == 0 || state_->block_state == ISAL_BLOCK_FINISH) break;
      if (state_->avail_in > 0 || pieces_.empty()) return -1;
      state_->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(pieces_[0].data()));
      state_->avail_in = pieces_[0].size();
      pieces_ = pieces_.subspan(1);
    }
    return std::ssize(out) - state_->avail_out;
  }

 private:
  std::unique_ptr<inflate_state> state_ = std::make_unique<inflate_state>();
  std::span<const std::string_view> pieces_;
};

}  // namespace

bool decode_plain_png(std::span<const std::string_view> data, int channels, ImageView image) {
  if (image.width > PngUnfilter::kMaxWidth) return false;
  const std::int64_t row_bytes = 1 + channels * image.width;
  std::vector<std::uint8_t> band(PngUnfilter::kRows * row_bytes + 1);
  PngUnfilter unfilter(image.width, channels);
  Inflater inflater(data);
  for (int top = 0; top < image.height; top += PngUnfilter::kRows) {
    const int rows = std::min(PngUnfilter::kRows, image.height - top);
    if (inflater.read(std::span(band).first(rows * row_bytes)) != rows * row_bytes ||
        !unfilter.apply(band.data(), image.crop({0, top, image.width, rows})))
      return false;
  }
  return inflater.read(band) == 0;  // reaches the checksum
}

}  // namespace tileref
