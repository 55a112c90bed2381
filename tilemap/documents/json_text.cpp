// The scanning here only finds where values lie in text that a parser has already accepted.
#include <algorithm>
#include <map>
#include <optional>

#include "documents/map_forms.h"

namespace tileref {
namespace {

using Json = OrderedJson;

constexpr std::size_t kOneRow = SIZE_MAX;

bool is_number_list(const Json& value) {
  return value.is_array() && std::ranges::all_of(value, &Json::is_number);
}

// How many numbers go on a line of the object's member.
std::size_t row_length(const Json& owner, std::string_view key) {
  const auto width = owner.find("width");
  return key == "data" && width != owner.end() && *width > 0 ? width->get<std::size_t>() : kOneRow;
}

void print(const Json& value, const std::string& indent, std::size_t row, std::string& out) {
  if (!value.is_structured() || value.empty()) {
    out += value.dump();
    return;
  }
  const std::string inner = indent + ' ';
  const bool is_numbers = is_number_list(value), is_inline = is_numbers && row == kOneRow;
  out += value.is_array() ? '[' : '{';
  std::size_t count = 0;
  for (auto item = value.begin(); item != value.end(); ++item, ++count) {
    if (count > 0) out += ',';
    if (!is_numbers || (!is_inline && count % row == 0)) {
      out += '\n' + inner;
    } else if (count > 0) {
      out += ' ';
    }
    if (value.is_object()) out += Json(item.key()).dump() + ": ";
    print(*item, inner, value.is_object() ? row_length(value, item.key()) : kOneRow, out);
  }
  if (!is_inline) out += '\n' + indent;
  out += value.is_array() ? ']' : '}';
}

// Past white space, comments and a byte order mark.
std::size_t skip_blanks(std::string_view text, std::size_t at) {
  for (;;) {
    at = std::min(text.find_first_not_of(" \t\r\n\xEF\xBB\xBF", at), text.size());
    if (at == text.size() || text[at] != '/') return at;
    at = text[at + 1] == '*' ? text.find("*/", at + 2) + 2 : text.find_first_of("\r\n", at);
  }
}

std::size_t skip_value(std::string_view text, std::size_t at) {
  if (text[at] == '"') {
    for (++at; text[at] != '"'; ++at) at += text[at] == '\\';
    return at + 1;
  }
  if (text[at] != '[' && text[at] != '{') return text.find_first_of(",]}/ \t\r\n", at);
  for (++at;;) {
    at = skip_blanks(text, text.find_first_of("\"[]{}/", at));
    if (text[at] == ']' || text[at] == '}') return at + 1;
    if (text[at] == '"' || text[at] == '[' || text[at] == '{') at = skip_value(text, at);
  }
}

// The text between two commas.
struct Item {
  std::string_view lead;  // blanks, and in an object the key and the colon
  std::string_view value, trail;
};

// Of an array or an object that is not empty.
template <class Visit>
void for_each_item(std::string_view text, const Visit& visit) {
  for (std::size_t at = 1; at < text.size();) {
    std::size_t start = skip_blanks(text, at);
    if (text[0] == '{') start = skip_blanks(text, skip_blanks(text, skip_value(text, start)) + 1);
    const std::size_t end = skip_value(text, start), comma = skip_blanks(text, end);
    visit(Item{text.substr(at, start - at), text.substr(start, end - start),
               text.substr(end, comma - end)});
    at = comma + 1;
  }
}

// Of the line on which an item starts, if it starts a line.
std::optional<std::string> indent_of(const Item& item) {
  const std::size_t newline = item.lead.rfind('\n');
  if (newline == std::string_view::npos) return std::nullopt;
  const std::string_view line = item.lead.substr(newline + 1);
  return std::string(line.substr(0, line.find_first_not_of(" \t")));
}

// What tells an item from its siblings through an edit. A wrong guess only lengthens the diff.
std::string identity_of(const Json& parent, const Json::const_iterator& item) {
  if (parent.is_object()) return item.key();
  for (const char* key : {"id", "name", "source"}) {
    if (item->contains(key)) return item->at(key).dump();
  }
  return "";
}

void revise_numbers(std::string_view text, const Json& after, std::string& out) {
  auto number = after.begin();
  for_each_item(text, [&](const Item& item) {
    out += number == after.begin() ? '[' : ',';
    out.append(item.lead).append(number++->dump()).append(item.trail);
  });
  out += ']';
}

void revise(std::string_view text, const Json& before, const Json& after, const std::string& indent,
            std::size_t row, std::string& out);

void revise_items(std::string_view text, const Json& before, const Json& after,
                  const std::string& indent, std::string& out) {
  std::multimap<std::string, std::pair<Item, const Json*>> unused;
  Item last;
  auto old = before.begin();
  for_each_item(text, [&](const Item& item) {
    unused.emplace(identity_of(before, old), std::pair(last = item, &*old));
    ++old;
  });
  const std::optional<std::string> own_line = indent_of(last);
  for (auto item = after.begin(); item != after.end(); ++item) {
    out += item == after.begin() ? text.front() : ',';
    const std::size_t row = after.is_object() ? row_length(after, item.key()) : kOneRow;
    const auto [match, end] = unused.equal_range(identity_of(after, item));
    if (match == end) {
      out += own_line ? '\n' + *own_line : " ";
      if (after.is_object()) out += Json(item.key()).dump() + ": ";
      print(*item, own_line.value_or(indent), row, out);
      continue;
    }
    const auto [kept, value] = match->second;
    unused.erase(match);
    out += kept.lead;
    revise(kept.value, *value, *item, indent_of(kept).value_or(indent), row, out);
    if (kept.value.data() != last.value.data()) out += kept.trail;
  }
  out.append(last.trail).push_back(text.back());
}

void revise(std::string_view text, const Json& before, const Json& after, const std::string& indent,
            std::size_t row, std::string& out) {
  const bool are_alike =
      before.is_structured() && before.type() == after.type() && !before.empty() && !after.empty();
  if (before == after) {
    out += text;
  } else if (are_alike && !is_number_list(after)) {
    revise_items(text, before, after, indent, out);
  } else if (are_alike && before.size() == after.size()) {
    revise_numbers(text, after, out);
  } else {
    print(after, indent, row, out);
  }
}

}  // namespace

std::string json_text(const Json& value) {
  std::string out;
  print(value, "", kOneRow, out);
  return out + '\n';
}

std::string revised_json_text(std::string_view text, const Json& before, const Json& after) {
  const std::size_t start = skip_blanks(text, 0), end = skip_value(text, start);
  std::string out(text.substr(0, start));
  revise(text.substr(start, end - start), before, after, "", kOneRow, out);
  return out.append(text.substr(end));
}

}  // namespace tileref
