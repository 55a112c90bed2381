#include "documents/map_paths.h"

#include <tileref/base/detail/text.h>
#include <tileref/tilemap/detail/level_properties.h>

#include <algorithm>

#include "documents/map_forms.h"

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

std::string moved(std::string path, const MapMove& move) {
  if (!is_relative(path)) return path;
  std::ranges::replace(path, '\\', '/');
  return reference_to(move.from / path, move.to);
}

// Tiled takes an export target of "." for none.
bool is_unset_target(std::string_view name, std::string_view path) {
  return name == "target" && path == ".";
}

void mend_member(Json& owner, const std::string& key, const MapMove& move) {
  const auto path = owner.find(key);
  if (path == owner.end() || !path->is_string()) return;
  if (!is_unset_target(key, path->get<std::string>())) *path = moved(*path, move);
}

// Properties, or a list's items. A class's members have no types, but lists among them do.
void mend_typed(Json& list, const MapMove& move) {
  if (!list.is_structured()) return;
  for (Json& item : list) {
    if (list.is_object() || !item.contains("value")) {
      mend_typed(item, move);
      continue;
    }
    const auto is = [&](const char* key, const char* text) {
      return item.contains(key) && item[key] == text;
    };
    if (is("type", "file") || is("name", kArtProperty)) mend_member(item, "value", move);
    mend_typed(item["value"], move);
  }
}

// Before Tiled 1.2, properties were an object, with their types in another.
void mend_untyped(Json& values, const Json& types, const MapMove& move) {
  for (const auto& [name, type] : types.items()) {
    if (type == "file") mend_member(values, name, move);
    if (type.is_object() && values.contains(name))
      mend_untyped(values[name], type, move);  // a tile's
  }
}

}  // namespace

fs::path full_path(const fs::path& path) { return fs::absolute(path).lexically_normal(); }

std::string reference_to(const fs::path& file, const fs::path& folder) {
  const std::string path = full_path(file).lexically_proximate(folder).generic_string();
  return is_relative(path) ? path : "./" + path;  // its first name has a colon
}

void mend_paths(pugi::xml_node map, const MapMove& move) {
  const std::string files =
      std::string("(//property|//item)[@type='file' or @name='") + kArtProperty + "']";
  const std::string query =
      "//tileset/@source | //image/@source | //object/@template | //export/@target | " + files +
      "/@value | " + files + "/text()[normalize-space()]";
  for (const pugi::xpath_node& found : map.select_nodes(query.c_str())) {
    if (pugi::xml_attribute path = found.attribute()) {
      if (!is_unset_target(path.name(), path.value())) path = moved(path.value(), move).c_str();
    } else {
      found.node().set_value(moved(found.node().value(), move).c_str());
    }
  }
}

void mend_paths(Json& map, const MapMove& move) {
  if (!map.is_object()) return;
  for (const char* key : {"source", "image", "template", "target"}) mend_member(map, key, move);
  for (const auto& [values, types] :
       {std::pair{"properties", "propertytypes"}, {"tileproperties", "tilepropertytypes"}}) {
    if (map.contains(values) && map.contains(types)) mend_untyped(map[values], map[types], move);
  }
  for (const MapChild& rule : map_children()) {
    const auto member = map.find(rule.key);
    if (member == map.end()) continue;
    if (rule.form == MapChild::Form::properties) {
      mend_typed(*member, move);
    } else if (rule.form == MapChild::Form::one) {
      mend_paths(*member, move);
    } else if (rule.form == MapChild::Form::list || rule.form == MapChild::Form::layers) {
      for (Json& child : *member) mend_paths(child, move);
    }
  }
}

}  // namespace tileref
