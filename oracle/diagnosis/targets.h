// Private: the parts of a scene that may be at fault.
#pragma once

#include "diagnosis/probe.h"

namespace tileref::bounds {

/// Quads that one bug might change together.
struct Target {
  enum class Kind { cell, quad, layer, draw, material, scene };

  Kind kind;
  Scope scope;
  Region bounds;
  int quad;  // the one that led to it
  std::optional<Location> location;
  std::string name;
  Probe probe;  // of pixels that it covers

  bool is_one_tile() const { return kind <= Kind::quad; }
};

/// The quads that lie most on the wrong pixels, and then what they are part of, smallest first.
std::vector<Target> find_targets(const Evidence& evidence, const Model& model, const Excess& excess,
                                 const Region& wrong_bounds);

/// The quad alone, or all those of its layer or of its draw.
Scope scope_around(const QuadList& list, int quad, Target::Kind kind);
Region bounds_of(const QuadList& list, const Scope& scope);

}  // namespace tileref::bounds
