// nlohmann's parser feeds a tree of our own. The library's tree takes three times the memory, has
// no depth limit, lets the last of two equal keys win, and ends the process if memory runs out,
// because its destructor allocates.
#include <tileref/base/detail/json.h>

#include <fmt/format.h>
#include <langinfo.h>
#include <tileref/base/detail/files.h>
#include <tileref/base/detail/text.h>
#include <tileref/base/error.h>

#include <algorithm>
#include <clocale>
#include <cmath>
#include <cstring>
#include <memory_resource>
#include <nlohmann/json.hpp>
#include <numeric>
#include <unordered_set>
#include <utility>

namespace tileref {

struct JsonMember;

struct JsonValue {
  enum Kind : std::uint8_t { kNull, kBoolean, kNumber, kString, kArray, kWords, kObject };

  Kind kind = kNull;
  std::uint32_t size = 0;
  union {
    double number = 0;  // or a boolean's 0 or 1
    const std::string* string;
    const JsonValue* elements;
    const std::uint32_t* words;
    const JsonMember* members;  // sorted by name
  };
};

struct JsonMember {
  const std::string* name;
  JsonValue value;
};

struct JsonFile::Tree {
  JsonValue root;
  std::pmr::monotonic_buffer_resource memory{std::pmr::new_delete_resource()};
  std::unordered_set<std::string> strings;  // each once
};

namespace {

using Json = nlohmann::json;

class TreeBuilder final : public nlohmann::json_sax<Json> {
 public:
  TreeBuilder(JsonFile::Tree& tree, std::string_view name,
              std::span<const std::string_view> packed_keys, JsonLimit limit)
      : tree_(tree), name_(name), packed_keys_(packed_keys), limit_(limit) {}

  bool null() override { return add({}); }
  bool boolean(bool value) override {
    return add({.kind = JsonValue::kBoolean, .number = 1.0 * value});
  }
  bool number_integer(number_integer_t value) override { return add(number(value)); }
  bool number_unsigned(number_unsigned_t value) override {
    if (!packing_ || value > UINT32_MAX) return add(number(value));
    words_.push_back(static_cast<std::uint32_t>(value));
    return true;
  }
  bool number_float(number_float_t value, const string_t& /*text*/) override {
    return add(number(value));
  }
  bool string(string_t& value) override {
    return add({.kind = JsonValue::kString, .string = keep(value)});
  }
  bool binary(binary_t& /*value*/) override { return false; }  // text has none

  bool start_object(std::size_t /*size*/) override { return open({true, members_.size()}); }
  bool key(string_t& key) override {
    members_.push_back({keep(key)});
    return true;
  }
  bool end_object() override {
    const std::span members = std::span(members_).subspan(open_.back().first);
    std::ranges::sort(
        members, {}, [](const JsonMember& m) -> auto& { return *m.name; });
    if (const auto twice = std::ranges::adjacent_find(members, {}, &JsonMember::name);
        twice != members.end()) {
      members.back() = *twice;
      fail(fmt::format("{}: given twice", place()));
    }
    return close({JsonValue::kObject}, &JsonValue::members, members_, open_.back().first);
  }

  bool start_array(std::size_t /*size*/) override {
    const bool is_member = !open_.empty() && open_.back().is_object;
    const std::string_view key = is_member ? *members_.back().name : std::string_view();
    stop_packing();
    open({false, elements_.size(),
          open_.size() == 1 && key == limit_.key ? limit_.elements : SIZE_MAX});
    packing_ = std::ranges::find(packed_keys_, key) != packed_keys_.end();
    return true;
  }
  bool end_array() override {
    if (std::exchange(packing_, false))
      return close({JsonValue::kWords}, &JsonValue::words, words_, 0);
    return close({JsonValue::kArray}, &JsonValue::elements, elements_, open_.back().first);
  }

