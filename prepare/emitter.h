// Private: what a shape expands into quads through.
#pragma once

#include <tileref/prepare/detail/quads.h>

namespace tileref {

inline constexpr Changes kNewArt{.tint = false, .other = false};

class QuadEmitter {
 public:
  QuadEmitter(const Scene& scene, const Region& region, QuadSink& sink)
      : scene_(scene), region_(region), sink_(sink) {}

  const Scene& scene() const { return scene_; }
  const Draw& draw() const { return scene_.draws[draw_]; }
  /// Before the draw's transform. Quads that miss it may be left out.
  Region region() const;

  QuadSink& sink() const { return sink_; }

  void begin_draw(int index) { draw_ = index; }
  bool is_first_draw() const { return draw_ == 0; }
  /// Validates the material and uses it for the next quads. It must live until they are added.
  void use(const Material& material);
  /// The same with no check, for a valid material whose changes are known.
  void use(const Material& material, Changes changes);

  /// False if it has no area.
  bool add(const std::optional<Mapping>& mapping, const Tiling& tiling) {
    if (!mapping) return false;
    if (!draw().transform) {
      sink_.add(*mapping, tiling);
      return true;
    }
    const std::optional<Mapping> moved = transformed(*mapping, *draw().transform);
    if (moved) sink_.add(*moved, tiling);
    return moved.has_value();
  }

 private:
  /// Gives `last_` the properties in which sprites and tiles differ, and compares the rest.
  Changes changes_to(const Material& material);
  void pass_on(const Material& material, Changes changes);

  const Scene& scene_;
  Region region_;
  QuadSink& sink_;
  int draw_ = 0;
  std::optional<Material> last_;
  Material adapted_;  // as the scene's engine draws it
};

// The shapes that are many quads. The draw's own material is in use when they are called.
void emit(const GridLayer& layer, const Material& material, QuadEmitter& out);
void emit(const TerrainMap& map, const Material& material, QuadEmitter& out);
void emit(const MapView& view, const Material& material, QuadEmitter& out);

}  // namespace tileref
