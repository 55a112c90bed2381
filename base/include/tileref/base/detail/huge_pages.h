// Private: large buffers fault in several times faster in huge pages, which Linux gives on request.
#pragma once

#include <sys/mman.h>

#include <memory>
#include <vector>

namespace tileref {

template <class T, class Allocator>
void reserve_in_huge_pages(std::vector<T, Allocator>& buffer, std::size_t count) {
  buffer.reserve(count);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kPage = std::size_t{2} << 20;
  void* start = buffer.data();
  std::size_t bytes = count * sizeof(T);
  if (std::align(kPage, kPage, start, bytes)) madvise(start, bytes / kPage * kPage, MADV_HUGEPAGE);
#endif
}

template <class T, class Allocator>
void fill_in_huge_pages(std::vector<T, Allocator>& buffer, std::size_t count, T value) {
  reserve_in_huge_pages(buffer, count);
  buffer.assign(count, value);
}

}  // namespace tileref
