// Private: ASCII tests that, unlike <cctype>, do not depend on the locale.
#pragma once

#include <string>
#include <string_view>

namespace tileref {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_letter(char c) { return is_upper(c) || is_lower(c); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 128; }

/// Whether the text has the form of a C++ name.
constexpr bool is_identifier(std::string_view text) {
  for (const char c : text) {
    if (!is_letter(c) && !is_digit(c) && c != '_') return false;
  }
  return !text.empty() && !is_digit(text[0]);
}

constexpr char lowercase(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }

inline std::string lowercase(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = lowercase(c);
  return result;
}

/// Equal but for letter case.
inline bool same_letters(std::string_view a, std::string_view b) {
  return lowercase(a) == lowercase(b);
}

}  // namespace tileref
