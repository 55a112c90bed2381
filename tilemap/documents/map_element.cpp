#include <fmt/core.h>
#include <tileref/base/detail/text.h>
#include <tileref/tilemap/detail/tile_data.h>

#include <algorithm>
#include <array>

#include "documents/map_document.h"

namespace tileref {
namespace {

using Json = OrderedJson;
using List = MapElement::List;

// In List's order.
constexpr std::array kListKeys = {"layers", "tilesets", "objects", "properties"};
constexpr std::array kListElements = {"layer", "tileset", "object", "property"};

bool is_element(pugi::xml_node node) { return node.type() == pugi::node_element; }

// The XML keeps its white space as nodes, so new elements bring their own, a space to a level.
std::string new_line_for(pugi::xml_node element) {
  std::string text = "\n";
  while (is_element(element = element.parent())) text += ' ';
  return text;
}

pugi::xml_node indented(pugi::xml_node element) {
  pugi::xml_node parent = element.parent();
  parent.insert_child_before(pugi::node_pcdata, element).set_value(new_line_for(element).c_str());
  if (!element.next_sibling()) {
    parent.append_child(pugi::node_pcdata).set_value(new_line_for(parent).c_str());
  }
  return element;
}

void unindent(pugi::xml_node element) {
  const pugi::xml_node space = element.previous_sibling();
  if (space.type() != pugi::node_pcdata) return;
  if (std::string_view(space.value()).find_first_not_of(" \t\r\n") == std::string_view::npos) {
    element.parent().remove_child(space);
  }
}

// First, if `before` is null.
pugi::xml_node insert(pugi::xml_node parent, const char* name, pugi::xml_node before) {
  return indented(before ? parent.insert_child_after(name, before) : parent.prepend_child(name));
}

pugi::xml_node element_from(pugi::xml_node node) {
  while (node && !is_element(node)) node = node.previous_sibling();
  return node;
}

pugi::xml_node child_of(pugi::xml_node parent, const char* name) {
  const pugi::xml_node child = parent.child(name);
  return child ? child : insert(parent, name, element_from(parent.last_child()));
}

Json::iterator position_in(Json& list, MapElement child) {
  return std::find_if(list.begin(), list.end(),
                      [&](Json& item) { return MapElement(item) == child; });
}

}  // namespace

Json* MapElement::member(const char* name) const {
  const auto found = json_->find(name);
  return found == json_->end() ? nullptr : &found->second;
}

// A new one goes in by the alphabet, as Tiled's do. Left to grow, the library's object would copy
// its values, which handles point into.
Json& MapElement::add_member(const char* name) const {
  if (Json* existing = member(name)) return *existing;
  Json::object_t grown;
  grown.reserve(json_->size() + 1);
  for (auto& [key, value] : *json_) {
    if (key > name) grown.emplace(name, nullptr);
    grown.emplace(key, std::move(value));
  }
  json_->swap(grown);
  return (*json_)[name];
}

void MapElement::erase(const char* name) const {
  json_ ? void(json_->erase(name)) : void(pugi::xml_node(xml_).remove_attribute(name));
}

std::string MapElement::kind() const {
  return json_ ? layer_element_of(lowercase(text("type"))) : xml_.name();
}

std::string MapElement::text(const char* name) const {
  if (!json_) return xml_.attribute(name).value();
  const Json* value = member(name);
  if (!value || value->is_null()) return "";
  return value->is_string() ? value->get<std::string>() : value->dump();
}

double MapElement::number(const char* name, double fallback) const {
  const Json value = json_number(text(name));
  return value.is_null() ? fallback : value.get<double>();
}

void MapElement::set(const char* name, const Json& value) const {
  const auto shown = [&](auto on_error) { return value.dump(-1, ' ', false, on_error); };
  if (shown(Json::error_handler_t::replace) != shown(Json::error_handler_t::ignore))
    throw Error(fmt::format("{:.60} is not UTF-8", shown(Json::error_handler_t::replace)));
  if (json_) {
    add_member(name) = value;
    return;
  }
  if (!xml_.attribute(name)) pugi::xml_node(xml_).append_attribute(name);
  xml_.attribute(name) = xml_text(value).c_str();
}

std::vector<MapElement> MapElement::list(List list) const {
  std::vector<MapElement> items;
  if (json_) {
    Json* array = member(kListKeys[int(list)]);
    if (!array || !array->is_structured()) return items;
    for (Json& item : *array) {
      if (item.is_object()) items.emplace_back(item);
    }
    return items;
  }
  for (const pugi::xml_node child : list == List::properties ? xml_.child("properties") : xml_) {
    const std::string_view name = child.name();
    const bool belongs =
        list == List::layers ? is_one_of(name, kLayerElements) : name == kListElements[int(list)];
    if (is_element(child) && belongs) items.emplace_back(child);
  }
  return items;
}

Json& MapElement::json_list(List list) const {
  if (const Json* old = member("properties"); list == List::properties && old && old->is_object()) {
    const Json* types = member("propertytypes");
    add_member("properties") = listed_properties(*old, types ? *types : Json());
    erase("propertytypes");
  }
  Json& array = add_member(kListKeys[int(list)]);
  if (array.is_null()) array = Json::array();
  return array;
}

pugi::xml_node MapElement::xml_list(List list) const {
  if (list != List::properties) return xml_;
  return xml_.child("properties") ? xml_.child("properties") : insert(xml_, "properties", {});
}

// The element that an item follows. Tilesets come before all layers.
pugi::xml_node MapElement::xml_before(List list, MapElement sibling) const {
  if (sibling) return sibling.xml_;
  std::vector<MapElement> later = this->list(list);
  if (later.empty() && list == List::tilesets) later = this->list(List::layers);
  return element_from(later.empty() ? xml_list(list).last_child()
                                    : later[0].xml_.previous_sibling());
}

MapElement MapElement::append(List list) const {
  if (!json_) {
    const std::vector<MapElement> items = this->list(list);
    const pugi::xml_node before = items.empty() ? xml_before(list, {}) : items.back().xml_;
    return MapElement(insert(xml_list(list), kListElements[int(list)], before));
  }
  const Json layer = {
      {"opacity", 1}, {"type", kTileLayerType}, {"visible", true}, {"x", 0}, {"y", 0}};
  return MapElement(json_list(list).emplace_back(list == List::layers ? layer : Json::object()));
}

MapElement MapElement::copy_layer(MapElement child) const {
  if (json_) return MapElement(json_list(List::layers).emplace_back(*child.json_));
  return MapElement(indented(child.xml_.parent().insert_copy_after(child.xml_, child.xml_)));
}

void MapElement::adopt(List list, MapElement child, MapElement parent, MapElement sibling) const {
  if (child == sibling) return;
  if (json_) {
    Json value = std::move(*position_in(parent.json_list(list), child));
    std::erase(parent.json_list(list).get_ref<Json::array_t&>(), nullptr);
    Json& items = json_list(list);
    const auto index = sibling ? position_in(items, sibling) - items.begin() + 1 : 0;
    auto& array = items.get_ref<Json::array_t&>();
    array.insert(array.begin() + index, std::move(value));
    return;
  }
  const pugi::xml_node before = xml_before(list, sibling);
  unindent(child.xml_);
  indented(before ? xml_list(list).insert_move_after(child.xml_, before)
                  : xml_list(list).prepend_move(child.xml_));
}

void MapElement::remove(List list, MapElement child) const {
  if (json_) {
    json_list(list).erase(position_in(json_list(list), child));
    return;
  }
  unindent(child.xml_);
  child.xml_.parent().remove_child(child.xml_);
}

// Of two with one name, the last counts.
MapElement MapElement::property(const char* name) const {
  MapElement found;
  for (const MapElement candidate : list(List::properties)) {
    if (candidate.text("name") == name) found = candidate;
  }
  return found;
}

void MapElement::set_property(const char* name, const std::string& value, const char* type) const {
  MapElement target = property(name);
  if (!target) target = append(List::properties);
  target.set("name", name);
  target.set("type", type);
  if (!json_ && type == std::string_view("string")) target.erase("type");
  target.xml_.remove_children();  // where a value of several lines may be
  target.set("value", value);
}

void MapElement::remove_property(const char* name) const {
  while (const MapElement found = property(name)) remove(List::properties, found);
}

void MapElement::set_image(const std::string& reference, glm::ivec2 size) const {
  MapElement image = json_ ? *this : MapElement(child_of(xml_, "image"));
  image.xml_.remove_children();  // an image that was stored in the map
  image.set(json_ ? "image" : "source", reference);
  image.set(json_ ? "imagewidth" : "width", size.x);
  image.set(json_ ? "imageheight" : "height", size.y);
}

CellEncoding MapElement::cell_encoding() const {
  const MapElement data = json_ ? *this : MapElement(xml_.child("data"));
  std::string encoding = data ? lowercase(data.text("encoding")) : "csv";
  if (json_ && member("data")) encoding = member("data")->is_string() ? "base64" : "csv";
  if (json_ && encoding.empty()) encoding = "csv";
  return {encoding, data.text("compression")};
}

bool MapElement::has_chunks() const {
  return json_ ? member("chunks") != nullptr : !xml_.child("data").child("chunk").empty();
}

void MapElement::set_cells(const Grid& gids, glm::ivec2 corner, const CellEncoding& format) const {
  if (has_chunks()) {
    for (const char* name : {"chunks", "startx", "starty"}) erase(name);
    set("x", corner.x);
    set("y", corner.y);
  }
  set("width", gids.width());
  set("height", gids.height());
  MapElement data = json_ ? *this : MapElement(child_of(xml_, "data"));
  const bool is_base64 = format.encoding == "base64";
  if (is_base64 || (!json_ && !format.encoding.empty())) data.set("encoding", format.encoding);
  if (is_base64 && !format.compression.empty()) data.set("compression", format.compression);
  std::string text;
  if (is_base64) text = encode_tile_data(gids.ids(), tile_compression_named(format.compression));
  if (json_) {
    add_member("data") = is_base64 ? Json(std::move(text)) : Json(gids.ids());
    return;
  }
  for (pugi::xml_node child = data.xml_.first_child(), next; child; child = next) {
    next = child.next_sibling();
    if (child.type() != pugi::node_comment) data.xml_.remove_child(child);
  }
  if (format.encoding.empty()) {
    for (pugi::xml_node tile; const TileId gid : gids.ids()) {
      tile = insert(data.xml_, "tile", tile);
      if (gid != kAir) tile.append_attribute("gid") = gid;
    }
    return;
  }
  const std::string line = new_line_for(data.xml_);
  text = is_base64 ? line + ' ' + text + line : csv_text(gids.ids(), gids.width());
  data.xml_.append_child(pugi::node_pcdata).set_value(text.c_str());
}

std::vector<LayerPath> layers_in(LayerPath path, std::string_view kind) {
  std::vector<LayerPath> found;
  const std::vector<MapElement> layers = path.back().list(List::layers);
  path.emplace_back();
  for (const MapElement layer : layers) {
    path.back() = layer;
    if (kind.empty() || layer.kind() == kind) found.push_back(path);
    if (layer.kind() == "group")
      std::ranges::move(layers_in(path, kind), std::back_inserter(found));
  }
  return found;
}

}  // namespace tileref
