#include "arguments.h"

#include <fmt/format.h>
#include <tileref/oracle/detail/channels.h>
#include <tileref/scene/detail/engines.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace tileref::capi {
namespace {

// A caller built for an earlier release has a shorter struct, of `first_size` at least. One built
// for a later release has a longer struct, which will do while it asks for nothing new.
template <class Struct>
Struct sized(const Struct* pointer, const char* name, std::size_t first_size = sizeof(Struct)) {
  constexpr std::uint64_t kLongest = 1024;
  const std::uint64_t size = required(pointer, name).struct_size;
  if ((size < sizeof(Struct) && size != first_size) || size > kLongest) {
    throw Error(fmt::format("{}: struct_size must be the struct's size, {}; it is {}", name,
                            sizeof(Struct), size));
  }
  const auto* bytes = reinterpret_cast<const char*>(pointer);
  const std::size_t known = std::min<std::size_t>(size, sizeof(Struct));
  if (std::any_of(bytes + known, bytes + size, [](char byte) { return byte != 0; }))
    throw Error(fmt::format("{}: sets a member that tileref {} lacks", name, TILEREF_VERSION));
  Struct whole{};
  std::memcpy(&whole, bytes, known);
  return whole;
}

template <class Element>
std::span<const Element> array_of(const Element* first, std::uint64_t count, const char* name) {
  return {count > 0 ? &required(first, name) : nullptr, count};
}

Engine engine_of(std::string_view name) {
  const auto* found = std::ranges::find(kEngineNames, name);
  if (found != kEngineNames.end()) return static_cast<Engine>(found - kEngineNames.begin());
  throw Error(fmt::format("options: engine must be one of {}, not \"{}\"",
                          fmt::join(kEngineNames, ", "), name));
}

void set_contract(tileref_contract contract, CheckOptions& options) {
  if (contract < TILEREF_EXACT || contract > TILEREF_FLOAT_VULKAN_MINIMUM)
    throw Error(fmt::format("contract: must be 0, 1 or 2; it is {}", contract));
  options.shader = contract == TILEREF_EXACT ? ShaderKind::exact : ShaderKind::floating;
  if (contract == TILEREF_FLOAT_VULKAN_MINIMUM) options.profile = Profile::vulkan_minimum;
}

}  // namespace

std::string path_of(const char* path) {
  if (required(path, "path") == '\0') throw Error("path: must not be empty");
  return path;
}

MapArguments map_arguments_of(const tileref_load_options* options) {
  if (!options) return {};
  constexpr std::int64_t kLatest = std::int64_t{1} << 53;
  const auto [size, scale, time, level, engine, sheets, sheet_count] =
      sized(options, "options", offsetof(tileref_load_options, engine));
  if (!std::isfinite(scale) || scale < 0)
    throw Error(fmt::format("options: scale must be positive, or 0 for 1; it is {}", scale));
  if (time < 0 || time > kLatest) {
    throw Error(fmt::format("options: time must be from 0 to {}; it is {}", kLatest, time));
  }
  MapArguments arguments{
      .scale = scale == 0 ? 1 : scale, .time = time, .part = {level ? level : ""}};
  if (engine) arguments.overrides.engine = engine_of(engine);
  for (const tileref_sheet& sheet : array_of(sheets, sheet_count, "options: sheets")) {
    const std::string name = &required(sheet.name, "options: a sheet's name");
    arguments.overrides.sheets[name] = with_context("sheet " + name, [&] {
      Image swapped;
      return Sheet(Image(rgba_view_of(frame_of(sheet.image), swapped)));
    });
  }
  return arguments;
}

Region region_of(const tileref_region* region, const Scene& scene) {
  return region ? Region{region->x, region->y, region->width, region->height} : scene.canvas();
}

Frame frame_of(const tileref_frame* frame) {
  const auto [size, width, height, given_stride, flags, byte_count, pixels] = sized(frame, "frame");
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

ConstImageView rgba_view_of(const Frame& frame, Image& copy) {
  if (!frame.is_bgra) return frame.view;
  copy = Image(frame.view);
  swap_red_and_blue(copy);
  return copy;
}

CheckRequest::CheckRequest(const tileref_check_options* given, const Scene& scene) {
  const tileref_check_options whole = given ? sized(given, "options") : tileref_check_options{};
  if (whole.contract) set_contract(*whole.contract, options);
  options.region = region_of(whole.region, scene);
  for (const tileref_region& part : array_of(whole.ignore, whole.ignore_count, "options: ignore"))
    ignore.push_back(region_of(&part, scene));
  options.ignore = ignore;
  if (whole.mask)
    options.mask = with_context("mask", [&] { return rgba_view_of(frame_of(whole.mask), mask); });
}

}  // namespace tileref::capi
