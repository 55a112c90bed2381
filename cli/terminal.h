// Lines for a person to read, which may hold names from anyone's files.
#pragma once

#include <fmt/core.h>
#include <tileref/base/detail/printable.h>

#include <cstdio>

namespace tileref::cli {

/// Prints one line. Work goes on if nobody reads it; main reports a failed standard output.
inline void print_line(std::FILE* stream, std::string_view line) {
  std::fputs((printable(line) + '\n').c_str(), stream);
}

/// To standard output.
template <class... Values>
void say(fmt::format_string<Values...> format, Values&&... values) {
  print_line(stdout, fmt::format(format, std::forward<Values>(values)...));
}

/// To standard error, after the program's name.
template <class... Values>
void tell(fmt::format_string<Values...> format, Values&&... values) {
  print_line(stderr, "tileref: " + fmt::format(format, std::forward<Values>(values)...));
}

}  // namespace tileref::cli
