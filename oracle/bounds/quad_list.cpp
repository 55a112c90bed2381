#include "bounds/quad_list.h"

#include <tileref/prepare/detail/footprint.h>
#include <tileref/scene/detail/stamps.h>

namespace tileref::bounds {

Region joined(const Region& a, const Region& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  const int x = std::min(a.x, b.x), y = std::min(a.y, b.y);
  return {x, y, std::max(a.x + a.width, b.x + b.width) - x,
          std::max(a.y + a.height, b.y + b.height) - y};
}

QuadList::QuadList(const Scene& scene, const Region& region, const Options& options)
    : scene_(scene), region_(region), reach_(grown(region, options.margin)), options_(options) {
  quads_.reserve(scene.draws.size());
  for_each_quad(scene, reach_, *this);
  std::erase_if(quads_, [](const Quad& quad) { return quad.bounds.empty(); });
  bins_.sort(quads_, &Quad::bounds, reach_, kBlockBits, kBlockBits);
}

void QuadList::use(const Material& material, int draw, Changes changes) {
  draw_ = draw;
  if (!changes.any()) return;
  const bool is_lasting = &material == &scene_.draws[draw].material;
  material_ = is_lasting ? &material : &made_materials_.emplace_back(material);
}

void QuadList::add(const Mapping& mapping, const Tiling& tiling) {
  quads_.push_back({mapping, tiling, material_, draw_, bounds_of(mapping, draw_)});
}

void QuadList::label(const StampLayer& layer, const Stamp& stamp, std::optional<glm::ivec2> cell) {
  const glm::dvec2 cell_size = layer.geometry.cell_size;
  const bool is_ldtk_tile = !stamp.art->tileset && stamp.size == cell_size;
  Quad& quad = quads_.back();
  quad.layer = &layer;
  quad.art = stamp.art;
  quad.cell = cell;
  if (is_ldtk_tile) quad.cell = glm::round((stamp.corner - layer.offset) / cell_size);
}

Region QuadList::bounds_of(Mapping mapping, int draw) const {
  const Region wide = grown(reach_, 2);  // so that a quad which misses it stays outside
  mapping.anchor -= glm::dvec2(wide.x, wide.y);
  const Region covered = Footprint(mapping, {0, 0, wide.width, wide.height}).bounds();
  return intersection(
      grown({covered.x + wide.x, covered.y + wide.y, covered.width, covered.height}, 1),
      intersection(reach_, scene_.draws[draw].clip.value_or(reach_)));
}

void QuadList::find(const Region& area, std::vector<int>& found) const {
  bins_.for_each_bin(area, [&](int bin) {
    for (const std::uint32_t index : bins_.items_in(bin)) {
      if (!intersection(quads_[index].bounds, area).empty())
        found.push_back(static_cast<int>(index));
    }
  });
}

Location QuadList::locate(const Quad& quad, glm::ivec2 pixel) const {
  const Draw& draw = scene_.draws[quad.draw];
  Location location{quad.draw, draw.material_name};
  const auto find_cell = [&](const auto& layer) {
    const glm::dvec2 point =
        untransformed(glm::dvec2(pixel) + 0.5, draw.transform.value_or(Transform()));
    const glm::ivec2 cell = glm::floor((point - layer.origin.value_or(layer.grid->origin())) /
                                       layer.cell.value_or(layer.grid->cell_size()));
    location.cell = cell;
    location.tile = layer.grid->at(cell.x, cell.y);
  };
  if (const auto* grid = std::get_if<GridLayer>(&draw.shape)) find_cell(*grid);
  if (const auto* terrain = std::get_if<TerrainMap>(&draw.shape)) find_cell(*terrain);
  if (quad.layer) {
    location.layer = quad.layer->name;
    location.cell = quad.cell;
    if (quad.art->tileset) location.tile = quad.art->id;
  }
  return location;
}

}  // namespace tileref::bounds