  bool parse_error(std::size_t offset, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view message = error.what();
    const std::string_view cause = message.substr(message.find("] ") + 2, 300);
    fail(cause.starts_with("parse error at") ? std::string(cause)
                                             : fmt::format("byte {}: {}", offset, cause));
  }

 private:
  struct Container {
    bool is_object;
    std::size_t first;  // of its contents, in members_ or elements_
    std::size_t most = SIZE_MAX;
  };

  [[noreturn]] void fail(std::string_view cause) const {
    throw Error(fmt::format("{}: {}", name_, cause));
  }

  // Of the value being read.
  std::string place() const {
    std::string place;
    std::size_t members_end = members_.size(), elements_end = elements_.size();
    for (std::size_t depth = open_.size(); depth > 0; --depth) {
      const Container& in = open_[depth - 1];
      const std::size_t end = std::exchange(in.is_object ? members_end : elements_end, in.first);
      place.insert(
          0, in.is_object ? '.' + *members_[end - 1].name : fmt::format("[{}]", end - in.first));
    }
    return place.substr(place.starts_with('.'));
  }

  static JsonValue number(double value) { return {.kind = JsonValue::kNumber, .number = value}; }
  const std::string* keep(const std::string& text) { return &*tree_.strings.insert(text).first; }

  void stop_packing() {
    if (!std::exchange(packing_, false)) return;
    for (const std::uint32_t word : words_) elements_.push_back(number(word));
    words_.clear();
  }

  bool add(const JsonValue& value) {
    stop_packing();
    if (open_.empty()) {
      tree_.root = value;
    } else if (open_.back().is_object) {
      members_.back().value = value;
    } else if (elements_.size() - open_.back().first < open_.back().most) {
      elements_.push_back(value);
    } else {
      fail(fmt::format("{}: more than the limit of {}", limit_.key, limit_.elements));
    }
    return true;
  }

  bool open(const Container& container) {
    stop_packing();
    if (open_.size() == kMaxJsonDepth) fail(fmt::format("nested over {} deep", kMaxJsonDepth));
    open_.push_back(container);
    return true;
  }

  // Moves the end of `pending` into the tree, as the contents of `value`.
  template <class Item>
  bool close(JsonValue value, const Item* JsonValue::*contents, std::vector<Item>& pending,
             std::size_t first) {
    value.size = static_cast<std::uint32_t>(pending.size() - first);
    Item* const kept = std::pmr::polymorphic_allocator<Item>(&tree_.memory).allocate(value.size);
    std::uninitialized_copy(pending.begin() + first, pending.end(), kept);
    value.*contents = kept;
    pending.resize(first);
    open_.pop_back();
    return add(value);
  }

  JsonFile::Tree& tree_;
  std::string_view name_;
  std::span<const std::string_view> packed_keys_;
  JsonLimit limit_;

  std::vector<Container> open_;
  std::vector<JsonMember> members_;
  std::vector<JsonValue> elements_;
  bool packing_ = false;  // the open array's elements so far are in words_
  std::vector<std::uint32_t> words_;
};

// Appends the value as JSON, but stops soon after `text` is `longest`.
void show(const JsonValue& value, std::size_t longest, std::string& text) {
  const auto quoted = [&](const std::string& string) {
    return Json(string.substr(0, 2 * longest)).dump(-1, ' ', false, Json::error_handler_t::ignore);
  };
  const auto list = [&](char open, char close, const auto& show_item) {
    text += open;
    for (std::size_t i = 0; i < value.size && text.size() <= longest; ++i) {
      if (i > 0) text += ',';
      show_item(i);
    }
    text += close;
  };
  switch (value.kind) {
    case JsonValue::kNull:
      text += "null";
      return;
    case JsonValue::kBoolean:
      text += value.number != 0 ? "true" : "false";
      return;
    case JsonValue::kNumber:
      text += fmt::to_string(value.number);
      return;
    case JsonValue::kString:
      text += quoted(*value.string);
      return;
    case JsonValue::kArray:
      return list('[', ']', [&](std::size_t i) { show(value.elements[i], longest, text); });
    case JsonValue::kWords:
      return list('[', ']', [&](std::size_t i) { text += fmt::to_string(value.words[i]); });
    case JsonValue::kObject:
      return list('{', '}', [&](std::size_t i) {
        text += quoted(*value.members[i].name) + ':';
        show(value.members[i].value, longest, text);
      });
  }
}

class KeyFinder final : public nlohmann::json_sax<Json> {
 public:
  explicit KeyFinder(std::span<const std::string_view> keys) : keys_(keys) {}

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return ++depth_ <= kMaxJsonDepth; }
  bool start_array(std::size_t size) override { return start_object(size); }
  bool end_object() override { return --depth_ > 0; }
  bool end_array() override { return end_object(); }
  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    return false;
  }

