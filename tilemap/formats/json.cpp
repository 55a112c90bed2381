#include "tilemap/formats/json.h"

#include <fmt/format.h>
#include <tileref/tilemap/error.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>
#include <utility>

#include "tilemap/files.h"
#include "tilemap/text.h"

namespace tileref {
namespace {

using Json = nlohmann::json;

// The library's own builder has no depth limit, and lets the last of two equal keys win silently.
class StrictBuilder final : public nlohmann::json_sax<Json> {
 public:
  StrictBuilder(Json& root, std::string_view name, std::span<const std::string_view> packed_keys)
      : slot_(&root), name_(name), packed_keys_(packed_keys) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override {
    if (!packing_ || value > UINT32_MAX) return add(value);
    words_.push_back(static_cast<std::uint32_t>(value));
    return true;
  }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t& value) override { return add(value); }
  bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) override {
    const bool packs = packs_next_;
    open(Json::array());
    packing_ = packs;
    return true;
  }
  bool end_object() override { return close(); }
  bool end_array() override {
    if (std::exchange(packing_, false)) {
      const auto* bytes = reinterpret_cast<const std::uint8_t*>(words_.data());
      *open_.back() = Json::binary(std::vector<std::uint8_t>(bytes, bytes + 4 * words_.size()));
      words_.clear();
    }
    return close();
  }

  bool key(string_t& key) override {
    const auto [member, is_new] = open_.back()->get_ref<Json::object_t&>().try_emplace(key);
    if (!is_new) fail(fmt::format("{}: given twice", place_of(key)));
    slot_ = &member->second;
    packs_next_ = std::ranges::find(packed_keys_, key) != packed_keys_.end();
    return true;
  }

  bool parse_error(std::size_t offset, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view message = error.what();
    const std::string_view cause = message.substr(message.find("] ") + 2, 300);
    fail(cause.starts_with("parse error at") ? std::string(cause)
                                             : fmt::format("byte {}: {}", offset, cause));
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw Error(fmt::format("{}: {}", name_, cause));
  }

  std::string place_of(const std::string& key) const {
    std::string place;
    for (std::size_t depth = 1; depth < open_.size(); ++depth) {
      const Json& parent = *open_[depth - 1];
      if (parent.is_array()) {
        place += fmt::format("[{}]", parent.size() - 1);
        continue;
      }
      for (const auto& [name, value] : parent.get_ref<const Json::object_t&>()) {
        if (&value == open_[depth]) place += (depth > 1 ? "." : "") + name;
      }
    }
    return place.empty() ? key : place + "." + key;
  }

  bool add(Json value) {
    packs_next_ = false;
    if (std::exchange(packing_, false)) *open_.back() = std::exchange(words_, {});
    if (!open_.empty() && open_.back()->is_array()) slot_ = &open_.back()->emplace_back();
    *slot_ = std::move(value);
    return true;
  }

  bool open(Json container) {
    if (open_.size() == kMaxJsonDepth) fail(fmt::format("nested over {} deep", kMaxJsonDepth));
    add(std::move(container));
    open_.push_back(slot_);
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  std::vector<Json*> open_;
  Json* slot_;
  std::string_view name_;
  std::span<const std::string_view> packed_keys_;
  bool packs_next_ = false;
  bool packing_ = false;  // the open array's elements so far are in words_
  std::vector<std::uint32_t> words_;
};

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
  Json::sax_parse(text, &handler, Json::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);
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

JsonFile::JsonFile(const std::filesystem::path& path) : JsonFile(read_file(path), path.string()) {}

JsonFile::JsonFile(std::string_view text, std::string name,
                   std::span<const std::string_view> packed_keys)
    : name_(std::move(name)),
      document_(std::make_unique<Json>()),
      root_(*document_, nullptr, name_) {
  StrictBuilder builder(*document_, name_, packed_keys);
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
  const std::string text = value_->dump();
  fail(fmt::format("expected {}, not {:.{}}{}", what, text, kLongest,
                   text.size() > kLongest ? "..." : ""));
}

bool JsonField::is_null() const { return value_->is_null(); }
bool JsonField::is_string() const { return value_->is_string(); }
bool JsonField::is_array() const { return value_->is_array(); }

double JsonField::number() const {
  if (!value_->is_number()) fail_expecting("a number");
  return value_->get<double>();
}

std::int64_t JsonField::integer(std::int64_t lowest, std::int64_t highest) const {
  const double value = value_->is_number() ? number() : NAN;
  if (!(value == std::floor(value) && std::abs(value) <= 0x1p53 && value >= lowest &&
        value <= highest)) {
    fail_expecting(fmt::format("a whole number from {} to {}", lowest, highest));
  }
  return static_cast<std::int64_t>(value);
}

bool JsonField::boolean() const {
  if (value_->is_boolean()) return value_->get<bool>();
  if (*value_ != 0 && *value_ != 1) fail_expecting("true or false (or 1 or 0)");
  return *value_ == 1;
}

const std::string& JsonField::string() const {
  if (!is_string()) fail_expecting("a string");
  return value_->get_ref<const std::string&>();
}

int JsonField::choice(std::span<const std::string_view> names) const {
  for (std::size_t i = 0; is_string() && i < names.size(); ++i) {
    if (same_letters(string(), names[i])) return static_cast<int>(i);
  }
  fail_expecting(fmt::format("one of \"{}\"", fmt::join(names, "\", \"")));
}

std::size_t JsonField::size() const {
  if (!is_array()) fail_expecting("an array");
  return value_->size();
}

JsonField JsonField::operator[](std::size_t index) const {
  if (index >= size()) fail_expecting(fmt::format("at least {} elements", index + 1));
  return {(*value_)[index], this, {}, index};
}

std::vector<std::uint32_t> JsonField::words() const {
  const bool packed = value_->is_binary();
  std::vector<std::uint32_t> words(packed ? value_->get_binary().size() / 4 : size());
  if (packed) {
    std::ranges::copy(value_->get_binary(), reinterpret_cast<std::uint8_t*>(words.data()));
  } else {
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = (*this)[i].integer(0, UINT32_MAX);
  }
  return words;
}

std::vector<JsonField> JsonField::members() const {
  if (!value_->is_object()) fail_expecting("an object");
  std::vector<JsonField> members;
  members.reserve(value_->size());
  for (const auto& [name, value] : value_->get_ref<const Json::object_t&>()) {
    members.push_back({value, this, name});
  }
  return members;
}

std::optional<JsonField> JsonField::find(std::string_view name) const {
  if (!value_->is_object()) fail_expecting("an object");
  const auto member = value_->find(name);
  if (member == value_->end()) return std::nullopt;
  return JsonField(*member, this, member.key());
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
