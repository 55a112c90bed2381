// Private: which pixels a device's rasterizer gives a quad, and where on the quad they are.
#pragma once

#include <tileref/prepare/detail/mapping.h>

#include <array>
#include <span>

#include "device/precision.h"

namespace tileref::bounds {

/// The framebuffer that the GPU drew into, which sets the precision of its floats.
Region viewport_of(const Scene& scene, const Region& region);

/// A vertex within float error of a snapping boundary may go either way, and quads that share it go
/// the same way. So there are four cases: bit 0 of a case's number says that all such x go up, and
/// bit 1 that all such y do. A set of cases has a bit for each.
inline constexpr unsigned kCases = 4, kAllCases = 15;

/// How far a sample may be from its pixel's centre, along x or y.
inline constexpr double kPixelReach = 0.495;

struct Cover {
  unsigned cases = 0;  // in which the pixel is covered
  bool sure = true;    // false on a slanted edge that a vertex in doubt may move across the pixel
  bool may_repeat = false;  // on a crack, which may also be drawn twice
  bool is_partial = false;  // with multisampling, an edge may pass between the pixel's samples
};

class Geometry {
 public:
  /// `may_be_cut` says that the quad may be drawn as several, or as a part of it.
  Geometry(const Mapping& exact, bool may_be_cut, const Precision& precision,
           const Region& viewport);

  Cover cover(int x, int y) const {
    Cover found = is_upright_ ? cover_upright(x, y) : cover_slanted(x, y);
    // Where the profile lets vertices move, those in doubt are many, and need not go the same way.
    if (precision_.vertex > 0 && found.cases % kAllCases != 0) {
      found = {kAllCases, false};
    } else if (!cracks_.empty() && is_on_crack(x, y)) {
      found = {found.cases, false, true};
    }
    found.is_partial = precision_.samples > 1 && crosses(x, y);
    return found;
  }
  /// Whether two of its triangles may each have samples of the pixel, and so each shade it.
  bool may_split(int x, int y) const;
  /// Of any point of the canvas, such as a sample. It is the same in all cases.
  Cover cover_at(glm::dvec2 point) const;

  /// What attributes are interpolated by. Where the quad's triangles disagree, it may be cut in
  /// several ways, and this is the mapping of the triangle on the pixel.
  const Mapping& mapping_at(int x, int y, int cut) const;
  int cuts() const { return std::max(static_cast<int>(triangles_.size()) / 2, 1); }
  /// How far a point of the quad may be from where the mapping has it, in pixels.
  double error() const { return error_; }
  /// Whether that is mostly the same shift in every pixel.
  bool is_shifted() const { return is_shifted_; }

 private:
  // Inside is where row.p is positive, with p as in Mapping, but from `origin_`.
  struct Edge {
    glm::dvec3 row;
    double doubt;
  };

  void place_upright(const glm::dmat4x3& corners, bool may_be_cut, const Region& viewport);
  void place_slanted(const glm::dmat4x3& corners, bool is_clipped);
  void snap_triangles(const glm::dmat4x3& corners, double extent);
  double snapped(double position) const;
  bool is_in_doubt(glm::dvec2 vertex) const;
  std::vector<glm::dvec3> triangle_edges(const Mapping& exact) const;
  void find_cracks(const Mapping& exact);
  bool is_on_crack(int x, int y) const;
  bool crosses(int x, int y) const;
  Cover cover_slanted(int x, int y) const;
  Cover cover_upright(int x, int y) const {
    const auto is_in = [&](int axis, int way, int pixel) {
      return pixel >= first_[axis][way] && pixel < end_[axis][way];
    };
    return {((is_in(0, 0, x) ? 0b0101U : 0) | (is_in(0, 1, x) ? 0b1010U : 0)) &
            ((is_in(1, 0, y) ? 0b0011U : 0) | (is_in(1, 1, y) ? 0b1100U : 0))};
  }

  const Precision& precision_;
  Region viewport_;
  Mapping mapping_;
  double noise_, error_;
  bool is_upright_, is_shifted_ = false;
  int first_[2][2]{}, end_[2][2]{};  // by axis, then by whether doubtful vertices go up
  glm::dvec2 origin_{};
  std::array<Edge, 4> edges_{};
  std::vector<glm::dvec3> cracks_;  // lines on the canvas, as rows that give a distance
  std::vector<Mapping> triangles_;  // two for each cut, whose diagonals alternate
};

/// Sets bit x of `rows[y]` for each pixel of the block whose centre is within `reach` of one of the
/// quad's edges, and perhaps for a few others.
void mark_edges(const Mapping& mapping, const Region& bounds, double reach, const Region& block,
                std::span<std::uint32_t> rows);

}  // namespace tileref::bounds
