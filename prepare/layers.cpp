// Grid and terrain draws as quads.
#include <fmt/core.h>
#include <tileref/scene/detail/engines.h>
#include <tileref/scene/detail/frames.h>
#include <tileref/tilemap/merge.h>

#include <array>
#include <glm/common.hpp>

#include "emitter.h"

namespace tileref {
namespace {

// Cells merge only inside fixed blocks, so that no quad depends on the region being drawn.
constexpr int kBlockSide = 32;

// Where cells are on the canvas.
struct Lattice {
  template <class Layer>
  explicit Lattice(const Layer& layer)
      : origin(layer.origin.value_or(layer.grid->origin())),
        cell(layer.cell.value_or(layer.grid->cell_size())) {}

  /// Those of `cells` that lie within `margin` cells of the region.
  CellRect near(const Region& region, const CellRect& cells, glm::dvec2 margin = {0, 0}) const {
    const glm::dvec2 corner(region.x, region.y), end(cells.max);
    const auto clipped = [&](glm::dvec2 at) {
      return glm::ivec2(glm::clamp(at, glm::dvec2(0), end));
    };
    return {clipped(glm::floor((corner - origin) / cell - margin)),
            clipped(glm::ceil((corner + glm::dvec2(region.width, region.height) - origin) / cell +
                              margin))};
  }

  /// In cells.
  std::optional<Mapping> map(glm::dvec2 corner, glm::dvec2 size) const {
    const glm::dvec2 at = origin + corner * cell;
    return map_rect({at.x, at.y, size.x * cell.x, size.y * cell.y});
  }

  glm::dvec2 origin, cell;
};

template <class Visit>
void for_each_block(const CellRect& window, const CellRect& bounds, const Visit& visit) {
  if (window.empty()) return;
  for (int y = window.min.y / kBlockSide * kBlockSide; y < window.max.y; y += kBlockSide) {
    for (int x = window.min.x / kBlockSide * kBlockSide; x < window.max.x; x += kBlockSide) {
      visit(CellRect{{x, y}, {x + kBlockSide, y + kBlockSide}}.clipped(bounds));
    }
  }
}

// Calls visit(tile, frame) for each of the tiles that has a frame.
template <class Visit>
void for_each_autotile(const GridLayer& layer, const CellRect& tiles, const Visit& visit) {
  for_each_block(tiles, tiles, [&](const CellRect& block) {
    std::array<std::uint8_t, kBlockSide * kBlockSide> frames;
    autotile_frames(*layer.grid, block, *layer.autotile, layer.beyond,
                    std::span(frames).first(block.width() * block.height()));
    const std::uint8_t* frame = frames.data();
    for (int y = block.min.y; y < block.max.y; ++y) {
      for (int x = block.min.x; x < block.max.x; ++x, ++frame) {
        if (*frame != kNoFrame) visit(glm::ivec2(x, y), *frame);
      }
    }
  });
}

class GridEmitter {
 public:
  GridEmitter(const GridLayer& layer, const Material& material, QuadEmitter& out)
      : layer_(layer),
        grid_(*layer.grid),
        lattice_(layer),
        material_(material),
        look_(material),
        out_(out) {
    if (!layer.autotile) return;
    look_.variants = 1;
    look_.flip_chance = 0;
  }

  void emit_autotiles() {
    // Dual tiles straddle four cells, so none of their edges is one that faces air.
    const bool dual = layer_.autotile == Autotile::dual16;
    if (dual) lattice_.origin -= lattice_.cell / 2.0;
    const CellRect tiles = lattice_.near(out_.region(), autotile_bounds(grid_, *layer_.autotile));
    for_each_autotile(layer_, tiles, [&](glm::ivec2 at, int frame) {
      const auto is_open = [&](int dy) {
        return !dual && !grid_.is_full(at.x, at.y + dy, layer_.beyond);
      };
      add({at, at + 1}, frame, is_open(-1), is_open(1));
    });
  }

  void emit_merged() {
    const bool lit = material_.top_light > 0, shaded = material_.shade_bottom > 0;
    const MergeOptions options{.lit_top = material_.v_up ? lit : shaded,
                               .lit_bottom = material_.v_up ? shaded : lit,
                               .mix_ids = layer_.solid,
                               .beyond = layer_.beyond};
    const CellRect window = lattice_.near(out_.region(), grid_.bounds());
    for_each_block(window, grid_.bounds(), [&](const CellRect& block) {
      for_each_merged_rect(grid_, block, options,
                           [&](const MergedRect& rect) { add_if_in(window, rect); });
    });
  }

