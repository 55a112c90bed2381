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

/// Whether C++ keeps the name for itself.
inline bool is_reserved(std::string_view name) {
  constexpr std::string_view kWords =
      " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t "
      "char16_t char32_t class co_await co_return co_yield compl concept const const_cast "
      "consteval constexpr constinit continue decltype default delete do double dynamic_cast else "
      "enum explicit export extern false float for friend goto if inline int long mutable "
      "namespace new noexcept not not_eq nullptr operator or or_eq private protected public "
      "register reinterpret_cast requires return short signed sizeof static static_assert "
      "static_cast std struct switch template this thread_local throw true try typedef typeid "
      "typename union unsigned using virtual void volatile wchar_t while xor xor_eq ";
  return kWords.find(' ' + std::string(name) + ' ') != kWords.npos;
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
