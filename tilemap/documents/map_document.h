// Private: a Tiled map's whole text, to be edited with the least change to it.
#pragma once

#include <tileref/tilemap/grid.h>

#include <filesystem>

#include "documents/map_forms.h"

namespace tileref {

/// As TMX names them. With no encoding, each cell is an element.
struct CellEncoding {
  std::string encoding = "base64";
  std::string compression = "zlib";  ///< which every release of Tiled reads
};

/// An XML element or a JSON object, which is to writing what TiledNode is to reading. It is a
/// handle, and stays good through any edit but its own removal.
class MapElement {
 public:
  enum class List : std::uint8_t { layers, tilesets, objects, properties };

  MapElement() = default;
  explicit MapElement(pugi::xml_node element) : xml_(element) {}
  explicit MapElement(OrderedJson& object) : json_(object.get_ptr<OrderedJson::object_t*>()) {}

  bool operator==(const MapElement&) const = default;
  explicit operator bool() const { return json_ || xml_; }

  /// Of a layer: its element's name.
  std::string kind() const;
  /// Empty if it is missing.
  std::string text(const char* name) const;
  double number(const char* name, double fallback = 0) const;
  /// Throws Error for text that the format cannot hold.
  void set(const char* name, const OrderedJson& value) const;

  std::vector<MapElement> list(List list) const;
  /// Adds a tile layer, a tileset or a property, with no values yet.
  MapElement append(List list) const;
  MapElement copy_layer(MapElement child) const;
  /// Takes `child` from `parent`, which may be this, and puts it after `sibling`, or first if that
  /// is null.
  void adopt(List list, MapElement child, MapElement parent, MapElement sibling) const;
  void remove(List list, MapElement child) const;

  MapElement property(const char* name) const;  ///< null if it is missing
  void set_property(const char* name, const std::string& value, const char* type = "string") const;
  void remove_property(const char* name) const;

  void set_image(const std::string& reference, glm::ivec2 size) const;

  CellEncoding cell_encoding() const;
  bool has_chunks() const;
  /// Any chunks become one block, whose first cell is `corner`.
  void set_cells(const Grid& gids, glm::ivec2 corner, const CellEncoding& format) const;

 private:
  OrderedJson* member(const char* name) const;
  OrderedJson& add_member(const char* name) const;
  void erase(const char* name) const;
  OrderedJson& json_list(List list) const;
  pugi::xml_node xml_list(List list) const;
  pugi::xml_node xml_before(List list, MapElement sibling) const;

  pugi::xml_node xml_;
  OrderedJson::object_t* json_ = nullptr;  // which stays in place when its value is moved
};

/// A layer, after the map and the groups around it.
using LayerPath = std::vector<MapElement>;

/// The layers and groups in the last of `path`, bottom first: all, or those of one kind.
std::vector<LayerPath> layers_in(LayerPath path, std::string_view kind = {});

/// Absolute, with no ".", ".." or links.
std::filesystem::path real_path(const std::filesystem::path& path);

/// How a map in `folder` names a file. After a link, ".." leads somewhere else than it seems to, so
/// this is right for the folder that the map is really in.
std::string reference_to(const std::filesystem::path& file, const std::filesystem::path& folder);

enum class MapFormat : std::uint8_t { tmx, json };

class MapDocument {
 public:
  /// `text` is a map that the reader has accepted.
  explicit MapDocument(std::string text) { parse(std::move(text)); }

  MapFormat format() const { return format_; }
  void mend_paths(const std::filesystem::path& old_folder, const std::filesystem::path& folder);
  /// To the other format. Ends the life of all elements.
  void convert();

  MapElement root();
  /// The text that it came from, if nothing has changed.
  std::string text() const;

 private:
  void parse(std::string text);
  std::string xml_as_text() const;

  MapFormat format_ = MapFormat::json;
  std::string text_;
  pugi::xml_document xml_;
  std::string unedited_xml_;  // as xml_as_text spells it
  OrderedJson json_, unedited_json_;
};

}  // namespace tileref
