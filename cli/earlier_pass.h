#pragma once

#include <tileref/base/detail/marks.h>
#include <tileref/scene/detail/output_guard.h>

namespace tileref::cli {

/// For the start of a check, so that a run that is refused, killed or cannot write leaves no pass
/// standing.
inline void remove_earlier_pass(const std::string& path, OutputGuard& guard) {
  const std::string start = start_of(path);
  const auto says = [&](const Mark& mark, std::string_view pass) {
    return shows_mark(start, mark) && start.find(pass) != start.npos;
  };
  if (says(kPageMark, "<title>PASS") || says(kJunitMark, R"(failures="0" errors="0")"))
    guard.remove(path);
}

}  // namespace tileref::cli
