#include <tileref/base/detail/printable.h>

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace tileref {
namespace {

constexpr unsigned char kDelete = 0x7F, kLastC1 = 0x9F;
constexpr std::string_view kC1Lead =
    "\xC2";  // in UTF-8, a C1 control is this byte and then its own

// Of the UTF-8 character at the start. Any other byte stands alone, as in an 8-bit encoding.
std::size_t character_length(std::string_view text) {
  constexpr std::size_t kLongest = 4;
  const auto leading_ones = [](unsigned char byte) { return std::countl_one(byte); };
  const std::size_t length = leading_ones(text[0]);
  if (length < 2 || length > std::min(kLongest, text.size())) return 1;
  const auto continues = [&](char byte) { return leading_ones(byte) == 1; };
  return std::ranges::all_of(text.substr(1, length - 1), continues) ? length : 1;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::string_view character = text.substr(0, character_length(text));
    text.remove_prefix(character.size());
    const unsigned char code = character.back();
    const bool is_control = (character.size() == 1 || character.starts_with(kC1Lead)) &&
                            (code < ' ' || (code >= kDelete && code <= kLastC1));
    shown += is_control ? fmt::format("\\x{:02x}", code) : character;
  }
  return shown;
}

}  // namespace tileref
