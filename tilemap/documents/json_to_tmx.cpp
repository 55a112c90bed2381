// A whole JSON map as TMX. Strings and numbers that Tiled does not know become attributes.
#include <fmt/format.h>
#include <tileref/base/detail/text.h>
#include <tileref/base/error.h>

#include <algorithm>
#include <sstream>

#include "documents/map_forms.h"

namespace tileref {
namespace {

using Json = OrderedJson;
using Form = MapChild::Form;

// Removes a member, so that those left at the end are the attributes. Null if there is none.
Json take(Json& object, const char* key) {
  const auto member = object.find(key);
  if (member == object.end()) return {};
  Json value = std::move(*member);
  object.erase(member);
  return value;
}

// JSON has an empty string where TMX has no attribute.
Json take_unless_empty(Json& object, const char* key) {
  Json value = take(object, key);
  return value.is_string() && value.get_ref<std::string&>().empty() ? Json() : value;
}

bool is_xml_name(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return c == '-' || c == '.' || c == ':'; }, '0');
  return is_identifier(name);
}

void add_attribute(pugi::xml_node element, const std::string& name, const Json& value) {
  if (value.is_null()) return;
  with_context(fmt::format("{}: \"{:.60}\"", element.path(), name), [&] {
    if (!is_xml_name(name)) throw Error("TMX cannot hold this name");
    std::string text;
    if (value.is_array() && (name == "terrain" || name == "wangid")) {
      for (const Json& item : value) text += (item == -1 ? "" : xml_text(item)) + ',';
      if (!text.empty()) text.pop_back();
    } else {
      text = xml_text(value);
    }
    element.append_attribute(name.c_str()) = text.c_str();
  });
}

void add_attributes(pugi::xml_node element, const Json& object) {
  for (const auto& [name, value] : object.items()) add_attribute(element, name, value);
}

// For a class's members, which have none in JSON.
const char* type_of(const Json& value) {
  if (value.is_structured()) return value.is_array() ? "list" : "class";
  if (value.is_number()) return value.is_number_float() ? "float" : "int";
  return value.is_boolean() ? "bool" : "string";
}

void add_properties(pugi::xml_node owner, Json list);

void fill_property(pugi::xml_node element, Json property) {
  Json value = take(property, "value");
  property.emplace("type", type_of(value));
  if (property["type"] == "string") property.erase("type");
  add_attributes(element, property);
  if (value.is_object()) {
    add_properties(element, listed_properties(value, {}));
  } else if (value.is_array()) {
    for (Json& item : value) {
      const bool is_typed = item.contains("type") && item.contains("value");
      fill_property(element.append_child("item"), is_typed ? item : Json{{"value", item}});
    }
  } else {
    add_attribute(element, "value", value.is_boolean() ? Json(value.dump()) : value);
  }
}

void add_properties(pugi::xml_node owner, Json list) {
  if (list.empty()) return;
  pugi::xml_node element = owner.append_child("properties");
  for (Json& property : list) fill_property(element.append_child("property"), std::move(property));
}

void add_image(pugi::xml_node owner, Json& object) {
  Json transparent = take(object, "transparentcolor");
  if (transparent.is_string() && transparent.get<std::string>().starts_with('#')) {
    transparent = transparent.get<std::string>().substr(1);
  }
  const Json image = {{"format", take(object, "imageformat")},
                      {"source", take_unless_empty(object, "image")},
                      {"trans", transparent},
                      {"width", take(object, "imagewidth")},
                      {"height", take(object, "imageheight")}};
  if (!std::ranges::all_of(image, &Json::is_null))
    add_attributes(owner.append_child("image"), image);
}

void add_cells(pugi::xml_node layer, Json& object) {
  const Json cells = take(object, "data"), compression = take_unless_empty(object, "compression");
  object.erase("encoding");
  if (cells.is_null()) return;
  pugi::xml_node data = layer.append_child("data");
  add_attribute(data, "encoding", cells.is_string() ? "base64" : "csv");
  if (cells.is_string()) add_attribute(data, "compression", compression);
  data.text() =
      (cells.is_string() ? xml_text(cells)
                         : csv_text(cells.get<std::vector<std::uint32_t>>(), object["width"]))
          .c_str();
}

void add_points(pugi::xml_node shape, const Json& points) {
  std::vector<std::string> pairs;
  for (const Json& point : points) {
    pairs.push_back(xml_text(point.value("x", 0.0)) + ',' + xml_text(point.value("y", 0.0)));
  }
  add_attribute(shape, "points", fmt::format("{}", fmt::join(pairs, " ")));
}

// Before Tiled 1.2, tiles and properties were objects, with their types apart.
void modernise(Json& object) {
  const auto is_old = [&](const char* key) {
    return object.contains(key) && object[key].is_object();
  };
  const Json types = take(object, "propertytypes");
  if (is_old("properties")) object["properties"] = listed_properties(object["properties"], types);
  if (!is_old("tiles") && !is_old("tileproperties")) return;
  Json tiles = take(object, "tiles"), tile_types = take(object, "tilepropertytypes");
  const Json properties = take(object, "tileproperties");
  for (const auto& [id, values] : properties.items()) {
    tiles[id]["properties"] = listed_properties(values, tile_types[id]);
  }
  for (const auto& [id, tile] : tiles.items()) {
    tile["id"] = json_number(id);
    object["tiles"].push_back(tile);
  }
}

void fill_element(pugi::xml_node element, Json object);

void add_child(pugi::xml_node parent, const MapChild& rule, Json& object) {
  if (rule.form == Form::image) return add_image(parent, object);
  if (rule.form == Form::cells) return add_cells(parent, object);
  Json member = take(object, rule.key);
  if (member.is_null() || member == false) return;
  if (rule.form == Form::properties) {
    add_properties(parent, std::move(member));
  } else if (rule.form == Form::one) {
    fill_element(parent.append_child(rule.element), std::move(member));
  } else if (rule.form == Form::flag) {
    parent.append_child(rule.element);
  } else if (rule.form == Form::points) {
    add_points(parent.append_child(rule.element), member);
  } else {
    if (rule.wrapper) parent = parent.append_child(rule.wrapper);
    for (Json& item : member) {
      const std::string name = rule.form == Form::layers
                                   ? layer_element_of(lowercase(item.value("type", "")))
                                   : rule.element;
      fill_element(parent.append_child(name.c_str()), std::move(item));
    }
  }
}

void fill_element(pugi::xml_node element, Json object) {
  if (!object.is_object()) {
    throw Error(fmt::format("{}: expected an object, not {:.60}", element.path(), object.dump()));
  }
  const std::string_view name = element.name();
  if (name == "map" || name == "tileset" || is_one_of(name, kLayerElements)) object.erase("type");
  modernise(object);
  for (const MapChild& rule : map_children()) {
    if (rule.belongs_in(name)) add_child(element, rule, object);
  }
  if (name == "text" && object.contains("text"))
    element.text() = xml_text(take(object, "text")).c_str();
  add_attributes(element, object);
}

}  // namespace

std::string json_to_tmx(const Json& map) {
  pugi::xml_document document;
  add_attributes(document.append_child(pugi::node_declaration),
                 {{"version", "1.0"}, {"encoding", "UTF-8"}});
  fill_element(document.append_child("map"), map);
  std::ostringstream text;
  document.save(text, " ");
  return std::move(text).str();
}

}  // namespace tileref
