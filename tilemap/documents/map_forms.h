// Private: how the same map is spelled in TMX and in JSON.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <span>
#include <string>
#include <string_view>

namespace tileref {

using OrderedJson = nlohmann::ordered_json;

/// Whether `word` is among `words`, which have spaces between them.
bool is_one_of(std::string_view word, std::string_view words);

/// A kind of child element, and the member that holds it in JSON.
struct MapChild {
  enum class Form : std::uint8_t {
    one,         ///< an object
    list,        ///< an array of objects
    layers,      ///< the same, of the kinds in kLayerElements
    properties,  ///< the same, with typed values
    flag,        ///< true, for an empty element
    points,      ///< an array of points
    image,       ///< members of the parent
    cells,       ///< members of the parent
  };

  std::string_view parents;  ///< elements' names, with spaces between; empty for any
  const char* element;
  const char* key;
  Form form;
  const char* wrapper = nullptr;  ///< the element around a list

  bool belongs_in(std::string_view name) const {
    return parents.empty() || is_one_of(name, parents);
  }
};

/// In the order that Tiled needs them in TMX.
std::span<const MapChild> map_children();

inline constexpr std::string_view kLayerElements = "layer objectgroup imagelayer group";
/// The "type" of a tile layer. Those of the other layers are their elements' names.
inline constexpr const char* kTileLayerType = "tilelayer";
inline std::string layer_element_of(const std::string& type) {
  return type == kTileLayerType ? "layer" : type;
}

/// A number, a string or a boolean as TMX has it. Throws Error for what XML cannot hold.
std::string xml_text(const OrderedJson& value);
/// Null if the text is not a finite number.
OrderedJson json_number(std::string_view text);
/// A layer's cells, a row to a line.
std::string csv_text(std::span<const std::uint32_t> gids, std::size_t width);

/// The array that Tiled has written since 1.2, from the two objects that it wrote before.
OrderedJson listed_properties(const OrderedJson& values, const OrderedJson& types);

/// One value to a line, but a layer's cells a row to a line and other lists of numbers on one.
std::string json_text(const OrderedJson& value);
/// `text`, which parses as `before`, changed to parse as `after`. What is the same in both keeps
/// its spelling, layout and comments.
std::string revised_json_text(std::string_view text, const OrderedJson& before,
                              const OrderedJson& after);

// Each throws Error for what the other format cannot hold.
std::string tmx_to_json(const pugi::xml_document& document);
std::string json_to_tmx(const OrderedJson& map);

}  // namespace tileref
