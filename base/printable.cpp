#include <tileref/base/detail/printable.h>

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>

namespace tileref {
namespace {

constexpr unsigned char kDelete = 0x7F, kLastC1 = 0x9F;
constexpr std::string_view kC1Lead =
    "\xC2";  // in UTF-8, a C1 control is this byte and then its own

// Of the UTF-8 character at the start. Any other byte stands alone, as in an 8-bit encoding.
std::size_t character_length(std::string_view text) {
  utf8proc_int32_t code = 0;
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  return std::max<utf8proc_ssize_t>(1, utf8proc_iterate(bytes, std::ssize(text), &code));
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
