// RapidJSON parses the text and holds the values. This adds our limits, and errors that name
// fields.
#include <tileref/base/detail/json.h>

#define RAPIDJSON_NAMESPACE tileref_rapidjson  // a game may link another version
#define RAPIDJSON_NOMEMBERITERATORCLASS        // plain pointers
#include <fmt/format.h>
#include <rapidjson/document.h>
#include <rapidjson/error/en.h>
#include <tileref/base/detail/files.h>
#include <tileref/base/detail/printable.h>
#include <tileref/base/detail/text.h>
#include <tileref/base/error.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

namespace tileref {
namespace {

namespace rj = tileref_rapidjson;

// RapidJSON does not check for null.
struct Allocator : rj::CrtAllocator {
  void* Malloc(std::size_t size) { return Realloc(nullptr, 0, size); }
  void* Realloc(void* old, std::size_t old_size, std::size_t size) {
    void* memory = CrtAllocator::Realloc(old, old_size, size);
    if (!memory && size > 0) throw std::bad_alloc();
    return memory;
  }
};

using Document = rj::GenericDocument<rj::UTF8<>, rj::MemoryPoolAllocator<Allocator>, Allocator>;
using Value = Document::ValueType;
using Words = std::vector<std::uint32_t>;

const Value& value_of(const void* value) { return *static_cast<const Value*>(value); }
std::string_view text_of(const Value& text) { return {text.GetString(), text.GetStringLength()}; }
std::string_view name_of(const Value::Member& member) { return text_of(member.name); }
auto members_of(auto& object) { return std::span(object.MemberBegin(), object.MemberCount()); }

template <unsigned kMoreFlags, class Handler>
rj::ParseResult parse(std::string_view text, Handler& handler) {
  // Its own conversion of decimals is not always exact, even at "full precision".
  constexpr unsigned kFlags =
      rj::kParseCommentsFlag | rj::kParseValidateEncodingFlag | rj::kParseNumbersAsStringsFlag;
  rj::MemoryStream bytes(text.data(), text.size());
  rj::EncodedInputStream<rj::UTF8<>, rj::MemoryStream> past_bom(bytes);
  return rj::GenericReader<rj::UTF8<>, rj::UTF8<>, Allocator>().Parse<kFlags | kMoreFlags>(past_bom,
                                                                                           handler);
}

}  // namespace

// Every number in the document is a double. An integer there is the index of a packed array.
struct JsonFile::Tree {
  Document document;
  std::vector<Words> packed;
};

namespace {

// Passes what the parser finds on to the document, within the limits.
class Builder : public rj::BaseReaderHandler<rj::UTF8<>, Builder> {
 public:
  Builder(JsonFile::Tree& tree, std::string_view name, const JsonOptions& options)
      : tree_(tree), name_(name), options_(options) {}

  bool Null() { return next().Null(); }
  bool Bool(bool value) { return next().Bool(value); }

  bool RawNumber(const char* digits, rj::SizeType size, bool /*copy*/) {
    const std::string_view text(digits, size);
    if (std::uint32_t word = 0; packing_) {
      const auto [end, error] = std::from_chars(digits, digits + size, word);
      if (error == std::errc() && end == digits + size) {
        words_.push_back(word);
        return true;
      }
    }
    double number = 0;
    if (std::from_chars(digits, digits + size, number).ec != std::errc()) {
      if (text.find('-', 1) == text.npos) return refuse("a number is out of range");
      number = text[0] == '-' ? -0.0 : 0.0;  // its exponent is too far below zero
    }
    return next().Double(text == "-0" ? 0 : number);  // whole numbers have one zero
  }

  bool String(const char* text, rj::SizeType size, bool copy) {
    return is_utf8({text, size}) && next().String(text, size, copy);
  }
  bool Key(const char* text, rj::SizeType size, bool copy) {
    const std::string_view key(text, size);
    if (depth_ == 1) is_limited_ = key == options_.limit.key;
    may_pack_ = std::ranges::count(options_.packed_keys, key) > 0;
    return is_utf8(key) && tree_.document.Key(text, size, copy);
  }

  bool StartObject() { return open().StartObject(); }
  bool EndObject(rj::SizeType size) {
    --depth_;
    return tree_.document.EndObject(size);
  }

