#include "bounds/model.h"

#include <tileref/base/detail/assert.h>
#include <tileref/prepare/detail/footprint.h>
#include <tileref/scene/detail/engines.h>

#include <glm/common.hpp>

namespace tileref::bounds {
namespace {

// Four-way ties in three translucent layers. More outcomes than this are merged, which widens them.
constexpr std::size_t kMostOutcomes = 64;

// An outcome that lies within another, or around it, is joined with it.
void add_outcome(const Outcome& outcome, std::vector<Outcome>& all) {
  Outcome* nearest = nullptr;
  float least = INFINITY;
  for (Outcome& other : all) {
    Colors both = other.bytes;
    both.include(outcome.bytes);
    const float growth = largest(both.width() - max(other.bytes.width(), outcome.bytes.width()));
    if (growth >= least) continue;
    least = growth;
    nearest = &other;
  }
  if (nearest && (least == 0 || all.size() == kMostOutcomes)) return merge(outcome, *nearest);
  all.push_back(outcome);
}

ColorSpace target_of(const Model& model) {
  return model.pipeline.faults().target.value_or(model.list().scene().color_space);
}

// A blender of the other colour space stands for the one that the same GPU would have there.
Precision precision_for(const Model& model) {
  const auto known = variations_of(model.device, Trait::blending, target_of(model));
  const bool is_known = std::ranges::count(known, model.device) > 0;
  Precision precision =
      precision_of(model.profile, is_known ? model.device : known.back(), target_of(model));
  precision.samples = samples_of(model.list().scene());
  if (has_half_floats(model.list().scene().engine)) precision.half_float = kHalfFloatGap;
  return precision;
}

}  // namespace

Tracer::Tracer(const Model& model)
    : model_(model),
      precision_(precision_for(model)),
      blender_(precision_, target_of(model), model.pipeline.faults()) {
  const Scene& scene = model.list().scene();
  const Color c = scene.background.in(model.pipeline.faults().colors.value_or(scene.color_space));
  background_ = blender_.clear(Vec4{c.r, c.g, c.b, 1} * (c.a * 255));
}

void Tracer::apply(const Change& change, Entry& entry) {
  is_changed_ = true;
  if (change.order) entry.order = *change.order;
  if (change.reverses_draws) entry.order = -entry.quad->draw;
  Quad& quad = changed_quads_.emplace_back(*entry.quad);
  entry.quad = &quad;
  if (change.edit) {
    Material& material = changed_materials_.emplace_back(*quad.material);
    change.edit(material, quad.tiling);
    quad.material = &material;
  }
  quad.mapping.anchor += change.offset;
  if (change.offset != glm::dvec2(0))
    entry.bounds = model_.list().bounds_of(quad.mapping, quad.draw);
  if (change.removes) entry.bounds = {};
}

void Tracer::add_entry(int index, const Region& area) {
  const Quad& quad = model_.list().quads()[index];
  const std::size_t whole = entries_.size();
  entries_.push_back({quad.bounds, &quad, index, 1.0 * index});
  for (const Change& change : model_.changes) {
    if (!change.scope.holds(index, quad)) continue;
    if (!change.scope.tile) {
      for (Entry& entry : std::span(entries_).subspan(whole)) apply(change, entry);
      continue;
    }
    Entry part = entries_[whole];
    part.tiles = {{*change.scope.tile}, true};
    entries_[whole].tiles.listed.push_back(*change.scope.tile);
    apply(change, entries_.emplace_back(std::move(part)));
  }
  entries_.erase(
      std::remove_if(entries_.begin() + whole, entries_.end(),
                     [&](const Entry& e) { return intersection(e.bounds, area).empty(); }),
      entries_.end());
}

void Tracer::move_to(const Region& area) {
  TILEREF_ASSERT(area.width <= kBlockSide && area.height <= kBlockSide);
  const auto clear = [](auto&... lists) { (lists.clear(), ...); };
  clear(found_, entries_, changed_quads_, changed_materials_, layers_);
  area_ = area;
  row_.reset();
  is_changed_ = false;
  model_.list().find(area, found_);
  for (const Change& change : model_.changes) {
    if (change.offset == glm::dvec2(0)) continue;
    const glm::ivec2 by = glm::round(change.offset);
    model_.list().find(grown({area.x - by.x, area.y - by.y, area.width, area.height}, 1), found_);
  }
  if (!std::ranges::is_sorted(found_)) std::ranges::sort(found_);
  found_.erase(std::unique(found_.begin(), found_.end()), found_.end());
  for (const int index : found_) add_entry(index, area);
  if (is_changed_) std::ranges::stable_sort(entries_, {}, &Entry::order);
  std::ranges::reverse(entries_);
  layers_.reserve(entries_.size());  // so that none moves
}

std::array<std::uint32_t, kBlockSide> Tracer::edge_pixels() const {
  std::array<std::uint32_t, kBlockSide> rows{};
  const double reach =
      precision_.snap + precision_.vertex + precision_.interpolation + kCoverageOffset.x;
  for (const Entry& entry : entries_)
    mark_edges(entry.quad->mapping, entry.bounds, reach, area_, rows);
  return rows;
}

// Calls visit(entry, cover) for the quads on the pixel, top first, until it returns true.
template <class Visit>
void Tracer::for_each_cover(int x, int y, const Visit& visit) {
  TILEREF_ASSERT(contains(area_, {x, y}));
  if (row_ != y) {
    row_ = y;
    row_entries_.clear();
    for (Entry& entry : entries_) {
      if (contains(entry.bounds, {entry.bounds.x, y})) row_entries_.push_back(&entry);
    }
  }
  for (Entry* entry : row_entries_) {
    if (unsigned(x - entry->bounds.x) >= unsigned(entry->bounds.width)) continue;
    if (!entry->layer)
      entry->layer = &layers_.emplace_back(*entry->quad, entry->tiles, model_.pipeline, precision_);
    const Cover cover = entry->layer->geometry().cover(x, y);
    if ((cover.cases != 0 || cover.is_partial) && visit(*entry, cover)) return;
  }
}

// Leaves the outcomes in `under_`.
void Tracer::blend_case(unsigned which, Detail detail) {
  under_.assign(1, background_);
  for (std::size_t below = shaded_.size(); below-- > 0;) {
    const Shaded& layer = shaded_[below];
    if (!(layer.cover.cases >> which & 1)) continue;
    const bool is_sure = layer.cover.sure && layer.always_shows;
    if (is_sure && layer.end - layer.first == 1 && under_.size() == 1) {
      blender_.blend(fragments_[layer.first], detail, under_[0]);
      continue;
    }
    over_.clear();
    if (!is_sure) over_ = under_;
    for (std::size_t i = layer.first; i < layer.end; ++i) {
      for (Outcome outcome : under_) {
        blender_.blend(fragments_[i], detail, outcome);
        add_outcome(outcome, over_);
        if (fragments_[i].is_opaque()) break;
        if (!layer.cover.may_repeat) continue;
        blender_.blend(fragments_[i], detail, outcome);
        add_outcome(outcome, over_);
      }
    }
    std::swap(under_, over_);
  }
}

std::span<const Outcome> Tracer::at(int x, int y, Detail detail) {
  fragments_.clear();
  shaded_.clear();
  unsigned hidden = 0;
  bool cases_differ = false, is_mixed = false;
  for_each_cover(x, y, [&](const Entry& entry, Cover cover) {
    const std::size_t first = fragments_.size();
    const bool always_shows = entry.layer->shade(x, y, fragments_, samples_);
    const auto added = std::span(fragments_).subspan(first);
    if (added.empty()) return false;
    shaded_.push_back({first, fragments_.size(), cover, always_shows, entry.quad->draw,
                       &entry.layer->geometry()});
    cases_differ |= cover.cases % kAllCases != 0;
    const bool is_tie = added.size() > 1 || !always_shows;
    is_mixed |= cover.is_partial || (is_tie && entry.layer->geometry().may_split(x, y));
    if (cover.sure && always_shows && !cover.is_partial &&
        std::ranges::all_of(added, &Fragment::is_opaque))
      hidden |= cover.cases;
    return hidden == kAllCases;
  });
  outcomes_.clear();
  blend_case(0, detail);
  std::swap(outcomes_, under_);
  for (unsigned which = 1; cases_differ && which < kCases; ++which) {
    blend_case(which, detail);
    for (const Outcome& outcome : under_) add_outcome(outcome, outcomes_);
  }
  if (is_mixed) add_mixes({x, y});
  for (Outcome& outcome : outcomes_) blender_.finish(outcome);
  return outcomes_;
}

std::span<const Outcome> Tracer::at(glm::ivec2 pixel, Detail detail) {
  move_to({pixel.x, pixel.y, 1, 1});
  return at(pixel.x, pixel.y, detail);
}

int Tracer::top_draw() const { return shaded_.empty() ? -1 : shaded_[0].draw; }

bool Tracer::find_hits(int x, int y, std::vector<Hit>& hits) {
  hits.clear();
  bool is_hidden = false;
  for_each_cover(x, y, [&](const Entry& entry, Cover cover) {
    fragments_.clear();
    const bool is_solid = entry.layer->is_solid();
    const bool is_opaque = is_solid || (entry.layer->shade(x, y, fragments_, samples_) &&
                                        std::ranges::all_of(fragments_, &Fragment::is_opaque));
    hits.push_back({entry.index, is_solid || !fragments_.empty()});
    return is_hidden = is_opaque && cover.sure && cover.cases == kAllCases && !cover.is_partial;
  });
  return is_hidden;
}

}  // namespace tileref::bounds
