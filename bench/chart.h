#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

namespace tileref {

/// An SVG of one bar for each ratio. Its colours show on light and dark pages.
inline std::string bar_chart(const std::string& title,
                             const std::vector<std::pair<std::string, double>>& bars) {
  constexpr int kRow = 26, kLeft = 90, kLongest = 470;
  double highest = 0;
  for (const auto& bar : bars) highest = std::max(highest, bar.second);
  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='620' height='{}' font-family='sans-serif' "
      "font-size='14' fill='#7d8590'>\n"
      "<text x='{}' y='18' font-weight='bold'>{}</text>\n",
      kRow * (bars.size() + 1) + 8, kLeft, title);
  int y = 30;
  for (const auto& [name, ratio] : bars) {
    std::string label = name;
    std::erase_if(label, [](char c) { return c == '<' || c == '&'; });
    const double width = kLongest * ratio / highest;
    svg += fmt::format(
        "<text x='{0}' y='{1}' text-anchor='end'>{2}</text><rect x='{3}' y='{4}' width='{5:.0f}' "
        "height='19' fill='#e08a2e'/>"
        "<text x='{6:.0f}' y='{1}'>{7:.1f}×</text>\n",
        kLeft - 8, y + 15, label, kLeft, y, width, kLeft + width + 6, ratio);
    y += kRow;
  }
  return svg + "</svg>\n";
}

}  // namespace tileref
