#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace tileref {

/// Starts arrays on a cache line, so that a row of a tile lies in one line and not in two.
template <class T>
struct CacheLineAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming): the standard's name
  static constexpr std::align_val_t kAlignment{64};

  CacheLineAllocator() = default;
  template <class Other>
  CacheLineAllocator(const CacheLineAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), kAlignment));
  }
  void deallocate(T* array, std::size_t /*count*/) { ::operator delete(array, kAlignment); }
  bool operator==(const CacheLineAllocator&) const = default;
};

/// The storage of images and mips.
template <class T>
using PixelVector = std::vector<T, CacheLineAllocator<T>>;

}  // namespace tileref
