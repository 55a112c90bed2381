#include "diagnosis/targets.h"

#include <fmt/core.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "report/names.h"

namespace tileref::bounds {
namespace {

constexpr std::size_t kSampleSize = 256;  // wrong pixels that vote for quads
constexpr std::size_t kProbeSize = 48;
constexpr std::size_t kDeepStack = 16;  // quads on a pixel; more make probes slow, and so smaller
// A sprite at fault is wrong all over, and a ground at fault has the most wrong pixels.
constexpr std::size_t kDensest = 4, kLargest = 2;

using Kind = Target::Kind;

// A quad, or one cell of a grid's quad that has several.
struct Piece {
  int quad;
  std::optional<glm::ivec2> tile;
  glm::ivec2 pixel;  // a wrong one on it
  Region bounds;
  double votes = 0;
};

glm::dvec2 place_in_tiles(const Quad& quad, glm::ivec2 pixel) {
  const glm::dvec3 p(glm::dvec2(pixel) + 0.5 - quad.mapping.anchor, 1);
  return glm::dvec2(glm::dot(quad.mapping.u, p), glm::dot(quad.mapping.v, p)) * quad.tiling.tiles;
}

Piece piece_at(const QuadList& list, int index, glm::ivec2 pixel) {
  const Quad& quad = list.quads()[index];
  if (!list.is_merged_cells(quad)) return {index, std::nullopt, pixel, quad.bounds};
  const glm::dvec2 tile =
      glm::clamp(glm::floor(place_in_tiles(quad, pixel)), glm::dvec2(0), quad.tiling.tiles - 1.0);
  Mapping cell = quad.mapping;
  cell.u = cell.u * quad.tiling.tiles.x - glm::dvec3(0, 0, tile.x);
  cell.v = cell.v * quad.tiling.tiles.y - glm::dvec3(0, 0, tile.y);
  return {index, tile, pixel, list.bounds_of(cell, quad.draw)};
}

std::vector<Piece> likely_pieces(const Model& model, const Excess& excess, const Region& area) {
  std::map<std::tuple<int, int, int>, Piece> by_key;
  Tracer tracer(model);
  std::vector<Tracer::Hit> hits;
  for (const glm::ivec2 pixel :
       sample_pixels(area, kSampleSize, [&](glm::ivec2 at) { return excess[at] > 0; })) {
    tracer.find_hits(pixel, hits);
    for (const auto& [quad, shows] : hits) {
      const Piece piece = piece_at(model.list(), quad, pixel);
      const glm::ivec2 tile = piece.tile.value_or(glm::ivec2(0));
      // A sprite that is moved or flipped is also wrong where it should be transparent.
      by_key.try_emplace({-quad, tile.x, tile.y}, piece).first->second.votes += shows ? 1 : 0.5;
    }
  }
  std::vector<Piece> all, chosen;
  all.reserve(by_key.size());
  for (const auto& [key, piece] : by_key) all.push_back(piece);
  const auto choose = [&](std::size_t count, const auto& score) {
    std::ranges::stable_sort(all, std::greater(), score);
    const auto end = all.begin() + static_cast<std::ptrdiff_t>(std::min(count, all.size()));
    chosen.insert(chosen.end(), all.begin(), end);
    all.erase(all.begin(), end);
  };
  choose(kDensest, [&](const Piece& piece) {
    return piece.votes * piece.votes / area_of(intersection(piece.bounds, excess.area()));
  });
  choose(kLargest, &Piece::votes);
  return chosen;
}

class TargetList {
 public:
  TargetList(const Evidence& evidence, const Model& model, const Excess& excess,
             std::size_t probe_size)
      : evidence_(evidence), model_(model), excess_(excess), probe_size_(probe_size) {}

