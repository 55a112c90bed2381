// This knows little of the formats: any text in an XML or JSON file that finds a file names it. So
// it is also right for what the readers skip or refuse, such as a key that is misspelt.
#include <tileref/scene/detail/named_files.h>

#include <tileref/base/detail/file_finder.h>
#include <tileref/base/detail/text.h>
#include <tileref/tilemap/detail/level_properties.h>
#include <tileref/tilemap/detail/map_readers.h>
#include <tileref/tilemap/detail/tiled_node.h>

#include <algorithm>
#include <deque>
#include <set>

namespace tileref {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestPath = 4096;

enum class Use {
  unknown,      // a path only if it looks like one
  image,        // the path of an image
  path,         // of a file that names no others, or of a terrain's folder
  document,     // the path of a file that names others
  ldtk_level,   // the same, but its paths start from the project's folder
  grid,         // a document if it is a map
  sprite_list,  // paths within a terrain's folder, one to a line
};

Use use_of_key(std::string_view key) {
  static const std::map<std::string_view, Use> uses = {{"base_color_texture", Use::path},
                                                       {"image", Use::path},
                                                       {"relPath", Use::path},
                                                       {"bgRelPath", Use::path},
                                                       {"terrain", Use::path},
                                                       {"source", Use::document},
                                                       {"template", Use::document},
                                                       {"fileName", Use::document},
                                                       {"map", Use::document},
                                                       {"externalRelPath", Use::ldtk_level},
                                                       {"grid", Use::grid},
                                                       {"names", Use::sprite_list}};
  const auto found = uses.find(key);
  return found == uses.end() ? Use::unknown : found->second;
}

Use use_of_property(std::string_view name, std::string_view type) {
  if (name == kArtNamesProperty) return Use::sprite_list;
  return type == "file" || name == kArtProperty ? Use::path : Use::unknown;
}

bool looks_like_file_name(std::string_view text) {
  const std::size_t dot = text.rfind('.');
  return dot != text.npos && std::ranges::any_of(text.substr(dot), is_letter);
}

template <class Visit>
void for_each_piece(std::string_view text, std::string_view separators, const Visit& visit) {
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find_first_of(separators, start), text.size());
    visit(text.substr(start, end - start));
  }
}

struct Document {
  fs::path path;
  fs::path base;  // its paths start from this file's folder
};

// Adds what one document names.
class DocumentScan {
 public:
  DocumentScan(const Document& document, const fs::path& input, NamedFiles& named)
      : document_(document), input_(input), named_(named), finder_(document.base) {}

  /// Returns the documents among them.
  std::vector<Document> run() {
    std::string text;
    try {
      if (!fs::is_regular_file(document_.path))
        throw Error(document_.path.string() + ": not an ordinary file");
      text = read_text(document_.path);
      parse(text);
    } catch (const Error& error) {
      if (!named_.unreadable) named_.unreadable = {input_, error.what()};
      salvage(text);
    }
    for (const fs::path& folder : folders_) add_terrain(folder);
    return std::move(documents_);
  }

 private:
  void parse(const std::string& text) {
    const TiledFile file(document_.path, text, /*trailing_commas=*/true);
    file.root().xml().root().find_node([&](pugi::xml_node node) {  // it visits them all
      scan_xml(node);
      return false;
    });
    const JsonField* root = file.root().json();
    if (root) scan_json(*root, Use::unknown);
    if (!root || !root->is_object() || !root->find("patterns")) return;
    for (const fs::path& map : tiled_world_maps(*root, document_.path)) add(map, Use::document);
  }

  void scan_xml(pugi::xml_node node) {
    const std::string_view element = node.name();
    if (element == "property") {
      const pugi::xml_attribute value = node.attribute("value");
      return take(value ? value.value() : node.child_value(),
                  use_of_property(node.attribute("name").value(), node.attribute("type").value()));
    }
    for (const pugi::xml_attribute attribute : node.attributes()) {
      const Use use = use_of_key(attribute.name());
      take(attribute.value(), element == "image" && use == Use::document ? Use::path : use);
    }
  }

