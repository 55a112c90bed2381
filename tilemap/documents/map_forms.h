// Private: how the same map is spelled in TMX and in JSON.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <pugixml.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "documents/json_text.h"

namespace tileref {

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

  bool belongs_in(std::string_view parent) const;
};

/// In the order that Tiled needs them in TMX.
std::span<const MapChild> map_children();

inline constexpr std::array<std::string_view, 4> kLayerElements = {"layer", "objectgroup",
                                                                   "imagelayer", "group"};
/// The "type" of a tile layer. Those of the other layers are their elements' names.
inline constexpr const char* kTileLayerType = "tilelayer";
bool is_layer_element(std::string_view name);
std::string layer_element_of(const std::string& type);

/// Whether `word` is among `words`, which have spaces between them.
bool is_one_of(std::string_view word, std::string_view words);

/// Throws Error if the text is not UTF-8.
void check_utf8(const std::string& text);
/// A number, a string or a boolean as TMX has it. Throws Error for what XML cannot hold.
std::string xml_text(const OrderedJson& value);
/// Null if the text is not a finite number.
OrderedJson json_number(std::string_view text);
/// An element's own text, joined across comments.
std::string text_in(pugi::xml_node element);
/// A layer's cells, a row to a line.
std::string csv_text(std::span<const std::uint32_t> gids, std::size_t width);

/// The array that Tiled has written since 1.2, from the two objects that it wrote before.
OrderedJson listed_properties(const OrderedJson& values, const OrderedJson& types);

// Each throws Error for what the other format cannot hold.
std::string tmx_to_json(const pugi::xml_document& document);
std::string json_to_tmx(const OrderedJson& map);

}  // namespace tileref