  bool StartArray() {
    const bool packs = may_pack_;
    Document& document = open();
    packing_ = packs;
    return packs || document.StartArray();
  }
  bool EndArray(rj::SizeType size) {
    --depth_;
    if (!std::exchange(packing_, false)) return tree_.document.EndArray(size);
    tree_.packed.push_back(std::exchange(words_, {}));
    return tree_.document.Uint64(tree_.packed.size() - 1);
  }

  const char* refusal = nullptr;  // why it stopped the parser

 private:
  bool refuse(const char* cause) {
    refusal = cause;
    return false;
  }

  // The parser checks the rest, but lets through an escape of a surrogate pair's second half.
  bool is_utf8(std::string_view text) {
    for (std::size_t at = 0; (at = text.find('\xED', at)) != text.npos;) {
      if (static_cast<unsigned char>(text[++at]) >= 0xA0) return refuse("half a surrogate pair");
    }
    return true;
  }

  // Comes before each value that is not packed.
  Document& next() {
    may_pack_ = false;
    if (std::exchange(packing_, false)) {
      tree_.document.StartArray();
      for (const std::uint32_t word : std::exchange(words_, {})) tree_.document.Double(word);
    }
    if (const auto [key, most] = options_.limit; is_limited_ && depth_ == 2 && ++count_ > most)
      throw Error(fmt::format("{}: {}: more than the limit of {}", name_, key, most));
    return tree_.document;
  }

  Document& open() {
    Document& document = next();
    if (++depth_ > kMaxJsonDepth)
      throw Error(fmt::format("{}: nested over {} deep", name_, kMaxJsonDepth));
    return document;
  }

  JsonFile::Tree& tree_;
  std::string_view name_;
  const JsonOptions& options_;
  std::size_t depth_ = 0, count_ = 0;
  bool is_limited_ = false, may_pack_ = false;
  bool packing_ = false;  // the open array is in words_ alone
  Words words_;
};

struct KeyFinder : rj::BaseReaderHandler<rj::UTF8<>, KeyFinder> {
  bool StartObject() { return ++depth <= kMaxJsonDepth; }
  bool StartArray() { return StartObject(); }
  bool EndObject(rj::SizeType /*size*/) { return --depth > 0; }
  bool EndArray(rj::SizeType size) { return EndObject(size); }
  bool Key(const char* text, rj::SizeType size, bool /*copy*/) {
    const auto at = std::ranges::find(keys, std::string_view(text, size));
    if (depth == 1 && at != keys.end()) found = static_cast<int>(at - keys.begin());
    return found < 0;
  }

