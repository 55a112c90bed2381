#include <fmt/core.h>
#include <tileref/base/detail/files.h>
#include <tileref/base/error.h>
#include <tileref/oracle/capture.h>
#include <tileref/oracle/detail/channels.h>

namespace tileref {

Image read_raw(std::span<const std::byte> bytes, const RawLayout& layout) {
  const auto [width, height, order, given_stride, bottom_up] = layout;
  if (width < 1 || height < 1) throw Error(fmt::format("a capture cannot be {}x{}", width, height));
  const std::size_t row = sizeof(Rgba) * width, stride = given_stride ? given_stride : row;
  if (stride < row || stride > kMaxFileBytes) {
    throw Error(fmt::format("stride: must be from {} bytes, a row of {} pixels, to {}; it is {}",
                            row, width, kMaxFileBytes, stride));
  }
  if (bytes.size() != stride * height && bytes.size() != stride * (height - 1) + row) {
    const std::size_t likely = bytes.size() % height == 0 ? bytes.size() / height : 0;
    throw Error(fmt::format("{}x{} pixels with a stride of {} take {} bytes, not {}{}", width,
                            height, stride, stride * height, bytes.size(),
                            likely >= row ? fmt::format("; is the stride {}?", likely) : ""));
  }
  const auto step = static_cast<std::ptrdiff_t>(stride);
  const std::byte* top = bytes.data() + (bottom_up ? step * (height - 1) : 0);
  Image image(
      ConstImageView{reinterpret_cast<const Rgba*>(top), width, height, bottom_up ? -step : step});
  if (order == ChannelOrder::bgra) swap_red_and_blue(image);
  return image;
}

Image load_raw(const std::filesystem::path& path, const RawLayout& layout) {
  const std::string bytes = read_file(path);
  return with_context(path, [&] { return read_raw(std::as_bytes(std::span(bytes)), layout); });
}

}  // namespace tileref
