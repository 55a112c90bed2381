// libFuzzer's mutator for texts that are full of numbers. One file of a fuzzer includes it.
#pragma once

#include <random>
#include <string>

// Only libFuzzer has it, and only libFuzzer calls the next.
extern "C" [[gnu::weak]] std::size_t LLVMFuzzerMutate(char*, std::size_t, std::size_t);

// Most changes of bytes only break the syntax, so most turns replace a number.
// NOLINTNEXTLINE(misc-definitions-in-headers)
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t room,
                                               unsigned seed) {
  constexpr const char* kEdges[] = {
      "0",          "-1",          "0.5",        "1e-9",       "1e-300",     "255",
      "16384",      "1048575",     "1048576",    "-1048576",   "268435455",  "-268435456",
      "1073741824", "-1073741824", "2147483647", "2147483649", "3758096385", "4294967295",
      "0.4999999",  "0.999999999", "1e30",       "32767"};
  std::mt19937 random(seed);
  std::string text(data, size);
  const std::size_t digit = text.find_first_of("0123456789", random() % (size + 1));
  if (digit == std::string::npos || random() % 4 == 0) return LLVMFuzzerMutate(data, size, room);
  const char* in_number = "0123456789.-e";
  const std::size_t start = text.find_last_not_of(in_number, digit) + 1;
  const std::string numbers[] = {
      kEdges[random() % std::size(kEdges)], std::to_string(int(random() % 78) - 8),
      std::to_string(random() % 40),
      std::to_string(random() % 1000) + 'e' + std::to_string(int(random() % 16) - 8)};
  text.replace(start, text.find_first_not_of(in_number, digit) - start, numbers[random() % 4]);
  return text.copy(data, room);
}