 private:
  void add_if_in(const CellRect& window, const MergedRect& rect) {
    const CellRect shown = rect.cells.clipped(window);
    if (shown.empty()) return;
    const std::int64_t offset = layer_.solid ? 0 : rect.id - 1;
    // Each cell has its own pool, and in an engine its own edges for samples to fall on.
    if (material_.radial == 0 && !is_multisampled_)
      return add(rect.cells, offset, rect.open_top, rect.open_bottom);
    for (int y = shown.min.y; y < shown.max.y; ++y) {
      for (int x = shown.min.x; x < shown.max.x; ++x)
        add({{x, y}, {x + 1, y + 1}}, offset, rect.open_top, rect.open_bottom);
    }
  }

  void add(const CellRect& cells, std::int64_t frame_offset, bool open_top, bool open_bottom) {
    const double top_light = (material_.v_up ? open_top : open_bottom) ? material_.top_light : 0;
    const double shade_bottom =
        (material_.v_up ? open_bottom : open_top) ? material_.shade_bottom : 0;
    if (!look_in_use_ || top_light != look_.top_light || shade_bottom != look_.shade_bottom) {
      look_.top_light = top_light;
      look_.shade_bottom = shade_bottom;
      out_.use(look_);
      look_in_use_ = true;
    }
    Tiling tiling(look_);
    tiling.tiles = cells.max - cells.min;
    tiling.tile_origin = glm::uvec2(tiling.tile_origin) + glm::uvec2(cells.min);
    tiling.frame_base = frame_of(layer_, material_, cells.min, frame_offset);
    out_.add(lattice_.map(cells.min, tiling.tiles), tiling);
  }

  const GridLayer& layer_;
  const Grid& grid_;
  Lattice lattice_;
  const Material& material_;
  Material look_;
  bool look_in_use_ = false;
  QuadEmitter& out_;
  bool is_multisampled_ = out_.sink().takes_map_tiles() && samples_of(out_.scene()) > 1;
};

// The part of a material that applies to whole images laid edge to edge.
Material for_terrain(const Material& m) {
  Material look = m;
  look.source.reset();
  look.frames_x = look.frames_y = look.variants = 1;
  look.tiles_x = look.tiles_y = 1;
  look.frame_base = 0;
  look.margin = look.spacing = 0;
  look.flip_chance = look.top_light = look.shade_bottom = look.radial = 0;
  look.transpose = look.flip_x = look.flip_y = false;
  return look;
}

}  // namespace

void emit(const GridLayer& layer, const Material& material, QuadEmitter& out) {
  GridEmitter emitter(layer, material, out);
  layer.autotile ? emitter.emit_autotiles() : emitter.emit_merged();
}

void emit(const TerrainMap& map, const Material& material, QuadEmitter& out) {
  const Lattice lattice(map);
  const TerrainArt& art = *map.art;
  const TerrainGrids grids{*map.grid, map.features.get(), map.sprites.get()};
  Material look = for_terrain(material);
  out.use(look);
  const auto for_each_piece = [&](glm::dvec2 margin, bool sprites) {
    const CellRect window = lattice.near(out.region(), map.grid->bounds(), margin);
    for (int y = window.min.y; y < window.max.y; ++y) {
      for (int x = window.min.x; x < window.max.x; ++x) {
        if (sprites && map.sprites->at(x, y) == kAir) continue;
        for (const TerrainPiece& piece : art.set().pieces(grids, x, y)) {
          if ((piece.layer == TerrainLayer::sprite) != sprites) continue;
          const Sheet& sheet = art.sheet(piece.image);
          if (sheet != look.base_color_texture) {
            look.base_color_texture = sheet;
            out.use(look, kNewArt);
          }
          const glm::dvec2 size =
              sprites ? glm::dvec2(sheet.width(), sheet.height()) / art.tile_size() : glm::dvec2(1);
          out.add(lattice.map(glm::dvec2(x, y) + TerrainArt::sprite_corner(size), size),
                  Tiling(look));
        }
      }
    }
  };
  for_each_piece({0, 0}, false);
  if (map.sprites) for_each_piece(art.largest_sprite(), true);  // last, since they may overhang
}

}  // namespace tileref
