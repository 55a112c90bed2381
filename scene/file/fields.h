// Private: kinds of field that several parts of a scene file have.
#pragma once

#include <tileref/base/detail/file_finder.h>
#include <tileref/base/detail/json.h>

#include <algorithm>
#include <array>
#include <glm/ext/vector_double2.hpp>

namespace tileref {

using Names = std::vector<std::string_view>;

inline bool contains(const Names& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

[[noreturn]] inline void fail_unknown(const JsonField& field, const Names& known) {
  std::string_view word = field.key();  // other engines' words stand for ours
  if (contains({"color", "colour", "tint", "opacity", "alpha"}, word)) word = "base_color";
  if (contains({"image", "sheet", "sprite"}, word)) word = "base_color_texture";
  field.fail("unknown property" + did_you_mean(word, known));
}

inline void allow_only(const JsonField& object, const Names& known) {
  for (const JsonField& member : object.members()) {
    if (!contains(known, member.key())) fail_unknown(member, known);
  }
}

template <std::size_t kCount>
std::array<double, kCount> read_numbers(const JsonField& field, std::string_view form) {
  if (!field.is_array() || field.size() != kCount) field.fail_expecting(form);
  std::array<double, kCount> numbers{};
  for (std::size_t i = 0; i < kCount; ++i) numbers[i] = field[i].number();
  return numbers;
}

inline glm::dvec2 read_pair(const JsonField& field, std::string_view form) {
  const auto [x, y] = read_numbers<2>(field, form);
  return {x, y};
}

inline std::vector<std::string> read_strings(const JsonField& field) {
  std::vector<std::string> strings;
  for (std::size_t i = 0; i < field.size(); ++i) strings.push_back(field[i].string());
  return strings;
}

inline std::filesystem::path find_file(const std::string& reference,
                                       const std::filesystem::path& folder) {
  return FileFinder(folder / "").find(reference);
}

inline std::filesystem::path read_path(const JsonField& field,
                                       const std::filesystem::path& folder) {
  const std::string& text = field.string();
  if (text.empty() || text.find('\0') != text.npos) field.fail_expecting("a path");
  if (text.find_first_of("\b\f\n\r\t") != text.npos)
    field.fail("a backslash in this path made a control character; write / or two backslashes");
  return with_context(field, [&] { return find_file(text, folder); });
}

}  // namespace tileref
