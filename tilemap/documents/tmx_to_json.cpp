// A whole TMX map as Tiled's JSON. Attributes that Tiled does not know become string members.
#include <fmt/core.h>
#include <tileref/base/detail/json.h>
#include <tileref/tilemap/detail/tile_data.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "documents/map_forms.h"

namespace tileref {
namespace {

using Json = OrderedJson;
using Form = MapChild::Form;

constexpr std::string_view kNumbers =
    "columns compressionlevel duration firstgid gid height hexsidelength id margin nextlayerid "
    "nextobjectid offsetx offsety opacity parallaxoriginx parallaxoriginy parallaxx parallaxy "
    "pixelsize probability rotation skewx skewy spacing tile tilecount tileheight tileid tilewidth "
    "width x y";
constexpr std::string_view kFlags =
    "bold dflip hflip infinite italic kerning locked preferuntransformed repeatx repeaty rotate "
    "strikeout underline vflip visible wrap";
constexpr const char* kBlanks = " \t\r\n";

[[noreturn]] void refuse(pugi::xml_node element, std::string_view what) {
  throw Error(fmt::format("{}: JSON cannot hold {}", element.path(), what));
}

std::vector<pugi::xml_node> elements_in(pugi::xml_node parent, std::string_view only = {}) {
  std::vector<pugi::xml_node> elements;
  for (const pugi::xml_node child : parent) {
    if (child.type() != pugi::node_element) continue;
    if (!only.empty() && only != child.name()) refuse(child, "this element");
    elements.push_back(child);
  }
  return elements;
}

// An element's own text, joined across comments.
std::string text_in(pugi::xml_node element) {
  std::string text;
  for (const pugi::xml_node child : element) {
    if (child.type() == pugi::node_pcdata || child.type() == pugi::node_cdata)
      text += child.value();
  }
  return text;
}

Json number_or_text(const std::string& text) {
  const Json number = json_number(text);
  return number.is_null() ? Json(text) : number;
}

bool is_true(std::string_view text) { return !text.empty() && text != "0" && text != "false"; }

// An empty place holds -1.
Json comma_list(const std::string& text) {
  Json list = Json::array();
  std::istringstream items(text + ',');
  for (std::string item; std::getline(items, item, ',');) {
    list.push_back(item.empty() ? Json(-1) : number_or_text(item));
  }
  return list;
}

// Before Tiled 1.5, a Wang id was eight hexadecimal digits, the last first.
Json old_wang_id(std::string_view text) {
  if (text.starts_with("0x")) text.remove_prefix(2);
  std::uint32_t digits = 0;
  std::from_chars(text.data(), text.data() + text.size(), digits, 16);
  Json list = Json::array();
  for (int shift = 0; shift < 32; shift += 4) list.push_back(digits >> shift & 15);
  return list;
}

Json attribute_value(std::string_view name, const std::string& text) {
  if (is_one_of(name, kNumbers)) return number_or_text(text);
  if (is_one_of(name, kFlags)) return is_true(text);
  if (name == "wangid" && text.find(',') == std::string::npos) return old_wang_id(text);
  if (name == "wangid" || name == "terrain") return comma_list(text);
  return text;
}

Json property_of(pugi::xml_node element);

Json property_value(pugi::xml_node element) {
  const std::string_view type = element.attribute("type").value();
  if (type == "list") {
    Json items = Json::array();
    for (const auto item : elements_in(element, "item")) items.push_back(property_of(item));
    return items;
  }
  // A class's members have no types in JSON: the project's file gives them.
  Json members = Json::object();
  for (const auto list : elements_in(element, "properties")) {
    for (const auto member : elements_in(list, "property")) {
      members[member.attribute("name").value()] = property_value(member);
    }
  }
  if (type == "class" || !members.empty()) return members;
  std::string text = element.attribute("value").value();
  if (const std::string lines = text_in(element);
      text.empty() && lines.find_first_not_of(kBlanks) != std::string::npos) {
    text = lines;
  }
  if (type == "bool") return is_true(text);
  return is_one_of(type, "int float object") ? number_or_text(text) : Json(text);
}

Json property_of(pugi::xml_node element) {
  Json property = Json::object();
  for (const auto attribute : element.attributes()) property[attribute.name()] = attribute.value();
  property.emplace("type", "string");
  property["value"] = property_value(element);
  return property;
}

Json points_of(pugi::xml_node element) {
  Json points = Json::array();
  std::istringstream words(element.attribute("points").value());
  for (std::string word; words >> word;) {
    const Json pair = comma_list(word);
    if (pair.size() != 2) refuse(element, fmt::format("the point \"{:.40}\"", word));
    points.push_back({{"x", pair[0]}, {"y", pair[1]}});
  }
  return points;
}

void add_image(pugi::xml_node image, Json& owner) {
  if (!elements_in(image).empty()) refuse(image, "an image that is stored in the map");
  for (const auto attribute : image.attributes()) {
    const std::string name = attribute.name(), text = attribute.value();
    if (name == "trans") {
      owner["transparentcolor"] = text.empty() || text[0] == '#' ? text : '#' + text;
    } else {
      owner[name == "source" ? "image" : "image" + name] = attribute_value(name, text);
    }
  }
}

void add_cells(pugi::xml_node data, Json& layer) {
  const std::vector<pugi::xml_node> tiles = elements_in(data, "tile");
  const std::string_view encoding = data.attribute("encoding").value();
  std::string text = text_in(data);
  if (encoding == "base64") {
    std::erase_if(text, [](unsigned char c) { return c <= ' '; });
    layer["encoding"] = encoding;
    layer["compression"] = data.attribute("compression").value();
    layer["data"] = std::move(text);
  } else if (encoding.empty()) {
    for (const auto tile : tiles) layer["data"].push_back(tile.attribute("gid").as_uint());
  } else {
    layer["data"] = parse_tile_csv(text, text.size());
  }
}

// What TMX may leave out, but readers of JSON expect.
void add_defaults(std::string_view name, Json& object) {
  const auto add = [&](const Json& defaults) {
    for (const auto& [key, value] : defaults.items()) object.emplace(key, Json(value));
  };
  const Json none = Json::array();
  if (name == "map") add({{"type", "map"}, {"infinite", false}, {"tilesets", none}});
  if (name == "map" || name == "group") add({{"layers", none}});
  if (is_one_of(name, kLayerElements)) {
    object["type"] = name == "layer" ? kTileLayerType : name;
    add({{"name", ""}, {"opacity", 1}, {"visible", true}, {"x", 0}, {"y", 0}});
  }
  if (name == "layer" && !object.contains("data")) {
    object["data"] = std::vector<int>(object.value("width", 0UL) * object.value("height", 0UL));
  }
  if (name == "objectgroup") add({{"draworder", "topdown"}, {"objects", none}});
  if (name == "imagelayer") add({{"image", ""}});
  // Before Tiled 0.15 these were its offset, which Tiled allows for only in TMX.
  if (name == "imagelayer" && !object.contains("offsetx") &&
      (object["x"] != 0 || object["y"] != 0)) {
    add({{"offsetx", object["x"]}, {"offsety", object["y"]}});
  }
  // In a template's instance, a value would override the template's.
  if (name == "object" && !object.contains("template")) {
    add({{"name", ""}, {"width", 0}, {"height", 0}, {"rotation", 0}, {"visible", true}});
  }
}

Json object_of(pugi::xml_node element);

void add_child(pugi::xml_node child, Json& owner) {
  const std::string_view name = child.name();
  const auto children = map_children();
  const auto rule = std::ranges::find_if(children, [&](const MapChild& candidate) {
    if (!candidate.belongs_in(child.parent().name())) return false;
    if (candidate.form == Form::layers) return is_one_of(name, kLayerElements);
    return name == (candidate.wrapper ? candidate.wrapper : candidate.element);
  });
  if (rule == children.end()) refuse(child, "this element");
  if (rule->form == Form::image) return add_image(child, owner);
  if (rule->form == Form::cells) return add_cells(child, owner);
  Json& member = owner[rule->key];
  const bool is_list =
      rule->form == Form::list || rule->form == Form::layers || rule->form == Form::properties;
  if (is_list && member.is_null()) member = Json::array();
  if (is_list ? !member.is_array() : !member.is_null()) refuse(child, "two values of one name");
  if (rule->form == Form::properties) {
    for (const auto item : elements_in(child, "property")) member.push_back(property_of(item));
  } else if (rule->wrapper) {
    for (const auto item : elements_in(child, rule->element)) member.push_back(object_of(item));
  } else if (is_list) {
    member.push_back(object_of(child));
  } else if (rule->form == Form::one) {
    member = object_of(child);
  } else {
    member = rule->form == Form::points ? points_of(child) : Json(true);
  }
}

Json object_of(pugi::xml_node element) {
  Json object = Json::object();
  for (const auto attribute : element.attributes()) {
    const std::string_view name = attribute.name();
    const bool is_missing =
        !*attribute.value() && (is_one_of(name, kNumbers) || is_one_of(name, kFlags));
    if (!is_missing) object[attribute.name()] = attribute_value(name, attribute.value());
  }
  const std::string text = text_in(element);
  if (element.name() == std::string_view("text")) {
    object["text"] = text;
  } else if (text.find_first_not_of(kBlanks) != std::string::npos) {
    refuse(element, "the text in this element");
  }
  for (const auto child : elements_in(element)) add_child(child, object);
  add_defaults(element.name(), object);
  return object;
}

// Finds the comments, and bounds the recursion above.
struct Survey : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override {
    if (node.type() == pugi::node_comment)
      comments.append(comments.empty() ? "" : "\n") += node.value();
    return depth() < int(kMaxJsonDepth / 2);  // an element is an object in an array
  }
  std::string comments;
};

}  // namespace

std::string tmx_to_json(const pugi::xml_document& document) {
  Survey survey;
  if (!document.root().traverse(survey)) throw Error("elements are nested too deeply for JSON");
  Json map = object_of(document.document_element());
  if (!survey.comments.empty()) map["xmlcomments"] = survey.comments;  // which Tiled ignores
  return json_text(map);
}

}  // namespace tileref
