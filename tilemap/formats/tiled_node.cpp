#include <tileref/tilemap/detail/tiled_node.h>

#include <fmt/format.h>
#include <tileref/base/detail/files.h>
#include <tileref/base/detail/text.h>
#include <tileref/tilemap/detail/map_readers.h>
#include <tileref/tilemap/detail/tile_data.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace tileref {
namespace {

namespace fs = std::filesystem;

// Parsing overwrites the text, so an error reads the file again.
std::string place_in(const fs::path& path, std::ptrdiff_t offset) {
  const std::string text = read_text(path);
  const auto end = text.begin() + std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(text));
  return fmt::format("{}: line {}", path.string(), 1 + std::count(text.begin(), end, '\n'));
}

}  // namespace

double parse_number(std::string_view text) {
  while (text.starts_with(' ') || text.starts_with('+')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? value : NAN;
}

TiledFile::TiledFile(const fs::path& path) : TiledFile(path, read_text(path)) {}

TiledFile::TiledFile(fs::path path, std::string text, bool trailing_commas)
    : path_(std::move(path)), finder_(path_), text_(std::move(text)) {
  const std::size_t first = text_.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  if (first == std::string::npos) throw Error(path_.string() + ": the file is empty");
  if (text_[first] == '{' || text_[first] == '[' || text_[first] == '/') {
    static constexpr std::string_view kCellLists[] = {"data", "intGridCsv"};
    json_.emplace(text_, path_.string(), JsonOptions{trailing_commas, kCellLists});
    std::string().swap(text_);
  } else if (text_[first] != '<') {
    throw Error(path_.string() + ": not a map's file: it starts as neither XML nor JSON does");
  } else if (const auto result = xml_.load_buffer_inplace(text_.data(), text_.size()); !result) {
    throw Error(fmt::format("{}: not valid XML: {}", place_in(path_, result.offset),
                            lowercase(result.description())));
  }
}

const fs::path& TiledNode::file() const { return file_->path_; }

std::string TiledNode::kind() const { return json_ ? lowercase(text("type")) : xml_.name(); }

void TiledNode::fail(std::string_view cause, const char* name) const {
  if (json_) (name && has(name) ? json_->at(name) : *json_).fail(cause);
  throw Error(fmt::format("{}: <{}>{}{}: {}", place_in(file(), xml_.offset_debug()), xml_.name(),
                          name ? " " : "", name ? name : "", cause));
}

void TiledNode::fail_expecting(std::string_view what, const char* name) const {
  if (!has(name)) fail(fmt::format("\"{}\" is missing", name));
  if (json_) json_->at(name).fail_expecting(what);
  fail(fmt::format("expected {}, not \"{:.60}\"", what, text(name)), name);
}

bool TiledNode::has(const char* name) const {
  if (!json_) return *xml_.attribute(name).value() != '\0';
  const auto member = json_->find(name);
  return member && !member->is_null();
}

std::string TiledNode::text(const char* name) const {
  if (!json_) return xml_.attribute(name).value();
  return has(name) ? json_->at(name).string() : "";
}

double TiledNode::number(const char* name, std::optional<double> fallback) const {
  if (fallback && !has(name)) return *fallback;
  const double value = json_ ? json_->at(name).number() : parse_number(text(name));
  if (!(std::abs(value) <= kMaxMapCoordinate)) {
    fail_expecting(fmt::format("a number within {} of zero", kMaxMapCoordinate), name);
  }
  return value;
}

std::int64_t TiledNode::integer(const char* name, std::int64_t lowest, std::int64_t highest,
                                std::optional<std::int64_t> fallback) const {
  const bool is_key = !key_.empty() && name == std::string_view("id");
  if (fallback && !has(name)) return *fallback;
  if (json_ && !is_key) return json_->at(name).integer(lowest, highest);
  const double value = parse_number(is_key ? key_ : xml_.attribute(name).value());
  if (!(value == std::floor(value) && value >= lowest && value <= highest)) {
    fail_expecting(fmt::format("a whole number from {} to {}", lowest, highest), name);
  }
  return static_cast<std::int64_t>(value);
}

bool TiledNode::flag(const char* name, bool fallback) const {
  if (!has(name)) return fallback;
  return json_ ? json_->at(name).boolean() : choice(name, {"0", "1", "false", "true"}) % 2 == 1;
}

int TiledNode::choice(const char* name, std::initializer_list<std::string_view> names) const {
  const std::string value = lowercase(text(name));
  if (value.empty()) return 0;
  const auto* found = std::ranges::find(names, value);
  if (found != names.end()) return static_cast<int>(found - names.begin());
  fail_expecting(fmt::format("one of \"{}\"", fmt::join(names, "\", \"")), name);
}

std::optional<MapColor> TiledNode::color(const char* name) const {
  const std::string value = text(name);
  if (value.empty()) return std::nullopt;
  try {
    const MapColor color = parse_map_color(value);
    // Tiled takes digits with no # for no colour at all, except for an image's transparent one.
    if (value[0] == '#' || std::string_view(name).starts_with("trans")) return color;
    return std::nullopt;
  } catch (const Error& error) {
    fail(error.what(), name);
  }
}

fs::path TiledNode::path(const char* name) const {
  const std::string value = text(name);
  return value.empty() ? fs::path()
                       : with_context(*this, [&] { return file_->finder_.find(value); });
}

void TiledNode::with(const char* name, const Visit& visit) const {
  if (json_ && has(name)) {
    const JsonField member = json_->at(name);
    visit({file_, {}, &member});
  } else if (const pugi::xml_node child = xml_.child(name)) {
    visit({file_, child, nullptr});
  }
}

void TiledNode::each(std::string_view xml_path, const char* json_name, const Visit& visit) const {
  if (json_) {
    if (!has(json_name)) return;
    const JsonField list = json_->at(json_name);
    if (list.is_array()) {
      for (std::size_t i = 0; i < list.size(); ++i) {
        const JsonField element = list[i];
        visit({file_, {}, &element});
      }
    } else {
      for (const JsonField& member : list.members()) visit({file_, {}, &member, member.key()});
    }
    return;
  }
  const std::size_t slash = xml_path.find('/');
  const std::string_view name = xml_path.substr(0, slash);
  for (const pugi::xml_node child : xml_.children()) {
    if (child.type() != pugi::node_element || (name != "*" && name != child.name())) continue;
    const TiledNode node(file_, child, nullptr);
    if (slash == std::string_view::npos) {
      visit(node);
    } else {
      node.each(xml_path.substr(slash + 1), nullptr, visit);
    }
  }
}

std::optional<MapImage> TiledNode::image() const {
  const TiledNode node(file_, xml_.child("image"), json_);
  const auto side = [&](const char* xml_name, const char* json_name) {
    return node.integer(json_ ? json_name : xml_name, -1, kMaxMapCoordinate, 0);
  };
  MapImage image{.path = node.path(json_ ? "image" : "source"),
                 .size = {side("width", "imagewidth"), side("height", "imageheight")},
                 .transparent = node.color(json_ ? "transparentcolor" : "trans")};
  if (image.path.empty()) {
    image.bytes = with_context(node, [&] { return decode_base64(node.xml_.child_value("data")); });
  }
  if (image.path.empty() && image.bytes.empty()) return std::nullopt;
  return image;
}

std::map<std::string, std::string> TiledNode::properties() const {
  std::map<std::string, std::string> values;
  if (json_ && !(has("properties") && json_->at("properties").is_array())) return values;
  each("properties/property", "properties", [&](const TiledNode& property) {
    const std::string name = property.text("name");
    // XML holds a string of several lines as the element's text.
    if (const pugi::xml_text lines = property.xml_.text()) values[name] = lines.get();
    if (!property.has("value")) return;
    if (!json_ || property.json_->at("value").is_string()) {
      values[name] = property.text("value");
    } else if (property.kind() == "float" || property.kind() == "int") {
      values[name] = fmt::format("{}", property.json_->at("value").number());
    }
  });
  return values;
}

void TiledNode::each_chunk(const Visit& visit) const {
  if (json_ ? has("chunks") : !xml_.child("data").child("chunk").empty()) {
    each("data/chunk", "chunks", visit);
  } else {
    visit(*this);
  }
}

bool TiledNode::omits_cells(bool infinite) const {
  if (json_) return infinite && !has("data");
  const pugi::xml_node data = xml_.child("data");
  return (infinite ? data.first_child() : data).empty();
}

std::vector<TileId> TiledNode::cells(const TiledNode& layer, std::size_t count) const {
  const TiledNode format(file_, layer.xml_.child("data"), layer.json_);
  const TiledNode data = xml_ == layer.xml_ && !json_ && format.xml_ ? format : *this;
  const std::optional<JsonField> member = json_ ? json_->find("data") : std::nullopt;
  const bool is_base64 =
      json_ ? member && member->is_string() : format.choice("encoding", {"", "base64", "csv"}) == 1;
  const std::string compression = format.text("compression");

  std::vector<TileId> ids;
  if (member && !is_base64) ids = member->words();
  if (!json_ && !format.has("encoding")) {
    data.each("tile", nullptr, [&](const TiledNode& tile) {
      ids.push_back(static_cast<TileId>(tile.integer("gid", 0, UINT32_MAX, 0)));
    });
  }
  try {
    const std::string_view encoded = json_ && is_base64 ? member->view() : data.xml_.child_value();
    if (is_base64) {
      ids = decode_tile_data(encoded, tile_compression_named(compression), count);
    } else if (!json_ && format.has("encoding")) {
      ids = parse_tile_csv(encoded, count);
    }
    if (ids.size() != count) throw Error(fmt::format("has {} cells, not {}", ids.size(), count));
  } catch (const Error& error) {
    data.fail(fmt::format("{}, in layer \"{}\"", error.what(), layer.text("name")),
              json_ ? "data" : nullptr);
  }
  return ids;
}

}  // namespace tileref
