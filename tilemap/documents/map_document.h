// Private: a Tiled map's whole text, to be edited with the least change to it.
#pragma once

#include "documents/map_element.h"
#include "documents/map_paths.h"

namespace tileref {

enum class MapFormat : std::uint8_t { tmx, json };

class MapDocument {
 public:
  /// `text` is a map that the reader has accepted.
  explicit MapDocument(std::string text) { parse(std::move(text)); }

  void mend_paths(const MapMove& move);
  /// Ends the life of all elements, unless it is in that format already.
  void convert_to(MapFormat format);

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
