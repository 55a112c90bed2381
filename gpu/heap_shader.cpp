#include "heap_shader.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace tileref {
namespace {

constexpr std::string_view kRecords =
#include "records.glsl.inc"
    ;
constexpr std::string_view kShader =
#include "blend.glsl.inc"
#include "tile.glsl.inc"
    ;
constexpr std::string_view kHeap =
#include "heap.glsl.inc"
    ;
constexpr std::string_view kFragmentHost =
#include "fragment.glsl.inc"
    ;
constexpr std::string_view kComputeHost =
#include "compute.glsl.inc"
    ;

std::string fill_in(std::string_view source, std::string_view mark, std::string_view text) {
  return std::string(source).replace(source.find(mark), mark.size(), text);
}

struct Record {
  struct Member {
    std::string type, name;
  };

  std::string name;
  std::vector<Member> members;
};

// Reads the structs from their GLSL, so that the order of a record's words is stated only once.
std::vector<Record> read_records() {
  std::vector<Record> records;
  bool in_struct = false;
  std::istringstream lines(fmt::format("{}\n{}", kRecords, kHeap));
  for (std::string line; std::getline(lines, line);) {
    std::string first, second;
    std::istringstream(line.substr(0, line.find("//"))) >> first >> second;
    if (first == "struct") records.push_back({second});
    if (first == "struct" || first == "};") {
      in_struct = first == "struct";
    } else if (in_struct && !first.empty()) {
      records.back().members.push_back({first, second.substr(0, second.find(';'))});
    }
  }
  return records;
}

// The expression that builds a value from the words after those in `layout`, which it adds.
std::string constructor(const std::string& type, const std::string& path, RecordLayout& layout) {
  static const std::vector<Record> records = read_records();
  const auto record = std::ranges::find(records, type, &Record::name);
  if (record == records.end()) {
    const std::size_t word = layout.words.size();
    layout.words.push_back({path, type});
    return fmt::format("{}(w{}.{})", type, word / 4, "xyzw"[word % 4]);
  }
  std::vector<std::string> arguments;
  const std::string prefix = path.empty() ? "" : path + ".";
  for (const Record::Member& member : record->members)
    arguments.push_back(constructor(member.type, prefix + member.name, layout));
  return fmt::format("{}({})", type, fmt::join(arguments, ", "));
}

// `T loadT(int table, int index)`
std::string loader(const std::string& type) {
  RecordLayout layout;
  const std::string value = constructor(type, "", layout);
  const std::size_t fours = (layout.words.size() + 3) / 4;
  std::string text = fmt::format("{0} load{0}(int table, int index) {{\n", type);
  for (std::size_t i = 0; i < fours; ++i)
    text += fmt::format("  uvec4 w{0} = heap_at(table + index * {1} + {0});\n", i, fours);
  return fmt::format("{}  return {};\n}}\n", text, value);
}

}  // namespace

std::string heap_shader_source() {
  std::string loaders;
  for (const Record& record : read_records()) loaders += loader(record.name);
  return fmt::format("{}\n{}", kRecords,
                     fill_in(fill_in(kHeap, "// LOADERS\n", loaders), "// SHADER\n", kShader));
}

std::string vertex_shader_source() {
  return R"(// One triangle that covers the viewport.
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }
)";
}

std::string fragment_shader_source() {
  return fill_in(kFragmentHost, "// DRAW_PIXEL\n", heap_shader_source());
}

std::string compute_shader_source() {
  return fill_in(kComputeHost, "// DRAW_PIXEL\n", heap_shader_source());
}

std::vector<RecordLayout> record_layouts() {
  std::vector<RecordLayout> layouts;
  for (const Record& record : read_records())
    constructor(record.name, "", layouts.emplace_back(RecordLayout{record.name}));
  return layouts;
}

}  // namespace tileref
