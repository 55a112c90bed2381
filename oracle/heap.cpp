#include "oracle/heap.h"

#include <fmt/format.h>
#include <tileref/scene/bins.h>

#include <cstring>
#include <limits>
#include <map>
#include <sstream>
#include <utility>

#include "scene/srgb.h"

namespace tileref {
namespace {

constexpr std::string_view kRecords =
#include "records.glsl.inc"
    ;
constexpr std::string_view kShader =
#include "tile.glsl.inc"
    ;
constexpr std::string_view kHost =
#include "heap.glsl.inc"
    ;

constexpr int kBinBits = 4;
constexpr std::size_t kHeaderWords = 16;

// Writes `T loadT(int table, int index)` for each struct in some GLSL, so that the order of a
// record's words is stated only once.
class LoaderWriter {
 public:
  std::string loaders_for(const std::string& source) {
    std::string loaders, name;
    std::istringstream lines(source);
    for (std::string line; std::getline(lines, line);) {
      std::string first, second;
      std::istringstream(line.substr(0, line.find("//"))) >> first >> second;
      if (first == "struct") {
        name = second;
      } else if (first == "};") {
        loaders += loader(std::exchange(name, ""));
      } else if (!name.empty() && !first.empty()) {
        member_types_[name].push_back(first);
      }
    }
    return loaders;
  }

 private:
  std::string loader(const std::string& type) const {
    int words = 0;
    const std::string value = constructor(type, words);
    const int fours = (words + 3) / 4;
    std::string text = fmt::format("{0} load{0}(int table, int index) {{\n", type);
    for (int i = 0; i < fours; ++i)
      text += fmt::format("  uvec4 w{0} = heap_at(table + index * {1} + {0});\n", i, fours);
    return fmt::format("{}  return {};\n}}\n", text, value);
  }

  std::string constructor(const std::string& type, int& words) const {
    const auto members = member_types_.find(type);
    if (members == member_types_.end()) {
      const int word = words++;
      return fmt::format("{}(w{}.{})", type, word / 4, "xyzw"[word % 4]);
    }
    std::vector<std::string> arguments;
    for (const std::string& member : members->second)
      arguments.push_back(constructor(member, words));
    return fmt::format("{}({})", type, fmt::join(arguments, ", "));
  }

  std::map<std::string, std::vector<std::string>> member_types_;
};

using Words = std::vector<std::uint32_t>;

std::uint32_t end_of(const Words& words) {
  if (words.size() > std::numeric_limits<int>::max())
    throw Error("the scene needs over 8 GiB on a GPU");
  return static_cast<std::uint32_t>(words.size());
}

template <class Range>
std::uint32_t append_words(Words& words, const Range& range) {
  const std::uint32_t start = end_of(words);
  words.insert(words.end(), range.begin(), range.end());
  return start;
}

template <class Record>
std::uint32_t append_records(Words& words, const std::vector<Record>& records) {
  constexpr std::size_t kPadded = (sizeof(Record) + 15) / 16 * 4;
  const std::uint32_t start = end_of(words);
  words.resize(start + records.size() * kPadded);
  for (std::size_t i = 0; i < records.size(); ++i)
    std::memcpy(&words[start + i * kPadded], &records[i], sizeof(Record));
  return start / 4;
}

// A table of where each of `count` lists starts and the last one ends, followed by the lists.
template <class List>
std::uint32_t append_lists(Words& words, int count, const List& list) {
  const std::uint32_t table = end_of(words);
  words.resize(table + count + 1);
  for (int i = 0; i < count; ++i) {
    const std::uint32_t start = append_words(words, list(i));
    words[table + i] = start;
  }
  words[table + count] = end_of(words);
  return table;
}

}  // namespace

Heap::Heap(const Prepared& prepared) : words(kHeaderWords) {
  Bins bins;
  bins.sort(prepared, prepared.region, kBinBits, kBinBits);
  const auto quads_in = [&](int bin) {
    longest_list = std::max(longest_list, static_cast<int>(bins.quads_in(bin).size()));
    return bins.quads_in(bin);
  };
  const auto texels_of = [&](int index) {
    const MipLevel* level = prepared.levels[index];
    return level ? std::span(level->texels).first(level->width * level->height)
                 : std::span<const std::uint32_t>();
  };
  const std::uint32_t header[kHeaderWords] = {
      static_cast<std::uint32_t>(prepared.region.x),
      static_cast<std::uint32_t>(prepared.region.y),
      kBinBits,
      static_cast<std::uint32_t>(bins.columns()),
      prepared.background,
      prepared.color_space == ColorSpace::linear,
      append_records(words, prepared.quads),
      append_records(words, prepared.paints),
      append_records(words, prepared.cells),
      append_records(words, prepared.outlines),
      append_records(words, prepared.projections),
      append_lists(words, bins.count(), quads_in),
      append_lists(words, static_cast<int>(prepared.levels.size()), texels_of),
      append_words(words, srgb_tables().decode),
      append_words(words, srgb_tables().encode)};
  std::ranges::copy(header, words.begin());
}

std::string heap_shader_source() {
  std::string source = fmt::format("{}\n{}", kRecords, kHost);
  const auto fill_in = [&](std::string_view mark, std::string_view text) {
    source.replace(source.find(mark), mark.size(), text);
  };
  fill_in("// LOADERS\n", LoaderWriter().loaders_for(source));
  fill_in("// SHADER\n", kShader);
  return source;
}

}  // namespace tileref