  bool key(string_t& key) override {
    const auto at = depth_ == 1 ? std::ranges::find(keys_, key) : keys_.end();
    if (at != keys_.end()) found = static_cast<int>(at - keys_.begin());
    return found < 0;
  }

  int found = -1;

 private:
  std::span<const std::string_view> keys_;
  std::size_t depth_ = 0;
};

template <class Handler>
void parse(std::string_view text, Handler& handler) {
  // The parser follows the locale's decimal mark, but only if that is one byte.
  static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  const std::unique_ptr<std::remove_pointer_t<locale_t>, decltype(&uselocale)> callers(
      uselocale(std::strlen(nl_langinfo(RADIXCHAR)) > 1 ? plain : nullptr), uselocale);
  Json::sax_parse(text, &handler, Json::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);
}

// Blanks each comma between a value and a closing bracket, as is left by commenting out a list's
// end.
std::string without_trailing_commas(std::string text) {
  std::size_t last = 0;  // the latest character that is neither blank nor in a comment
  bool follows_value = false;
  const auto end_of = [&](std::size_t found) { return std::min(found, text.size()); };
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == ' ' || c == '\t' || c == '\r' || c == '\n') continue;
    if (c == '/') {
      at = text[at + 1] == '*' ? end_of(text.find("*/", at + 2)) + 1
                               : end_of(text.find_first_of("\r\n", at));
      continue;
    }
    if (c == ',') follows_value = text[last] != '[' && text[last] != '{' && text[last] != ',';
    if ((c == ']' || c == '}') && text[last] == ',' && follows_value) text[last] = ' ';
    last = at;
    if (c != '"') continue;
    while (++at < text.size() && text[at] != '"') at += text[at] == '\\';
  }
  return text;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (lowercase(letter) != lowercase(b[i - 1]));
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

JsonFile::JsonFile(const std::filesystem::path& path, JsonLimit limit)
    : JsonFile(without_trailing_commas(read_text(path)), path.string(), {}, limit) {}

JsonFile::JsonFile(std::string_view text, std::string name,
                   std::span<const std::string_view> packed_keys, JsonLimit limit)
    : name_(std::move(name)), tree_(std::make_unique<Tree>()), root_(tree_->root, nullptr, name_) {
  TreeBuilder builder(*tree_, name_, packed_keys, limit);
  parse(text, builder);
}

JsonFile::~JsonFile() = default;

std::string JsonField::place() const {
  if (!parent_) return std::string(key_);
  const bool top = !parent_->parent_;
  if (parent_->is_array()) {
    return fmt::format("{}{}[{}]", parent_->place(), top ? ": " : "", index_);
  }
  return fmt::format("{}{}{}", parent_->place(), top ? ": " : ".", key_);
}

void JsonField::fail(std::string_view cause) const {
  throw Error(fmt::format("{}: {}", place(), cause));
}

void JsonField::fail_expecting(std::string_view what) const {
  constexpr std::size_t kLongest = 60;
  std::string text;
  show(*value_, kLongest, text);
  fail(fmt::format("expected {}, not {:.{}}{}", what, text, kLongest,
                   text.size() > kLongest ? "..." : ""));
}

