// Keeping the paths in a map right when it moves.
#include <tileref/base/detail/files.h>
#include <tileref/base/detail/text.h>
#include <tileref/tilemap/detail/level_properties.h>

#include <algorithm>
#include <map>

#include "documents/map_document.h"

namespace tileref {
namespace {

namespace fs = std::filesystem;
using Json = OrderedJson;

// A drive, a URL's scheme, and Tiled's ":/", "qrc:" and "ext:" all end in a colon.
bool is_relative(std::string_view path) {
  const auto end = std::ranges::find_if_not(
      path, [](char c) { return is_letter(c) || is_digit(c) || c == '+' || c == '-' || c == '.'; });
  return !path.empty() && path[0] != '/' && path[0] != '\\' && (end == path.end() || *end != ':');
}

struct MapMove {
  fs::path from, to;                          // folders
  std::map<std::string, std::string> mended;  // as thousands of objects may share a template
};

// Tiled takes an export target of "." for none.
std::string moved(std::string_view key, const std::string& path, MapMove& move) {
  if (!is_relative(path) || (key == "target" && path == ".")) return path;
  std::string& mended = move.mended[path];
  if (!mended.empty()) return mended;
  std::string slashed = path;
  std::ranges::replace(slashed, '\\', '/');
  // Tiled goes by the names alone, and so does the reader where only that finds a file.
  fs::path file = move.from / slashed;
  if (!file_id(file) && file_id(file.lexically_normal())) file = file.lexically_normal();
  return mended =
             real_path(move.to / slashed) == real_path(file) ? path : reference_to(file, move.to);
}

void mend_member(Json& owner, const std::string& key, MapMove& move) {
  const auto path = owner.find(key);
  if (path != owner.end() && path->is_string()) *path = moved(key, *path, move);
}

// Properties, or a list's items. A class's members have no types, but lists among them do.
void mend_typed(Json& list, MapMove& move) {
  if (!list.is_structured()) return;
  for (Json& item : list) {
    const auto is = [&](const char* key, const char* text) {
      return list.is_array() && item.contains(key) && item[key] == text;
    };
    if (is("type", "file") || is("name", kArtProperty)) mend_member(item, "value", move);
    mend_typed(item, move);
  }
}

// Before Tiled 1.2, properties were an object, with their types in another.
void mend_untyped(Json& values, const Json& types, MapMove& move) {
  for (const auto& [name, type] : types.items()) {
    if (type == "file") mend_member(values, name, move);
    if (type.is_object() && values.contains(name))
      mend_untyped(values[name], type, move);  // a tile's
  }
}

void mend_json(Json& owner, MapMove& move) {
  if (!owner.is_object()) return;
  for (const char* key : {"source", "image", "template", "target"}) mend_member(owner, key, move);
  for (const auto& [values, types] :
       {std::pair{"properties", "propertytypes"}, {"tileproperties", "tilepropertytypes"}}) {
    if (owner.contains(values) && owner.contains(types))
      mend_untyped(owner[values], owner[types], move);
  }
  using enum MapChild::Form;
  for (const MapChild& rule : map_children()) {
    if (!owner.contains(rule.key)) continue;
    if (rule.form == properties) mend_typed(owner[rule.key], move);
    if (rule.form == one) mend_json(owner[rule.key], move);
    if (rule.form != list && rule.form != layers) continue;
    for (Json& child : owner[rule.key]) mend_json(child, move);
  }
}

}  // namespace

fs::path real_path(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  return error ? fs::absolute(path).lexically_normal() : real;
}

std::string reference_to(const fs::path& file, const fs::path& folder) {
  const auto climb = [](const fs::path& path) { return std::ranges::count(path, ".."); };
  const fs::path real = real_path(file), direct = real.lexically_proximate(real_path(folder));
  // The links that the caller went through stay, where they work and are no detour.
  const fs::path named =
      fs::absolute(file).lexically_normal().lexically_proximate(folder.lexically_normal());
  const bool works = real_path(folder / named) == real && climb(named) <= climb(direct);
  const std::string path = (works ? named : direct).generic_string();
  return is_relative(path) ? path : "./" + path;  // its first name has a colon
}

void MapDocument::mend_paths(const fs::path& old_folder, const fs::path& folder) {
  MapMove move{old_folder, folder};
  if (format_ == MapFormat::json) return mend_json(json_, move);
  const std::string files =
      std::string("(//property|//item)[@type='file' or @name='") + kArtProperty + "']";
  const std::string query =
      "//tileset/@source | //image/@source | //object/@template | //export/@target | " + files +
      "/@value | " + files + "/text()[normalize-space()]";
  for (const pugi::xpath_node& found : xml_.select_nodes(query.c_str())) {
    if (pugi::xml_attribute path = found.attribute()) {
      path = moved(path.name(), path.value(), move).c_str();
    } else {
      found.node().set_value(moved("value", found.node().value(), move).c_str());
    }
  }
}

}  // namespace tileref
