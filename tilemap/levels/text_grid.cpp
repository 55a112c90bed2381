// Grids as people type them and spreadsheets save them. The text is cut into rows, comments and
// titles are set aside, and what is left is read as either a table of ids or a picture. Whatever
// could mean two different grids is an error.
#include <fmt/format.h>
#include <tileref/base/detail/text.h>
#include <tileref/tilemap/level.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace tileref {
namespace {

using Text = std::string_view;
constexpr auto kNone = Text::npos;

constexpr std::size_t kMaxLineBytes = std::size_t{32} * kMaxGridSide;

// Stands for any run of spaces and tabs.
constexpr char kBlanks = ' ';

struct Row {
  Text text;
  int line;
};

bool is_blank(char c) { return c == ' ' || c == '\t'; }
bool is_wordy(char c) { return is_letter(c) || !is_ascii(c); }
bool has(Text text, Text any_of) {
  return std::any_of(any_of.begin(), any_of.end(), [&](char c) { return text.find(c) != kNone; });
}

Text trim_end(Text text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

Text trim(Text text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return trim_end(text);
}

bool has_word(Text text) {
  const auto are_wordy = [](char a, char b) { return is_wordy(a) && is_wordy(b); };
  return std::ranges::adjacent_find(text, are_wordy) != text.end();
}

// "#" also draws walls and starts a spreadsheet's "#REF!", and neither row may be dropped.
bool is_comment(Text line) {
  line = trim(line);
  if (line.starts_with("//") || line.starts_with("```")) return true;
  if (!line.starts_with('#') || line.ends_with('#') || !has_word(line)) return false;
  return is_blank(line[1]) || (is_wordy(line[1]) && !has(line, "!?/,;|\t"));
}

// It starts with a letter, or has a word after a decoration such as "===" or "[".
bool looks_like_title(Text line) {
  const std::size_t first = line.find_first_not_of(" \t\",;|");
  if (first == kNone || is_wordy(line[first])) return first != kNone;
  const std::size_t cell = line.find_first_of("0123456789#.");
  return has_word(line.substr(0, cell));
}

[[noreturn]] void fail(const Row& row, Text cause) {
  throw Error(fmt::format("line {}: {}", row.line, cause));
}

[[noreturn]] void fail_at_cell(const Row& row, int x, Text cell, Text advice) {
  std::string shown(cell.substr(0, 24));
  for (char& c : shown) c = is_ascii(c) && c >= ' ' ? c : '?';
  throw Error(fmt::format("line {}, cell {}: \"{}\" {}", row.line, x + 1, shown, advice));
}

[[noreturn]] void fail_ragged(const Row& row, int cells, const Row& widest, int width) {
  fail(row, fmt::format("a row of {}, but line {} has {} cells; write 0 for air", cells,
                        widest.line, width));
}

// All lines but comments.
std::vector<Row> split_rows(Text text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.find('\0') != kNone) throw Error("not UTF-8 text; save it as CSV in UTF-8");
  const char line_end = text.find('\n') != kNone ? '\n' : '\r';
  std::vector<Row> rows;
  for (int line = 1; !text.empty(); ++line) {
    Text row = text.substr(0, text.find(line_end));
    text.remove_prefix(std::min(row.size() + 1, text.size()));
    if (row.size() > kMaxLineBytes)
      fail({row, line}, fmt::format("longer than the limit of {} MiB", kMaxLineBytes >> 20));
    while (row.ends_with('\r') || row.ends_with('\x1A')) row.remove_suffix(1);
    if (!is_comment(row)) rows.push_back({row, line});
    if (rows.size() > std::size_t{4} * kMaxGridSide) {
      throw Error(fmt::format("more than the limit of {} rows", kMaxGridSide));
    }
  }
  return rows;
}

template <class Visit>
void for_each_field(Text line, char separator, const Visit& visit) {
  if (separator == kBlanks) line = trim(line);
  const char* const end = line.data() + line.size();
  for (const char* next = line.data();; ++next) {
    if (separator == kBlanks) next = std::find_if_not(next, end, is_blank);
    const char* const start = next;
    for (bool quoted = false; next != end; ++next) {
      if (*next == '"') quoted = !quoted;
      if (!quoted && (separator == kBlanks ? is_blank(*next) : *next == separator)) break;
    }
    Text field = trim({start, next});
    if (field.size() >= 2 && field.front() == '"' && field.back() == '"') {
      field = trim(field.substr(1, field.size() - 2));
    }
    visit(field);
    if (next == end) return;
  }
}

// A row as a table sees it.
struct Shape {
  int fields = 0;
  int filled = 0;
  int extent = 0;  // fields up to the last filled one
  bool has_zero = false;
};

Shape shape_of(const Row& row, char separator) {
  Shape shape;
  for_each_field(row.text, separator, [&](Text field) {
    ++shape.fields;
    if (field.empty()) return;
    ++shape.filled;
    shape.extent = shape.fields;
    shape.has_zero |= field == "0";
  });
  return shape;
}

bool any_row_has(std::span<const Row> rows, Text any_of) {
  return std::ranges::any_of(rows, [&](const Row& row) { return has(row.text, any_of); });
}

char find_separator(std::span<const Row> rows) {
  // The comma is last: beside one of the others, it is a decimal point.
  for (const char separator : {';', '|', ','}) {
    if (any_row_has(rows, {&separator, 1})) return separator;
  }
  const auto has_spaces = [](const Row& row) { return has(trim(row.text), " "); };
  return any_row_has(rows, "\t") && std::ranges::none_of(rows, has_spaces) ? '\t' : kBlanks;
}

// Spreadsheets and NumPy write whole numbers as 1.0, 1,00 or 1.0e+00. "1.000" may be a thousand.
std::optional<TileId> parse_decimal(Text field) {
  std::string number(field.substr(field.starts_with('+'), 64));
  std::replace(number.begin(), number.end(), ',', '.');
  const std::size_t point = number.find('.');
  if (point != kNone && number.size() - point == 4 && !has(number, "eE") && number[0] != '0') {
    return {};
  }
  double value = 0;
  const char* const end = number.data() + number.size();
  const auto [stop, error] = std::from_chars(number.data(), end, value);
  if (field.size() > 64 || error != std::errc() || stop != end || value != std::floor(value) ||
      value < 0 || value > std::numeric_limits<TileId>::max()) {
    return {};
  }
  return TileId(value);
}

TileId parse_id(Text field, const Row& row, int x) {
  TileId id = kAir;
  const char* const end = field.data() + field.size();
  const auto [stop, error] = std::from_chars(field.data(), end, id);
  if (error == std::errc() && stop == end) return id;
  if (field.empty() || field == ".") return kAir;
  if (field == "#") return 1;
  if (const auto decimal = parse_decimal(field)) return *decimal;
  fail_at_cell(row, x, field,
               field == "-1" ? "is not an id; air is 0, so add 1 to each cell of a file that "
                               "counts its tiles from 0"
                             : "is not an id; write a plain whole number from 0 to 4294967295");
}

// A title has no cell that is a number, or else has a word and is not as wide as the grid. Any
// other line that starts with a letter is more likely a row with a slip in it.
void check_title(const Row& title, char separator, int width) {
  bool has_number = false;
  for_each_field(title.text, separator, [&](Text field) {
    has_number |= !field.empty() && std::all_of(field.begin(), field.end(), is_digit);
  });
  if (has_number && (!has_word(title.text) || shape_of(title, separator).filled == width)) {
    int x = 0;
    for_each_field(title.text, separator, [&](Text field) { parse_id(field, title, x++); });
  }
}

Grid parse_table(std::span<const Row> titles, std::span<const Row> lines, char separator) {
  std::vector<std::pair<Row, Shape>> rows;
  for (const Row& row : lines) {
    if (row.text.find_first_not_of(separator == '\t' ? " " : " \t") == kNone) continue;
    rows.emplace_back(row, Shape{});
  }
  for (auto& [row, shape] : rows) {
    shape = shape_of(row, separator);
    if (shape.extent * std::ssize(rows) > kMaxGridCells) {  // known long before the last row
      fail(row, fmt::format("{} rows of {} cells pass the limit of {} cells", rows.size(),
                            shape.extent, kMaxGridCells));
    }
  }
  const auto widest =
      std::ranges::max_element(rows, {}, [](const auto& row) { return row.second.extent; });
  if (widest == rows.end() || widest->second.extent == 0) throw Error("no rows of ids");
  const Row widest_row = widest->first;
  int width = widest->second.extent;
  for (const Row& title : titles) check_title(title, separator, width);

  // Empty rows and columns at the end are air only if the file leaves other cells empty too.
  bool has_zeros = false, has_gaps = false;
  int fewest_fields = std::numeric_limits<int>::max();
  for (const auto& [row, shape] : rows) {
    if (shape.filled > 0 && shape.fields < width) fail_ragged(row, shape.fields, widest_row, width);
    if (shape.filled > 0) fewest_fields = std::min(fewest_fields, shape.fields);
    has_zeros |= shape.has_zero;
    has_gaps |= shape.filled > 0 && shape.filled < width;
  }
  const auto is_filled = [](const auto& row) { return row.second.filled > 0; };
  if (has_gaps) {
    width = fewest_fields;
  } else {
    rows.erase(std::find_if(rows.rbegin(), rows.rend(), is_filled).base(), rows.end());
    if (has_zeros || !titles.empty()) {
      rows.erase(rows.begin(), std::find_if(rows.begin(), rows.end(), is_filled));
    }
    const auto empty = std::find_if_not(rows.begin(), rows.end(), is_filled);
    if (has_zeros && empty != rows.end()) {
      fail(empty->first, "this empty row may or may not be air; write 0s in it or delete it");
    }
  }

  Grid grid(width, int(rows.size()));
  for (int y = 0; y < grid.height(); ++y) {
    const Row& row = rows[y].first;
    const std::span<TileId> ids = grid.row(y);
    int x = 0;
    for_each_field(row.text, separator, [&](Text field) {
      if (x < width) ids[x] = parse_id(field, row, x);
      ++x;
    });
  }
  return grid;
}

// One character a cell. Where nothing else stands for air, spaces do, and rows may end early.
Grid parse_picture(std::span<const Row> lines) {
  const bool spaces_are_air = any_row_has(lines, "#") && !any_row_has(lines, ".0");
  std::vector<Row> rows;
  for (const Row& row : lines) {
    const Text text = spaces_are_air ? trim_end(row.text) : trim(row.text);
    if (!text.empty() || (spaces_are_air && !rows.empty())) rows.push_back({text, row.line});
  }
  while (!rows.empty() && rows.back().text.empty()) rows.pop_back();
  if (rows.empty()) throw Error("no rows of ids");
  const Row widest = std::ranges::max(rows, {}, [](const Row& row) { return row.text.size(); });

  Grid grid(int(widest.text.size()), int(rows.size()));
  for (int y = 0; y < grid.height(); ++y) {
    const Row& row = rows[y];
    const int cells = int(row.text.size());
    for (int x = 0; x < cells; ++x) {
      const char c = row.text[x];
      if (!is_digit(c) && c != '#' && c != '.' && c != ' ') {
        fail_at_cell(row, x, row.text.substr(x, 1), "is not a digit, # or .");
      }
      grid.row(y)[x] = is_digit(c) ? c - '0' : c == '#';
    }
    if (!spaces_are_air && cells < grid.width()) fail_ragged(row, cells, widest, grid.width());
  }
  return grid;
}

bool has_walls(const Row& row) { return row.text.find("##") != kNone; }

bool is_picture(std::span<const Row> rows) {
  const auto has_fields = [](const Row& row) { return has(trim(row.text), " \t\""); };
  return std::ranges::none_of(rows, has_fields) || std::ranges::any_of(rows, has_walls);
}

// Tabs around a picture's rows are indentation, and not the separators of a table.
void strip_tabs_of_picture(std::span<Row> rows) {
  const auto has_inner_tab = [](const Row& row) { return has(trim(row.text), "\t"); };
  if (!any_row_has(rows, "\t") || std::ranges::none_of(rows, has_walls) ||
      std::ranges::any_of(rows, has_inner_tab))
    return;
  std::size_t indent = kNone;
  for (Row& row : rows) {
    row.text = trim_end(row.text);
    indent = std::min(indent, row.text.find_first_not_of('\t'));
  }
  for (Row& row : rows) row.text.remove_prefix(std::min(indent, row.text.size()));
}

Grid parse_rows(std::vector<Row> rows) {
  // Titles, which include Excel's "sep=;", end at the first row that has a cell and is not one.
  auto body = rows.begin();
  std::vector<Row> titles;
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    if (looks_like_title(row->text)) {
      titles.push_back(*row);
      body = row + 1;
    } else if (row->text.find_first_not_of(" \t\",;|") != kNone) {
      break;
    }
  }
  const std::span<Row> lines(body, rows.end());
  strip_tabs_of_picture(lines);
  const char separator = find_separator(lines);
  if (separator != kBlanks || !is_picture(lines)) return parse_table(titles, lines, separator);
  for (const Row& title : titles) {
    // Not a title but a row with a letter in it, so let it fail as one.
    if (!has_word(title.text) || has(title.text, "#")) parse_picture({&title, 1});
  }
  Grid grid = parse_picture(lines);
  for (const Row& title : titles) {
    const Text text = trim(title.text);
    if (std::ssize(text) == grid.width() && has(text, ".") && !has(text, " ")) {
      parse_picture({&title, 1});  // as wide as the others, and with air in it
    }
  }
  return grid;
}

}  // namespace

Grid parse_grid(std::string_view text, std::string_view name) {
  return with_context(std::string(name), [&] { return parse_rows(split_rows(text)); });
}

std::string to_csv(const Grid& grid) {
  std::string text;
  text.reserve(2 * grid.ids().size());
  for (int y = 0; y < grid.height() && grid.width() > 0; ++y) {
    for (const TileId id : grid.row(y)) {
      const fmt::format_int digits(id);
      text.append(digits.data(), digits.size()).push_back(',');
    }
    // A single column keeps its commas, or "12" would be read as a picture of two cells.
    if (grid.width() > 1) text.pop_back();
    text.push_back('\n');
  }
  return text;
}

}  // namespace tileref