  void scan_json(const JsonField& field, Use use) {
    if (field.is_string()) take(field.view(), use);
    for (std::size_t i = 0; field.is_array() && i < field.size(); ++i) scan_json(field[i], use);
    if (!field.is_object()) return;
    const auto text_of = [&](std::string_view key) {
      const auto member = field.find(key);
      return member && member->is_string() ? member->view() : "";
    };
    for (const JsonField& member : field.members()) {
      if (member.is_number()) continue;
      scan_json(member, member.key() == "value" ? use_of_property(text_of("name"), text_of("type"))
                                                : use_of_key(member.key()));
    }
  }

  // The names that a broken text still mentions: between quotes, or as words if a quote is missing.
  void salvage(std::string_view text) {
    for (const char* separators : {"\"\r\n", "'\r\n", "\"'\r\n\t <>=,:[]{}"}) {
      for_each_piece(text, separators, [&](std::string_view piece) {
        if (piece.size() <= kLongestPath && looks_like_file_name(piece)) take(piece, Use::grid);
      });
    }
  }

  void take(std::string_view text, Use use) {
    if (use == Use::sprite_list) {
      return for_each_piece(text, "\r\n", [&](std::string_view line) {
        line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
        sprites_.emplace(line.substr(0, line.find_last_not_of(" \t") + 1));
      });
    }
    if (text.empty() || text.size() > kLongestPath) return;
    if (use == Use::unknown && !looks_like_file_name(text)) return;
    std::string name(text);
    if (!taken_.emplace(name, use).second) return;
    std::ranges::replace(name, '\\', '/');
    find_and_add(name, use);
  }

  void find_and_add(const fs::path& name, Use use) try {
    const fs::path& found = finder_.find(name.string());
    add(found, use);
    note_spelling(document_.base.parent_path() / name, found);
  } catch (const Error&) {  // a device or a pipe, which no output replaces
  }

  void add(const fs::path& path, Use use) {
    const auto id = file_id(path);
    if (!id) return;
    if (fs::is_directory(path)) {
      if (use == Use::path) folders_.insert(path);
      return;
    }
    (use == Use::unknown ? named_.mentioned : named_.files).emplace(*id, input_);
    if (use == Use::ldtk_level) documents_.push_back({path, document_.base});
    if (use == Use::document || (use == Use::grid && has_map_extension(path)))
      documents_.push_back({path, path});
  }

  void note_spelling(fs::path given, fs::path found) {
    if (file_id(given)) return;
    for (given = given.lexically_normal(); given != found && found.has_relative_path();
         given = given.parent_path(), found = found.parent_path()) {
      const auto id = file_id(found);
      if (id && given.filename() != found.filename()) named_.loosely_spelt.emplace(*id, input_);
    }
  }

  void add_terrain(const fs::path& folder) {
    for (const std::string& sprite : sprites_) find_and_add(absolute(folder) / sprite, Use::image);
    constexpr int kDeepest = 2;  // Grass/Water/spr_grass_top.png
    constexpr auto kOptions = fs::directory_options::follow_directory_symlink |
                              fs::directory_options::skip_permission_denied;
    std::error_code error;
    for (fs::recursive_directory_iterator at(folder, kOptions, error); at != end(at);
         at.increment(error)) {
      if (at.depth() == kDeepest) at.disable_recursion_pending();
      if (folded(at->path().filename().string()).starts_with("spr_")) add(at->path(), Use::image);
    }
  }

  const Document& document_;
  const fs::path& input_;
  NamedFiles& named_;
  FileFinder finder_;
  std::set<std::pair<std::string, Use>> taken_;
  std::set<fs::path> folders_;
  std::set<std::string> sprites_;
  std::vector<Document> documents_;
};

}  // namespace

NamedFiles find_named_files(std::span<const fs::path> inputs) {
  NamedFiles named;
  // Through a link in another folder, the same text names other files.
  std::set<std::pair<FileId, std::optional<FileId>>> scanned;
  for (const fs::path& input : inputs) {
    for (std::deque<Document> waiting = {{input, input}}; !waiting.empty(); waiting.pop_front()) {
      const Document& document = waiting.front();
      const auto id = file_id(document.path);
      if (!id || fs::is_directory(document.path)) continue;
      if (!scanned.emplace(*id, file_id(document.base.parent_path() / ".")).second) continue;
      std::ranges::move(DocumentScan(document, input, named).run(), std::back_inserter(waiting));
    }
  }
  return named;
}

}  // namespace tileref
