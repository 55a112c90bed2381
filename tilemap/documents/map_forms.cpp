#include "documents/map_forms.h"

#include <fmt/format.h>
#include <tileref/base/error.h>
#include <tileref/tilemap/detail/map_readers.h>

#include <algorithm>
#include <cmath>

namespace tileref {

using Json = OrderedJson;

std::span<const MapChild> map_children() {
  using enum MapChild::Form;
  static constexpr MapChild kChildren[] = {
      {"map tileset", "editorsettings", "editorsettings", one},
      {"editorsettings", "chunksize", "chunksize", one},
      {"editorsettings", "export", "export", one},
      {"tileset", "tileoffset", "tileoffset", one},
      {"tileset", "grid", "grid", one},
      {"tileset", "transformations", "transformations", one},
      {"", "properties", "properties", properties},
      {"tileset tile imagelayer", "image", "image", image},
      {"tileset", "terrain", "terrains", list, "terraintypes"},
      {"tileset", "tile", "tiles", list},
      {"tileset", "wangset", "wangsets", list, "wangsets"},
      {"tile", "objectgroup", "objectgroup", one},
      {"tile", "frame", "animation", list, "animation"},
      {"wangset", "wangcolor", "colors", list},
      {"wangset", "wangedgecolor", "edgecolors", list},
      {"wangset", "wangcornercolor", "cornercolors", list},
      {"wangset", "wangtile", "wangtiles", list},
      {"map", "tileset", "tilesets", list},
      {"map group", "", "layers", layers},
      {"layer", "data", "data", cells},
      {"objectgroup", "object", "objects", list},
      {"object", "ellipse", "ellipse", flag},
      {"object", "capsule", "capsule", flag},
      {"object", "point", "point", flag},
      {"object", "polygon", "polygon", points},
      {"object", "polyline", "polyline", points},
      {"object", "text", "text", one},
  };
  return kChildren;
}

bool is_one_of(std::string_view word, std::string_view words) {
  for (std::size_t start = 0, end = 0; start < words.size(); start = end + 1) {
    end = std::min(words.find(' ', start), words.size());
    if (words.substr(start, end - start) == word) return true;
  }
  return false;
}

std::string xml_text(const Json& value) {
  if (value.is_boolean()) return value == true ? "1" : "0";
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());
  if (value.is_number()) return value.dump();
  const auto is_control = [](unsigned char c) {
    return c < ' ' && c != '\t' && c != '\n' && c != '\r';
  };
  if (!value.is_string() || std::ranges::any_of(value.get_ref<const std::string&>(), is_control)) {
    throw Error(fmt::format("TMX cannot hold the value {:.60}", value.dump()));
  }
  return value;
}

Json json_number(std::string_view text) {
  constexpr double kLargestExactInteger = 0x1p53;
  const double number = parse_number(text);
  if (!std::isfinite(number)) return {};
  if (number != std::floor(number) || std::abs(number) > kLargestExactInteger) return number;
  return static_cast<std::int64_t>(number);
}

std::string csv_text(std::span<const std::uint32_t> gids, std::size_t width) {
  std::string text;
  for (std::size_t at = 0; at < gids.size(); at += width) {
    text += fmt::format("{}\n{}", at > 0 ? "," : "", fmt::join(gids.subspan(at, width), ","));
  }
  return text + '\n';
}

Json listed_properties(const Json& values, const Json& types) {
  Json list = Json::array();
  for (const auto& [name, value] : values.items()) {
    Json property = {{"name", name}, {"value", value}};
    if (types.contains(name)) property["type"] = types[name];
    list.push_back(std::move(property));
  }
  return list;
}

}  // namespace tileref