  void add(const Piece& piece, Kind kind) {
    const QuadList& list = model_.list();
    const Quad& quad = list.quads()[piece.quad];
    Scope scope = scope_around(list, piece.quad, kind);
    std::optional<Location> location = list.locate(quad, piece.pixel);
    if (kind == Kind::cell) scope.tile = piece.tile;
    if (kind == Kind::layer && !quad.layer) return;
    if (kind > Kind::quad) {
      location->cell.reset();
      location->tile.reset();
    }
    if (kind > Kind::layer) location->layer.reset();
    std::string name = name_of(*location);
    if (kind == Kind::material) {
      const Scene& scene = list.scene();
      const std::string& material = location->material;
      const Sheet& sheet = quad.material->base_color_texture;
      scope.filter = [&scene, material, sheet](const Quad& other) {
        return material.empty() ? other.material->base_color_texture == sheet
                                : scene.draws[other.draw].material_name == material;
      };
      name = material.empty() ? fmt::format("every draw with the sheet of draws[{}]", quad.draw)
                              : fmt::format("every draw with the material \"{}\"", material);
    } else if (kind == Kind::scene) {
      name = "everything";
      location.reset();
    }

    // A target is known by the quads that it holds.
    Key key{.tile = scope.tile};
    for (int index = scope.first; index < scope.end; ++index) {
      if (scope.holds(index, list.quads()[index])) key.quads.push_back(index);
    }
    if (std::ranges::count(keys_, key) > 0) return;
    keys_.push_back(std::move(key));
    const Region bounds = scope.tile ? piece.bounds : bounds_of(list, scope);
    targets.push_back({kind, scope, bounds, piece.quad, location, name, probe_of(scope, bounds)});
  }

  std::vector<Target> targets;

 private:
  struct Key {
    std::vector<int> quads;
    std::optional<glm::ivec2> tile;
    bool operator==(const Key&) const = default;
  };

  Probe probe_of(const Scope& scope, const Region& bounds) const {
    Tracer tracer(model_);
    std::vector<Tracer::Hit> hits;
    return {evidence_, model_, excess_, bounds, probe_size_, [&](glm::ivec2 pixel) {
              tracer.find_hits(pixel, hits);
              return std::ranges::any_of(hits, [&](const Tracer::Hit& hit) {
                return scope.holds(hit.quad, model_.list().quads()[hit.quad]) &&
                       (!scope.tile || piece_at(model_.list(), hit.quad, pixel).tile == scope.tile);
              });
            }};
  }

  const Evidence& evidence_;
  const Model& model_;
  const Excess& excess_;
  std::size_t probe_size_;
  std::vector<Key> keys_;
};

}  // namespace

Scope scope_around(const QuadList& list, int quad, Kind kind) {
  const std::vector<Quad>& quads = list.quads();
  if (kind >= Kind::material) return {0, static_cast<int>(quads.size())};
  const auto is_alike = [&](int other) {
    return kind >= Kind::layer && other >= 0 && other < std::ssize(quads) &&
           quads[other].draw == quads[quad].draw &&
           (kind == Kind::draw || quads[other].layer == quads[quad].layer);
  };
  Scope scope{quad, quad + 1};
  while (is_alike(scope.first - 1)) --scope.first;
  while (is_alike(scope.end)) ++scope.end;
  return scope;
}

Region bounds_of(const QuadList& list, const Scope& scope) {
  Region bounds;
  for (int index = scope.first; index < scope.end; ++index) {
    const Quad& quad = list.quads()[index];
    if (scope.holds(index, quad)) bounds = joined(bounds, quad.bounds);
  }
  return bounds;
}

std::vector<Target> find_targets(const Evidence& evidence, const Model& model, const Excess& excess,
                                 const Region& wrong_bounds) {
  const std::vector<Piece> pieces = likely_pieces(model, excess, wrong_bounds);
  Tracer tracer(model);
  std::vector<Tracer::Hit> hits;
  if (!pieces.empty()) tracer.find_hits(pieces[0].pixel, hits);
  TargetList list(evidence, model, excess, hits.size() > kDeepStack ? kProbeSize / 3 : kProbeSize);
  for (const Piece& piece : pieces) list.add(piece, piece.tile ? Kind::cell : Kind::quad);
  // Of two kinds that hold the same quads, the first to be added gives the name.
  for (const Kind kind : {Kind::layer, Kind::draw, Kind::scene, Kind::material}) {
    for (const Piece& piece : pieces) list.add(piece, kind);
  }
  std::ranges::stable_sort(list.targets, {},
                           [](const Target& t) { return std::max(t.kind, Kind::quad); });
  return std::move(list.targets);
}

}  // namespace tileref::bounds
