#include <fmt/core.h>
#include <tileref/base/detail/file_finder.h>
#include <tileref/scene/layers.h>

#include <glm/common.hpp>

namespace tileref {

TerrainArt::TerrainArt(TerrainSet set, const std::filesystem::path& folder, SheetCache* cache)
    : set_(std::move(set)) {
  set_.check_files(folder);
  FileFinder finder(folder / "");
  for (const std::string& file : set_.files())
    sheets_.push_back(cache ? cache->load(finder.find(file)) : load_sheet(finder.find(file)));
  measure();
}

TerrainArt::TerrainArt(TerrainSet set, std::vector<Sheet> sheets)
    : set_(std::move(set)), sheets_(std::move(sheets)) {
  if (sheets_.size() != set_.files().size()) {
    throw Error(
        fmt::format("the terrain set has {} images, not {}", set_.files().size(), sheets_.size()));
  }
  measure();
}

glm::dvec2 TerrainArt::sprite_corner(glm::dvec2 size) {
  return {(1 - size.x) / 2, std::min((1 - size.y) / 2, 1 - size.y)};
}

void TerrainArt::measure() {
  const auto size_of = [](const Sheet& sheet) { return glm::dvec2(sheet.width(), sheet.height()); };
  tile_size_ = size_of(sheets_.front());
  for (const Sheet& sprite : std::span(sheets_).last(set_.sprite_count())) {
    largest_sprite_ = glm::max(largest_sprite_, size_of(sprite) / tile_size_);
  }
}

}  // namespace tileref
