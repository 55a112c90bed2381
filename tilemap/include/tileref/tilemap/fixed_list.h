#pragma once

#include <cassert>
#include <cstddef>
#include <memory>

namespace tileref {

/// Up to `Capacity` plain values with no allocation, for results that are always short.
template <class T, std::size_t Capacity>
class FixedList {
 public:
  using value_type = T;
  using const_iterator = const T*;

  FixedList() {}  // not defaulted: clearing the unused values would cost a tenth of a short move

  void push_back(const T& value) {
    assert(size_ < Capacity);
    std::construct_at(values_ + size_++, value);
  }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const T& operator[](std::size_t index) const { return values_[index]; }
  const T& front() const { return values_[0]; }
  const T& back() const { return values_[size_ - 1]; }
  const T* begin() const { return values_; }
  const T* end() const { return values_ + size_; }

 private:
  union {
    T values_[Capacity];
  };
  std::size_t size_ = 0;
};

}  // namespace tileref
