// WebP, through libwebp's decoder of animations, which takes a still image as one frame.
#include <tileref/base/error.h>
#include <tileref/scene/detail/codecs.h>
#include <webp/demux.h>

#include <memory>

namespace tileref {

bool is_webp(std::string_view bytes) {
  return bytes.starts_with("RIFF") && bytes.size() >= 12 && bytes.substr(8, 4) == "WEBP";
}

Image decode_webp(std::string_view bytes, const SizeCheck& check_size) {
  const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
  int width = 0, height = 0;
  if (!WebPGetInfo(data.bytes, data.size, &width, &height))
    throw Error("damaged WebP: its header is not valid");
  check_size(width, height);
  const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder(
      WebPAnimDecoderNew(&data, nullptr), WebPAnimDecoderDelete);
  std::uint8_t* pixels = nullptr;
  int milliseconds = 0;
  if (!decoder || !WebPAnimDecoderGetNext(decoder.get(), &pixels, &milliseconds))
    throw Error("damaged WebP: its pixels are cut short or not valid");
  return Image(ConstImageView{reinterpret_cast<const Rgba*>(pixels), width, height});
}

}  // namespace tileref
