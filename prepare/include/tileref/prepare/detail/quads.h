// Private: a scene as a sequence of mapped quads, still in real numbers.
#pragma once

#include <tileref/prepare/detail/mapping.h>

namespace tileref {

/// The properties that commonly differ from one quad to the next. They override the material's.
struct Tiling {
  explicit Tiling(const Material& material)
      : tiles(material.tiles_x, material.tiles_y),
        tile_origin(material.tile_origin),
        frame_base(material.frame_base),
        seed(material.seed) {}

  glm::dvec2 tiles;
  glm::ivec2 tile_origin;
  int frame_base;
  std::uint32_t seed;
};

/// How a material differs from the last one, besides what a Tiling holds.
struct Changes {
  bool tint = true;   ///< base_color
  bool art = true;    ///< the sheet, its source and its orientation
  bool other = true;  ///< anything else; then the two above are set too

  bool any() const { return tint || art; }
};

struct Stamp;
struct StampLayer;

class QuadSink {
 public:
  virtual ~QuadSink() = default;
  /// The next quads have this valid material, and belong to the draw with this index. The material
  /// lives until the next call.
  virtual void use(const Material& material, int draw, Changes changes) = 0;
  /// The draw's transform is in the mapping. Its clip is left to the sink.
  virtual void add(const Mapping& mapping, const Tiling& tiling) = 0;
  /// Whether it is also given the quads of draws that have `ignore` set.
  virtual bool takes_ignored_draws() const { return false; }

  /// Whether a map comes as a game would give it to a GPU: a quad for each tile, where it lies.
  /// Otherwise it comes as its picture, with tiles on whole pixels, and resampled if it is scaled.
  virtual bool takes_map_tiles() const { return false; }
  /// Says what the last quad of a map shows.
  virtual void label(const StampLayer& /*layer*/, const Stamp& /*stamp*/,
                     std::optional<glm::ivec2> /*cell*/) {}
};

/// Gives the sink, in order, at least the quads that touch the region, and validates their draws.
/// The region may reach past the canvas.
void for_each_quad(const Scene& scene, const Region& region, QuadSink& sink);

/// Stands in front of the sink that writes the records, and may keep quads from it.
struct QuadRelay : QuadSink {
  QuadSink* next = nullptr;
};
struct Prepared;
void prepare(const Scene& scene, const Region& region, Prepared& prepared, QuadRelay* relay);

}  // namespace tileref
