// Private: every colour that one device, running a correct float shader, may leave in a pixel.
//
// Coverage is computed. Each stage of the shader is then evaluated over small intervals: of where
// the pixel is on the quad, of the level of detail, and of colours. A choice that may go either way
// gives two outcomes, and nothing between them. There is no fixed tolerance, so the bounds are as
// tight as the picture is flat.
#pragma once

#include <deque>
#include <map>

#include "bounds/blender.h"
#include "bounds/layer.h"

namespace tileref::bounds {

/// It only refers to its parts, and costs nothing to make.
struct Model {
  const Pipeline& pipeline;
  Profile profile;
  Device device;
  std::span<const Change> changes;

  const QuadList& list() const { return pipeline.list(); }
  Model on(const Device& other) const { return {pipeline, profile, other, changes}; }
  Model with(std::span<const Change> other) const { return {pipeline, profile, device, other}; }
};

/// A model at work on one small area after another. It is one thread's.
class Tracer {
 public:
  explicit Tracer(const Model& model);
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;

  /// Pixels of `area` may be asked for next. It is one block at most.
  void move_to(const Region& area);
  /// Whether a change reaches the area.
  bool is_changed() const { return is_changed_; }
  /// For each row of the area, a bit for each pixel whose coverage may not be the exact frame's.
  std::array<std::uint32_t, kBlockSide> edge_pixels() const;

  /// The ways that the pixel may turn out; there is at least one.
  std::span<const Outcome> at(int x, int y, Detail detail = Detail::bounds);
  /// Moves to the pixel first.
  std::span<const Outcome> at(glm::ivec2 pixel, Detail detail = Detail::bounds);
  /// The topmost draw that showed in the last pixel, or -1.
  int top_draw() const;

  struct Hit {
    int quad;
    bool shows;  // false where the quad is transparent
  };
  /// Lists the quads on the pixel, top first, down to one that hides the rest. Returns false if
  /// there is none such, so that the background shows.
  bool find_hits(int x, int y, std::vector<Hit>& hits);
  /// Moves to the pixel first.
  bool find_hits(glm::ivec2 pixel, std::vector<Hit>& hits) {
    move_to({pixel.x, pixel.y, 1, 1});
    return find_hits(pixel.x, pixel.y, hits);
  }

 private:
  // A quad that overlaps the area. It is set up when a pixel first needs it.
  struct Entry {
    Region bounds;
    const Quad* quad;
    int index;
    double order;
    TileChoice tiles;
    Layer* layer = nullptr;
  };
  // What an entry may put on the current pixel.
  struct Shaded {
    std::size_t first, end;  // in `fragments_`
    Cover cover;
    bool always_shows;  // it puts something on any pixel or sample that it covers
    int draw;
    const Geometry* geometry;
  };
  using SampleOutcomes = std::map<std::vector<bool>, Outcome>;

  void add_entry(int index, const Region& area);
  void apply(const Change& change, Entry& entry);
  template <class Visit>
  void for_each_cover(int x, int y, const Visit& visit);
  void blend_case(unsigned which, Detail detail);
  // These two are in multisample.cpp.
  const Outcome& outcome_at(glm::dvec2 point, SampleOutcomes& known);
  void add_mixes(glm::ivec2 pixel);

  Model model_;
  Precision precision_;
  Blender blender_;
  Outcome background_;

  Region area_;
  bool is_changed_ = false;
  std::vector<int> found_;
  std::vector<Entry> entries_;  // top first
  std::deque<Quad> changed_quads_;
  std::deque<Material> changed_materials_;
  std::vector<Layer> layers_;
  std::optional<int> row_;
  std::vector<Entry*> row_entries_;

  std::vector<Sample> samples_;
  std::vector<Fragment> fragments_;
  std::vector<Shaded> shaded_;
  std::vector<Outcome> outcomes_, under_, over_;
};

}  // namespace tileref::bounds
