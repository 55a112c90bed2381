// Private: an XML element or a JSON object of a Tiled map, to be changed. It is to writing what
// TiledNode is to reading, and expects a map that the reader has accepted.
#pragma once

#include <tileref/tilemap/level.h>

#include <pugixml.hpp>
#include <span>
#include <string>
#include <vector>

#include "documents/json_text.h"

namespace tileref {

struct CellEncoding {
  enum class Form : std::uint8_t { numbers, xml_tiles, base64 };

  Form form = Form::base64;
  std::string compression = "zlib";  ///< which every release of Tiled reads
};

/// A handle, which stays good through any edit but its own removal.
class MapElement {
 public:
  enum class List : std::uint8_t { layers, tilesets, objects, properties };

  MapElement() = default;
  explicit MapElement(pugi::xml_node element) : xml_(element) {}
  explicit MapElement(OrderedJson& object) : json_(object.get_ptr<OrderedJson::object_t*>()) {}

  bool operator==(const MapElement&) const = default;
  explicit operator bool() const { return json_ || xml_; }

  /// Of a layer: one of kLayerElements.
  std::string kind() const;
  /// Empty if it is missing.
  std::string text(const char* name) const;
  double number(const char* name) const;  ///< 0 if it is missing
  /// Throws Error for text that the format cannot hold.
  void set(const char* name, const OrderedJson& value) const;

  std::vector<MapElement> list(List list) const;
  /// Adds a tile layer, a tileset or a property, with no values yet.
  MapElement append(List list) const;
  MapElement append_copy(List list, MapElement original) const;
  /// Takes `child` from `parent`, which may be this, and puts it after `sibling`, or first if that
  /// is null.
  void adopt(List list, MapElement child, MapElement parent, MapElement sibling) const;
  void remove(List list, MapElement child) const;

  void set_property(const char* name, const std::string& value, const char* type = "string") const;
  void remove_property(const char* name) const;

  void set_image(const std::string& reference, glm::ivec2 size) const;

  CellEncoding cell_encoding() const;
  void set_cells(const Grid& gids, const CellEncoding& encoding) const;

 private:
  OrderedJson* member(const char* name) const;
  OrderedJson& add_member(const char* name) const;
  void erase(const char* name) const;
  OrderedJson& json_list(List list) const;
  pugi::xml_node xml_list(List list) const;
  pugi::xml_node xml_before(List list, MapElement sibling) const;
  MapElement last(List list) const;
  MapElement property(const char* name) const;

  pugi::xml_node xml_;
  OrderedJson::object_t* json_ = nullptr;  // which stays in place when its value is moved
};

/// A layer, after the map and the groups around it.
using LayerPath = std::vector<MapElement>;

/// All the layers and groups of a map, bottom first.
std::vector<LayerPath> layers_in(MapElement map);

}  // namespace tileref
