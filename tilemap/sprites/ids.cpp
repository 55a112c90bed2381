#include <fmt/core.h>
#include <tileref/base/detail/files.h>
#include <tileref/base/detail/json.h>
#include <tileref/base/detail/marks.h>
#include <tileref/base/detail/text.h>
#include <tileref/tilemap/sprite_ids.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_set>

namespace tileref {
namespace {

namespace fs = std::filesystem;

constexpr int kFormatVersion = 1;

// "k" and then a capital or a digit, which no keyword and no other name in the header starts with.
// There is no "_", so adding one and an id gives a name that nothing else has.
std::string constant_name(std::string_view file) {
  file.remove_suffix(fs::path(file).extension().string().size());
  std::string name = "k";
  bool starts_word = true;
  for (const char c : file) {
    if (!is_ascii(c)) name += fmt::format("X{:02X}", static_cast<unsigned char>(c));
    const bool is_kept = is_letter(c) || is_digit(c);
    if (is_kept) name += starts_word && is_lower(c) ? char(c - 'a' + 'A') : c;
    starts_word = !is_kept;
  }
  return name == "k" ? "kSprite" : name;
}

bool is_constant_name(std::string_view name) {
  return is_identifier(name) && name.size() > 1 && name[0] == 'k' && !is_lower(name[1]);
}

std::string json_string(const std::string& text, const fs::path& path) {
  try {
    return nlohmann::json(text).dump();
  } catch (const nlohmann::json::type_error&) {
    throw Error(fmt::format("{}: the file name \"{}\" is not UTF-8", path.string(), text));
  }
}

}  // namespace

SpriteIds SpriteIds::load(const fs::path& path) {
  SpriteIds ids;
  std::error_code unreadable;  // left for the read to report
  if (!fs::exists(path, unreadable) && !unreadable) return ids;
  const JsonFile file(path);
  const JsonField version = file.root().at("version");
  if (version.number() != kFormatVersion) {
    version.fail_expecting(fmt::format("{}, the version that this release reads", kFormatVersion));
  }
  const JsonField list = file.root().at("sprites");
  std::unordered_set<std::string> files, names;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const JsonField entry = list[i];
    const JsonField id = entry.at("id"), image = entry.at("file"), name = entry.at("name");
    if (id.number() != double(i + 1)) {
      id.fail_expecting(fmt::format("{}, as ids count from 1 with none left out", i + 1));
    }
    if (!is_constant_name(name.string())) name.fail_expecting("a name such as \"kOakTree\"");
    if (!files.insert(image.string()).second) image.fail("another sprite has this file");
    if (!names.insert(name.string()).second) name.fail("another sprite has this name");
    const auto removed = entry.find("removed");
    ids.sprites_.push_back(
        {TileId(i + 1), image.string(), name.string(), removed && removed->boolean()});
  }
  return ids;
}

void SpriteIds::save(const fs::path& path) const {
  // One line for each sprite, so that the file's changes are easy to review.
  std::string text = fmt::format("{{\n  \"version\": {},\n  \"sprites\": [", kFormatVersion);
  for (const Sprite& sprite : sprites_) {
    text +=
        fmt::format("{}\n    {{\"id\": {}, \"name\": \"{}\", \"file\": {}{}}}",
                    sprite.id > 1 ? "," : "", sprite.id, sprite.name,
                    json_string(sprite.file, path), sprite.removed ? ", \"removed\": true" : "");
  }
  write_file(path, text + "\n  ]\n}\n");
}

bool SpriteIds::update(std::vector<std::string> files) {
  std::sort(files.begin(), files.end());
  bool changed = false;
  std::unordered_set<std::string> known_files, names;
  for (Sprite& sprite : sprites_) {
    const bool removed = !std::binary_search(files.begin(), files.end(), sprite.file);
    changed |= removed != sprite.removed;
    sprite.removed = removed;
    known_files.insert(sprite.file);
    names.insert(sprite.name);
  }
  for (const std::string& file : files) {
    if (!known_files.insert(file).second) continue;
    Sprite sprite{TileId(sprites_.size() + 1), file, constant_name(file)};
    while (!names.insert(sprite.name).second) sprite.name += fmt::format("_{}", sprite.id);
    sprites_.push_back(std::move(sprite));
    changed = true;
  }
  return changed;
}

std::vector<std::string> find_sprite_files(const fs::path& folder) try {
  std::vector<std::string> files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (has_image_extension(entry->path()) && entry->is_regular_file() &&
               !has_mark(entry->path(), kAtlasMark)) {
      files.push_back(entry->path().lexically_relative(folder).generic_string());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
} catch (const fs::filesystem_error& error) {
  throw Error(fmt::format("{}: cannot list: {}", folder.string(), error.code().message()));
}

}  // namespace tileref
