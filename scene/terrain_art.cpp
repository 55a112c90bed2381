#include <fmt/core.h>
#include <tileref/scene/layers.h>

#include <glm/common.hpp>

namespace tileref {

TerrainArt::TerrainArt(TerrainSet set, const std::filesystem::path& folder, SheetCache* cache)
    : set_(std::move(set)) {
  set_.check_files(folder);
  for (const std::string& file : set_.files())
    sheets_.push_back(cache ? cache->load(folder / file) : load_sheet(folder / file));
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

void TerrainArt::measure() {
  const auto size_of = [](const Sheet& sheet) { return glm::dvec2(sheet.width(), sheet.height()); };
  tile_size_ = size_of(sheets_.front());
  for (const Sheet& sprite : std::span(sheets_).last(set_.sprite_count())) {
    largest_sprite_ = glm::max(largest_sprite_, size_of(sprite) / tile_size_);
  }
}

}  // namespace tileref
