// Private: reading JSON so that every error names the file and the field.
#pragma once

#include <tileref/base/error.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tileref {

inline constexpr std::size_t kMaxJsonDepth = 200;

class JsonFile;

/// A value in a JsonFile, with the way to it. It refers to its parent, so it must not outlive it:
/// keep each step of a path in a variable, or use the whole path in one expression.
class JsonField {
 public:
  /// The member's name; empty for an array's element.
  std::string_view key() const { return key_; }

  /// Throws Error("file: draws[2].rect: cause").
  [[noreturn]] void fail(std::string_view cause) const;
  /// Fails with "expected <what>, not <the value>".
  [[noreturn]] void fail_expecting(std::string_view what) const;

  bool is_null() const;
  bool is_number() const;
  bool is_string() const;
  bool is_array() const;
  bool is_object() const;

  // Each of the rest fails if the value has another type.
  double number() const;
  std::int64_t integer(std::int64_t lowest, std::int64_t highest) const;
  bool boolean() const;  // also 0 and 1
  std::string string() const { return std::string(view()); }
  std::string_view view() const;  // the string, for as long as the file lives
  /// The index of the string among `names`, in any letter case.
  int choice(std::span<const std::string_view> names) const;

  std::size_t size() const;  // of an array
  JsonField operator[](std::size_t index) const;

  /// An array of whole numbers that fit 32 bits.
  std::vector<std::uint32_t> words() const;

  std::vector<JsonField> members() const;  // sorted by name
  std::optional<JsonField> find(std::string_view name) const;
  JsonField at(std::string_view name) const;

 private:
  friend class JsonFile;
  JsonField() = default;
  JsonField(const void* value, const JsonFile* file, const JsonField* parent, std::string_view key,
            std::size_t index = 0)
      : value_(value), file_(file), parent_(parent), key_(key), index_(index) {}
  std::string place() const;

  const void* value_ = nullptr;  // RapidJSON's, whose headers only json.cpp includes
  const JsonFile* file_ = nullptr;
  const JsonField* parent_ = nullptr;
  std::string_view key_;  // at the root, the file's name
  std::size_t index_ = 0;
};

/// Returns what `action` does, and has a place in a file, such as a JsonField, fail with the
/// message of any Error from it.
template <class Place, class Action>
requires requires(const Place& place) { place.fail(""); }
decltype(auto) with_context(const Place& place, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    place.fail(error.what());
  }
}

/// The most elements that the array under a top-level key may have. Parsing stops there.
struct JsonLimit {
  std::string_view key;
  std::size_t elements = SIZE_MAX;
};

struct JsonOptions {
  bool trailing_commas = false;
  /// Arrays under these take a quarter of the memory, and only words() can read them.
  std::span<const std::string_view> packed_keys;
  JsonLimit limit;
};

/// Parsed JSON. Comments and a BOM are allowed; a key given twice, or nesting past kMaxJsonDepth,
/// is an Error.
class JsonFile {
 public:
  /// For files that people type, so it also allows trailing commas.
  explicit JsonFile(const std::filesystem::path& path, JsonLimit limit = {});
  JsonFile(std::string_view text, std::string name, const JsonOptions& options = {});
  ~JsonFile();

  const JsonField& root() const { return root_; }

  struct Tree;

 private:
  friend class JsonField;
  /// At every depth, so that they can be searched. Fails if a name is given twice.
  void sort_members(const JsonField& field);

  std::string name_;
  std::unique_ptr<Tree> tree_;
  JsonField root_;
};

/// The index in `keys` of the first of them at the text's top level, or -1. It reads no further.
int first_json_key(std::string_view text, std::span<const std::string_view> keys);

/// `; did you mean "x"?` for the closest of `known`, or nothing if none is close.
std::string did_you_mean(std::string_view word, std::span<const std::string_view> known);

}  // namespace tileref