  std::span<const std::string_view> keys;
  std::size_t depth = 0;
  int found = -1;
};

// Appends the value much as JSON, but stops soon after `text` is `longest`.
void show(const Value& value, std::size_t longest, std::string& text) {
  if (value.IsNull()) text += "null";
  if (value.IsBool()) text += fmt::to_string(value.GetBool());
  if (value.IsNumber()) text += value.IsDouble() ? fmt::to_string(value.GetDouble()) : "a list";
  if (value.IsString()) text += fmt::format("{:?}", text_of(value).substr(0, 4 * longest));
  if (!value.IsArray() && !value.IsObject()) return;
  text += value.IsArray() ? '[' : '{';
  const rj::SizeType size = value.IsArray() ? value.Size() : value.MemberCount();
  for (rj::SizeType i = 0; i < size && text.size() <= longest; ++i) {
    if (i > 0) text += ',';
    if (value.IsObject()) text += fmt::format("{:?}:", name_of(value.MemberBegin()[i]));
    show(value.IsArray() ? value[i] : value.MemberBegin()[i].value, longest, text);
  }
  text += value.IsArray() ? ']' : '}';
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
    : JsonFile(read_text(path), path.string(), {.trailing_commas = true, .limit = limit}) {}

JsonFile::JsonFile(std::string_view text, std::string name, const JsonOptions& options)
    : name_(std::move(name)), tree_(std::make_unique<Tree>()) {
  Builder builder(*tree_, name_, options);
  rj::ParseResult result;
  const auto read = [&](const Document& /*the builder's*/) {
    result = options.trailing_commas ? parse<rj::kParseTrailingCommasFlag>(text, builder)
                                     : parse<rj::kParseNoFlags>(text, builder);
    return !result.IsError();
  };
  const Value& root = tree_->document.Populate(read);
  if (result.IsError()) {
    const std::string_view before = text.substr(0, result.Offset());
    throw Error(fmt::format("{}: parse error at line {}, column {}: {}", name_,
                            1 + std::ranges::count(before, '\n'),
                            before.size() - before.rfind('\n'),
                            builder.refusal ? builder.refusal : GetParseError_En(result.Code())));
  }
  root_ = {&root, this, nullptr, name_};
  sort_members(root_);
}

void JsonFile::sort_members(const JsonField& field) {
  for (std::size_t i = 0; field.is_array() && i < field.size(); ++i) sort_members(field[i]);
  if (!field.is_object()) return;
  auto& object = const_cast<Value&>(value_of(field.value_));
  const std::span members = members_of(object);
  std::ranges::sort(members, {}, name_of);
  const auto twice = std::ranges::adjacent_find(members, {}, name_of);
  if (twice != members.end()) field.at(name_of(*twice)).fail("given twice");
  for (const auto& member : members) sort_members({&member.value, this, &field, name_of(member)});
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
  // Escaped here, as a name may hold a NUL, at which what() would end.
  throw Error(printable(fmt::format("{}: {}", place(), cause)));
}

void JsonField::fail_expecting(std::string_view what) const {
  constexpr std::size_t kLongest = 60;
  std::string text;
  show(value_of(value_), kLongest, text);
  fail(fmt::format("expected {}, not {:.{}}{}", what, text, kLongest,
                   text.size() > kLongest ? "..." : ""));
}

bool JsonField::is_null() const { return value_of(value_).IsNull(); }
bool JsonField::is_number() const { return value_of(value_).IsDouble(); }
bool JsonField::is_string() const { return value_of(value_).IsString(); }
bool JsonField::is_array() const { return value_of(value_).IsArray(); }
bool JsonField::is_object() const { return value_of(value_).IsObject(); }

double JsonField::number() const {
  if (!is_number()) fail_expecting("a number");
  return value_of(value_).GetDouble();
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
  if (is_number() && (number() == 0 || number() == 1)) return number() == 1;
  if (!value_of(value_).IsBool()) fail_expecting("true or false (or 1 or 0)");
  return value_of(value_).GetBool();
}

std::string_view JsonField::view() const {
  if (!is_string()) fail_expecting("a string");
  return text_of(value_of(value_));
}

int JsonField::choice(std::span<const std::string_view> names) const {
  for (std::size_t i = 0; is_string() && i < names.size(); ++i) {
    if (same_letters(view(), names[i])) return static_cast<int>(i);
  }
  fail_expecting(fmt::format("one of \"{}\"", fmt::join(names, "\", \"")));
}

std::size_t JsonField::size() const {
  if (!is_array()) fail_expecting("an array");
  return value_of(value_).Size();
}

JsonField JsonField::operator[](std::size_t index) const {
  if (index >= size()) fail_expecting(fmt::format("at least {} elements", index + 1));
  return {value_of(value_).Begin() + index, file_, this, {}, index};
}

std::vector<std::uint32_t> JsonField::words() const {
  if (value_of(value_).IsUint64()) return file_->tree_->packed[value_of(value_).GetUint64()];
  std::vector<std::uint32_t> words(size());
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = (*this)[i].integer(0, UINT32_MAX);
  return words;
}

std::vector<JsonField> JsonField::members() const {
  if (!is_object()) fail_expecting("an object");
  std::vector<JsonField> members;
  members.reserve(value_of(value_).MemberCount());
  for (const auto& member : members_of(value_of(value_)))
    members.push_back({&member.value, file_, this, name_of(member)});
  return members;
}

std::optional<JsonField> JsonField::find(std::string_view name) const {
  if (!is_object()) fail_expecting("an object");
  const std::span members = members_of(value_of(value_));
  const auto member = std::ranges::lower_bound(members, name, {}, name_of);
  if (member == members.end() || name_of(*member) != name) return std::nullopt;
  return JsonField(&member->value, file_, this, name_of(*member));
}

JsonField JsonField::at(std::string_view name) const {
  if (const auto member = find(name)) return *member;
  fail(fmt::format("\"{}\" is missing", name));
}

int first_json_key(std::string_view text, std::span<const std::string_view> keys) {
  KeyFinder finder{.keys = keys};
  parse<rj::kParseTrailingCommasFlag>(text, finder);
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
