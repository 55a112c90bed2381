// Boxes and rays against a grid. Asking changes nothing, and all that lies outside the grid is
// air. Every call throws Error for NaN, infinity, or a box whose min is past its max.
#pragma once

#include <tileref/tilemap/fixed_list.h>
#include <tileref/tilemap/grid.h>

#include <initializer_list>
#include <optional>
#include <utility>
#include <vector>

namespace tileref {

/// How a cell takes part in collision. A one-way cell stops only what enters by the named face:
/// one_way_top is the usual platform, to be jumped through from below and stood on.
enum class CellKind : std::uint8_t {
  empty,
  solid,
  trigger,
  one_way_top,
  one_way_bottom,
  one_way_left,
  one_way_right,
};

/// The kind of each id. Air is always empty, and an id that was not given a kind is solid.
class CollisionRules {
 public:
  CollisionRules() = default;
  CollisionRules(std::initializer_list<std::pair<TileId, CellKind>> kinds);

  /// Throws Error for kAir.
  void set(TileId id, CellKind kind);
  CellKind kind(TileId id) const {
    if (kinds_.empty() || id == kAir) return CellKind(id != kAir);  // empty or solid
    return find(id);
  }

 private:
  CellKind find(TileId id) const;

  std::vector<std::pair<TileId, CellKind>> kinds_;  // sorted by id
};

/// A meeting with a cell.
struct Contact {
  glm::ivec2 cell{0};
  /// Points out of the face that was met, so (0, -1) for a floor. It is (0, 0) for a trigger or a
  /// ray that starts inside the cell.
  glm::dvec2 normal{0};
  /// From 0 to 1, over the whole move or ray.
  double time = 0;
  TileId id = kAir;

  bool operator==(const Contact&) const = default;
};

struct MoveResult {
  Box box;
  /// In order of time. Each ends the motion along one axis, so there are at most two.
  FixedList<Contact, 2> contacts;
};

struct RayHit : Contact {
  glm::dvec2 point{0};
};

/// Whether the box overlaps a solid cell. Touching is not overlapping.
bool overlaps(const Grid& grid, const Box& box, const CollisionRules& rules = {});

/// Sweeps the box along `delta`, sliding on what it meets, with no allocation. Where a wall is met
/// with several cells at once, the contact names the one nearest the box's middle. A box that
/// starts inside a wall may move along it or out of it, but not deeper.
MoveResult move(const Grid& grid, const Box& box, glm::dvec2 delta,
                const CollisionRules& rules = {});

/// The same, and replaces `triggers` with the trigger cells that the box overlaps on its way, each
/// once and in order of time. Reuse the vector to avoid allocation.
MoveResult move(const Grid& grid, const Box& box, glm::dvec2 delta, const CollisionRules& rules,
                std::vector<Contact>& triggers);

/// The first cell that stops the segment. It may graze a face or a corner and end on a face, but
/// cannot slip between two solid cells that share an edge or a corner.
std::optional<RayHit> raycast(const Grid& grid, glm::dvec2 from, glm::dvec2 to,
                              const CollisionRules& rules = {});

/// Whether no solid cell stops the segment. Sight passes through one-way cells in both directions.
bool line_of_sight(const Grid& grid, glm::dvec2 from, glm::dvec2 to,
                   const CollisionRules& rules = {});

}  // namespace tileref