bool JsonField::is_null() const { return value_->kind == JsonValue::kNull; }
bool JsonField::is_number() const { return value_->kind == JsonValue::kNumber; }
bool JsonField::is_string() const { return value_->kind == JsonValue::kString; }
bool JsonField::is_array() const { return value_->kind == JsonValue::kArray; }
bool JsonField::is_object() const { return value_->kind == JsonValue::kObject; }

double JsonField::number() const {
  if (!is_number()) fail_expecting("a number");
  return value_->number;
}

std::int64_t JsonField::integer(std::int64_t lowest, std::int64_t highest) const {
  const double value = is_number() ? number() : NAN;
  if (!(value == std::floor(value) && std::abs(value) <= 0x1p53 && value >= lowest &&
        value <= highest)) {
    fail_expecting(fmt::format("a whole number from {} to {}", lowest, highest));
  }
  return static_cast<std::int64_t>(value);
}

bool JsonField::boolean() const {
  const bool is_bit = is_number() && (number() == 0 || number() == 1);
  if (value_->kind != JsonValue::kBoolean && !is_bit) fail_expecting("true or false (or 1 or 0)");
  return value_->number == 1;
}

const std::string& JsonField::string() const {
  if (!is_string()) fail_expecting("a string");
  return *value_->string;
}

int JsonField::choice(std::span<const std::string_view> names) const {
  for (std::size_t i = 0; is_string() && i < names.size(); ++i) {
    if (same_letters(string(), names[i])) return static_cast<int>(i);
  }
  fail_expecting(fmt::format("one of \"{}\"", fmt::join(names, "\", \"")));
}

std::size_t JsonField::size() const {
  if (!is_array()) fail_expecting("an array");
  return value_->size;
}

JsonField JsonField::operator[](std::size_t index) const {
  if (index >= size()) fail_expecting(fmt::format("at least {} elements", index + 1));
  return {value_->elements[index], this, {}, index};
}

std::vector<std::uint32_t> JsonField::words() const {
  if (value_->kind == JsonValue::kWords) return {value_->words, value_->words + value_->size};
  std::vector<std::uint32_t> words(size());
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = (*this)[i].integer(0, UINT32_MAX);
  return words;
}

std::vector<JsonField> JsonField::members() const {
  if (!is_object()) fail_expecting("an object");
  std::vector<JsonField> members;
  members.reserve(value_->size);
  for (const auto& [name, value] : std::span(value_->members, value_->size)) {
    members.push_back({value, this, *name});
  }
  return members;
}

std::optional<JsonField> JsonField::find(std::string_view name) const {
  if (!is_object()) fail_expecting("an object");
  const std::span members(value_->members, value_->size);
  const auto member = std::ranges::lower_bound(
      members, name, {}, [](const JsonMember& m) { return std::string_view(*m.name); });
  if (member == members.end() || *member->name != name) return std::nullopt;
  return JsonField(member->value, this, *member->name);
}

JsonField JsonField::at(std::string_view name) const {
  if (const auto member = find(name)) return *member;
  fail(fmt::format("\"{}\" is missing", name));
}

int first_json_key(std::string_view text, std::span<const std::string_view> keys) {
  KeyFinder finder(keys);
  parse(text, finder);
  return finder.found;
}

std::string did_you_mean(std::string_view word, std::span<const std::string_view> known) {
  std::string_view closest;
  std::size_t least = std::max<std::size_t>(2, (word.size() + 1) / 3) + 1;
  for (const std::string_view name : known) {
    if (word.size() > 2 * name.size() + least) continue;
    // A part of a name ("texture", "fog") counts as close, but less so than a slip of the finger.
    const bool is_part = word.size() >= 3 && name.find(word) != std::string_view::npos;
    const std::size_t distance = std::min(edit_distance(word, name), is_part ? 2 : least);
    if (distance < least) {
      least = distance;
      closest = name;
    }
  }
  return closest.empty() ? "" : fmt::format("; did you mean \"{}\"?", closest);
}

}  // namespace tileref
