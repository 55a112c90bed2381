// Private: an XML element or a JSON object of Tiled's. The two formats mostly use the same names,
// so one reader serves both, and what differs in form is settled here.
#pragma once

#include <tileref/base/detail/file_finder.h>
#include <tileref/base/detail/json.h>
#include <tileref/tilemap/map.h>

#include <functional>
#include <pugixml.hpp>

namespace tileref {

class TiledFile;

class TiledNode {
 public:
  using Visit = std::function<void(const TiledNode&)>;

  const std::filesystem::path& file() const;
  /// Null in an XML file.
  const JsonField* json() const { return json_; }
  /// Empty in a JSON file.
  pugi::xml_node xml() const { return xml_; }
  /// The element's name, or the object's "type".
  std::string kind() const;

  /// Throws Error("file: place: cause"); the place is this node, or its value of that name.
  [[noreturn]] void fail(std::string_view cause, const char* name = nullptr) const;

  // Values are attributes or members. Each getter fails on a wrong type or range, and on a missing
  // value unless there is a fallback. An empty attribute is a missing one.
  bool has(const char* name) const;
  std::string text(const char* name) const;  // empty if missing
  double number(const char* name, std::optional<double> fallback = {}) const;
  std::int64_t integer(const char* name, std::int64_t lowest, std::int64_t highest,
                       std::optional<std::int64_t> fallback = {}) const;
  bool flag(const char* name, bool fallback) const;
  /// The index among `names`; 0 if missing.
  int choice(const char* name, std::initializer_list<std::string_view> names) const;
  std::optional<MapColor> color(const char* name) const;
  /// The file that the value names; empty if it is missing.
  std::filesystem::path path(const char* name) const;

  /// Visits the child element or the member of that name, if there is one.
  void with(const char* name, const Visit& visit) const;
  /// Visits the elements at a path such as "animation/frame" or "*", or the objects in a member.
  void each(std::string_view xml_path, const char* json_name, const Visit& visit) const;

  std::optional<MapImage> image() const;
  std::map<std::string, std::string> properties() const;
  /// Visits a tile layer's chunks, or, in a finite map, the layer.
  void each_chunk(const Visit& visit) const;
  /// Whether a tile layer with no chunks was saved without cells, as the format allows.
  bool omits_cells(bool infinite) const;
  /// The cells of what each_chunk visits. Fails unless there are `count`.
  std::vector<TileId> cells(const TiledNode& layer, std::size_t count) const;

 private:
  friend class TiledFile;
  TiledNode(const TiledFile* file, pugi::xml_node xml, const JsonField* json,
            std::string_view key = {})
      : file_(file), xml_(xml), json_(json), key_(key) {}
  [[noreturn]] void fail_expecting(std::string_view what, const char* name) const;

  const TiledFile* file_;
  pugi::xml_node xml_;
  const JsonField* json_;
  std::string_view key_;  // before Tiled 1.2, a JSON tile's id was its key
};

/// A parsed file, XML or JSON by its first character.
class TiledFile {
 public:
  explicit TiledFile(const std::filesystem::path& path);
  /// From the text that the file had. A map with trailing commas could not be saved again.
  TiledFile(std::filesystem::path path, std::string text, bool trailing_commas = false);
  TiledFile(const TiledFile&) = delete;
  TiledFile& operator=(const TiledFile&) = delete;

  TiledNode root() const {
    return {this, xml_.document_element(), json_ ? &json_->root() : nullptr};
  }

 private:
  friend class TiledNode;

  std::filesystem::path path_;
  mutable FileFinder finder_;
  std::string text_;  // the XML document lives in it
  pugi::xml_document xml_;
  std::optional<JsonFile> json_;
};

}  // namespace tileref
