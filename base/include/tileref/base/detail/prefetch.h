// Private: once a frame's draws or quads outgrow the cache, waiting for each is most of its cost.
#pragma once

#include <cstddef>

namespace tileref {

/// How many items before its turn one is asked for.
inline constexpr std::size_t kPrefetchAhead = 8;

template <class T>
void prefetch(const T& item) {
  constexpr std::size_t kLine = 64;
  const auto* bytes = reinterpret_cast<const char*>(&item);
  for (std::size_t at = 0; at < sizeof(T); at += kLine) __builtin_prefetch(bytes + at);
  __builtin_prefetch(bytes + sizeof(T) - 1);
}

}  // namespace tileref
