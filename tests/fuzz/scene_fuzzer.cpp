#include <algorithm>
#include <array>
#include <random>

#include "tests/fuzz/fuzz.h"
#include "tilemap/text.h"

void tileref::fuzz(std::string_view bytes) {
  static SheetCache sheets;
  draw_and_compare(load_scene(write_input("scene.json", bytes), sheets));
}

// Weak, as only libFuzzer has it.
extern "C" [[gnu::weak]] std::size_t LLVMFuzzerMutate(char* data, std::size_t size,
                                                      std::size_t room);

// Few changes of bytes leave valid JSON, so most turns replace a number, to get past the reader.
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t room,
                                               unsigned seed) {
  constexpr std::array kEdges = {
      "0",    "1",   "2",    "0.5",  "0.4999999", "0.999999999", "1e-300",     "1e-30",
      "1e-9", "1e8", "1e15", "1e30", "32767",     "65536",       "1073741824", "2147483647"};
  std::mt19937 random(seed);
  std::string text(data, size);
  const auto in_number = [](char c) {
    return tileref::is_digit(c) || c == '-' || c == '.' || c == 'e';
  };
  std::vector<std::size_t> starts;
  for (std::size_t i = 1; i < size; ++i) {
    if ((text[i - 1] == ' ' || text[i - 1] == '[') && in_number(text[i])) starts.push_back(i);
  }
  if (starts.empty() || random() % 4 == 0) return LLVMFuzzerMutate(data, size, room);

  const std::array<std::string, 4> numbers = {
      kEdges[random() % kEdges.size()], std::to_string(random() % 70),
      std::to_string(random() % 1000 / 1000.0),
      std::to_string(random() % 1000) + 'e' + std::to_string(static_cast<int>(random() % 30) - 18)};
  const auto start = text.begin() + starts[random() % starts.size()];
  const std::string sign = random() % 6 == 0 ? "-" : "";
  text.replace(start, std::find_if_not(start, text.end(), in_number), sign + numbers[random() % 4]);
  return text.copy(data, room);
}
