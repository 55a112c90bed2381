// For each kind of property that for_each_property visits, some values other than the default.
#pragma once

#include <tileref/scene/detail/properties.h>

#include <algorithm>
#include <vector>

namespace tileref {

inline std::vector<double> other_values(double /*usual*/, const Range& range) {
  return {range.low + 0.3 * std::min(range.high - range.low, 2.0), std::min(range.high * 0.9, 3.0)};
}
inline std::vector<int> other_values(int usual, const Range& /*range*/) { return {usual + 1}; }
inline std::vector<Color> other_values(const Color& /*usual*/, const Range& /*range*/) {
  return {{0.2, 0.9, 0.6}, {1, 1, 1, 0.5}};
}
inline std::vector<bool> other_values(bool usual) { return {!usual}; }
inline std::vector<std::uint32_t> other_values(std::uint32_t seed) { return {seed + 1}; }
inline std::vector<glm::ivec2> other_values(glm::ivec2 pair) { return {pair + 1}; }
inline std::vector<Sheet> other_values(const Sheet& /*usual*/) { return {Sheet()}; }
template <class Rectangle>
std::vector<std::optional<Rectangle>> other_values(const std::optional<Rectangle>& /*usual*/) {
  return {Rectangle{0.5, 0, 0.5, 1}};
}
template <class Enum, std::size_t kCount>
std::vector<Enum> other_values(Enum /*usual*/,
                               const std::array<std::string_view, kCount>& /*names*/) {
  std::vector<Enum> all;
  for (std::size_t i = 0; i < kCount; ++i) all.push_back(static_cast<Enum>(i));
  return all;
}

}  // namespace tileref
