#include "arguments.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace tileref::capi {
namespace {

// A caller built for a later release has a longer struct, which will do while it asks for nothing
// new. A member that is added here must be read only from structs that are long enough.
template <class Struct>
const Struct& sized(const Struct* pointer, const char* name) {
  constexpr std::uint64_t kLongest = 1024;
  const std::uint64_t size = required(pointer, name).struct_size;
  if (size < sizeof(Struct) || size > kLongest) {
    throw Error(fmt::format("{}: struct_size must be the struct's size, {}; it is {}", name,
                            sizeof(Struct), size));
  }
  const auto* bytes = reinterpret_cast<const char*>(pointer);
  if (std::any_of(bytes + sizeof(Struct), bytes + size, [](char byte) { return byte != 0; }))
    throw Error(fmt::format("{}: sets a member that tileref {} lacks", name, TILEREF_VERSION));
  return *pointer;
}

}  // namespace

std::string path_of(const char* path) {
  if (required(path, "path") == '\0') throw Error("path: must not be empty");
  return path;
}

MapArguments map_arguments_of(const tileref_load_options* options) {
  if (!options) return {};
  constexpr std::int64_t kLatest = std::int64_t{1} << 53;
  const auto& [size, scale, time, level] = sized(options, "options");
  if (!std::isfinite(scale) || scale < 0)
    throw Error(fmt::format("options: scale must be positive, or 0 for 1; it is {}", scale));
  if (time < 0 || time > kLatest) {
    throw Error(fmt::format("options: time must be from 0 to {}; it is {}", kLatest, time));
  }
  return {.scale = scale == 0 ? 1 : scale, .time = time, .part = {level ? level : ""}};
}

Region region_of(const tileref_region* region, const Scene& scene) {
  return region ? Region{region->x, region->y, region->width, region->height} : scene.canvas();
}

Frame frame_of(const tileref_frame* frame) {
  const auto& [size, width, height, given_stride, flags, byte_count, pixels] =
      sized(frame, "frame");
  if (!pixels) throw Error("frame: pixels must not be null");
  if (width < 1 || height < 1) throw Error(fmt::format("frame: cannot be {}x{}", width, height));
  if (flags & ~std::uint64_t{TILEREF_BGRA | TILEREF_BOTTOM_UP | TILEREF_STRAIGHT_ALPHA})
    throw Error(
        fmt::format("frame: flags {} has one that tileref {} lacks", flags, TILEREF_VERSION));

  const std::uint64_t row = std::uint64_t{4} * width, stride = given_stride ? given_stride : row;
  const std::uint64_t longest = std::numeric_limits<std::ptrdiff_t>::max() / height;
  if (stride < row || stride > longest) {
    throw Error(fmt::format("frame: stride must be from {} bytes, a row, to {}; it is {}", row,
                            longest, stride));
  }
  const std::uint64_t last_row = stride * (height - 1);
  if (byte_count < last_row + row) {
    throw Error(fmt::format("frame: {}x{} pixels with a stride of {} take {} bytes, not {}", width,
                            height, stride, last_row + row, byte_count));
  }
  ImageView view{static_cast<Rgba*>(pixels), width, height, static_cast<std::ptrdiff_t>(stride)};
  if (flags & TILEREF_BOTTOM_UP) view = {view.row(height - 1), width, height, -view.stride};
  return {view, (flags & TILEREF_BGRA) != 0,
          flags & TILEREF_STRAIGHT_ALPHA ? Alpha::straight : Alpha::premultiplied};
}

CheckOptions check_options_of(tileref_contract contract) {
  switch (contract) {
    case TILEREF_EXACT:
      return {};
    case TILEREF_FLOAT:
      return {.shader = ShaderKind::floating};
    case TILEREF_FLOAT_VULKAN_MINIMUM:
      return {.shader = ShaderKind::floating, .profile = Profile::vulkan_minimum};
    default:
      throw Error(fmt::format("contract: must be 0, 1 or 2; it is {}", contract));
  }
}

}  // namespace tileref::capi
