#include <tileref/tilemap/detail/map_budget.h>

#include <fmt/core.h>
#include <tileref/tilemap/grid.h>

namespace tileref {

void MapBudget::spend(Kind kind, std::int64_t count) {
  struct Limit {
    std::int64_t most;
    const char* what;
  };
  static constexpr Limit kLimits[] = {{1 << 16, "maps or levels"},
                                      {1 << 18, "layers"},
                                      {1 << 21, "objects"},
                                      {kMaxGridCells, "cells"},
                                      {1 << 22, "separately listed tiles"},
                                      {1 << 27, "bytes of names"},
                                      {std::int64_t{1} << 32, "bytes of map files"}};
  const auto [most, what] = kLimits[kind];
  if (count > most - spent_[kind]) {
    throw Error(fmt::format("over the limit of {} {} in all", most, what));
  }
  spent_[kind] += count;
}

void MapBudget::spend(const MapBudget& part) {
  for (std::size_t kind = 0; kind < spent_.size(); ++kind) spend(Kind(kind), part.spent_[kind]);
}

}  // namespace tileref
