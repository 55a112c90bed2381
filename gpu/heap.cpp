#include "heap.h"

#include <tileref/scene/detail/srgb.h>

#include <cstring>
#include <limits>

namespace tileref {
namespace {

constexpr int kBinBits = 4;
constexpr std::size_t kHeaderWords = 16;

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

void Heap::fill(const Prepared& prepared) {
  words.resize(kHeaderWords);
  longest_list = 0;
  bins.sort(prepared.quads, bounds_of, prepared.region, kBinBits, kBinBits);
  const auto items_in = [&](int bin) {
    longest_list = std::max(longest_list, static_cast<int>(bins.items_in(bin).size()));
    return bins.items_in(bin);
  };
  const auto texels_of = [&](int index) {
    const MipLevel* level = prepared.levels[index];
    return level ? level->texels : std::span<const std::uint32_t>();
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
      append_lists(words, bins.count(), items_in),
      append_lists(words, static_cast<int>(prepared.levels.size()), texels_of),
      append_words(words, srgb_tables().decode),
      append_words(words, srgb_tables().encode)};
  std::ranges::copy(header, words.begin());
  words.resize((words.size() + 3) / 4 * 4);
}

}  // namespace tileref
