#include "diagnosis/proposals.h"

#include <fmt/core.h>
#include <tileref/scene/detail/frames.h>
#include <tileref/scene/detail/properties.h>
#include <tileref/scene/detail/stamps.h>

#include <glm/common.hpp>

#include "report/names.h"

namespace tileref::bounds {
namespace {

using Kind = Target::Kind;
using Edit = std::function<void(Material&, Tiling&)>;

constexpr std::size_t kMostPartners = 8;  // that a draw may have changed places with
constexpr int kMostFrames = 4096;         // of a sheet, that one tile is tried with
constexpr std::size_t kMostOtherArt = 256;

Proposal editing(const Case& on, Cause cause, Edit edit, const std::string& text) {
  return {cause, {{.scope = on.target.scope, .edit = std::move(edit)}}, [=] { return text; }};
}

// Such as " Seen in draws[3].", for a mistake in a shader that other draws may share.
std::string seen_in(const Target& target) {
  return target.kind == Kind::scene ? "" : fmt::format(" Seen in {}.", target.name);
}

std::string orientation_of(const Material& m) {
  std::string text;
  for (const auto& [is_set, name] :
       {std::pair(m.transpose, "transpose"), {m.flip_x, "flip_x"}, {m.flip_y, "flip_y"}}) {
    if (is_set) text += fmt::format("{}{}", text.empty() ? "" : " and ", name);
  }
  return text.empty() ? "no flip" : text;
}

// A material's frames, or else the parts of its sheet that lie in a lattice with its source.
class Frames {
 public:
  Frames(const Material& m, int spacing) : has_frames_(m.frames_x * m.frames_y > 1) {
    const SourceRect part = source_of(m);
    const glm::dvec2 corner(part.x, part.y), size(part.width, part.height);
    const glm::dvec2 sheet(m.base_color_texture.width(), m.base_color_texture.height());
    step_ = glm::max(size + 1.0 * spacing, 1.0);
    const glm::dvec2 before = glm::floor(corner / step_);
    first_ = corner - before * step_;
    const glm::ivec2 fitting = glm::floor((sheet - size - first_) / step_) + 1.0;
    columns = has_frames_ ? m.frames_x : std::max(fitting.x, 1);
    count =
        has_frames_ ? m.frames_x * m.frames_y - m.variants + 1 : columns * std::max(fitting.y, 1);
    own = static_cast<int>(before.y * columns + before.x);
  }

  /// Shows the frame `by` further on, going round at the end.
  void advance(int by, Material& m, Tiling& tiling) const {
    const int index = (((has_frames_ ? tiling.frame_base : own) + by) % count + count) % count;
    if (has_frames_) {
      tiling.frame_base = index;
    } else if (m.source) {
      m.source->x = first_.x + step_.x * (index % columns);
      m.source->y = first_.y + step_.y * int{index / columns};
    }
  }

  int columns = 0, count = 0;
  int own = 0;  // the source's number in the lattice

 private:
  bool has_frames_;
  glm::dvec2 first_{}, step_{};
};

// A map's quad gives the tileset.
std::string art_of(const Material& m, const Tiling& tiling, const Quad& quad) {
  const MapTileset* tileset = quad.art ? quad.art->tileset : nullptr;
  if (tileset && tileset->image && m.base_color_texture == quad.art->sheet)
    return fmt::format("tile {}", Frames(m, tileset->spacing).own);
  if (m.frames_x * m.frames_y > 1) return fmt::format("frame {}", tiling.frame_base);
  const SourceRect part = source_of(m);
  return fmt::format("source [{}, {}, {}, {}]", part.x, part.y, part.width, part.height);
}

// `whose` names the sheet, if it is another.
Proposal showing(const Case& on, const Edit& edit, const std::string& whose = "") {
  return {Cause::wrong_source, {{.scope = on.target.scope, .edit = edit}}, [&on, edit, whose] {
            const Quad& quad = on.quad();
            Material material = *quad.material;
            Tiling tiling = quad.tiling;
            edit(material, tiling);
            return fmt::format("a wrong source: {} shows {}{} in place of {}.", on.target.name,
                               art_of(material, tiling, quad), whose,
                               art_of(*quad.material, quad.tiling, quad));
          }};
}

// What other quads show, which finds the parts of a packed atlas, and other sheets.
void add_other_art(const Case& on, std::vector<Proposal>& proposals) {
  std::set<std::tuple<Sheet, double, double, int>> seen;
  for (const Quad& other : on.model.list().quads()) {
    const Material& art = *other.material;
    const SourceRect part = source_of(art);
    if (seen.size() == kMostOtherArt) return;
    if (!seen.emplace(art.base_color_texture, part.x, part.y, other.tiling.frame_base).second)
      continue;
    const auto edit = [&art, &other](Material& m, Tiling& tiling) {
      m.base_color_texture = art.base_color_texture;
      m.source = art.source;
      m.frames_x = art.frames_x;
      m.frames_y = art.frames_y;
      m.margin = art.margin;
      m.spacing = art.spacing;
      m.variants = art.variants;
      tiling.frame_base = other.tiling.frame_base;
    };
    const bool is_own = art.base_color_texture == on.quad().material->base_color_texture;
    proposals.push_back(
        showing(on, edit, is_own ? "" : fmt::format(" of the sheet of draws[{}]", other.draw)));
  }
}

}  // namespace

std::vector<Proposal> propose_removal(const Case& on) {
  const std::string text = on.target.kind == Kind::scene
                               ? "nothing at all is drawn"
                               : on.target.name + " is not there, or is hidden";
  return {{Cause::missing_draw, {{.scope = on.target.scope, .removes = true}}, [=] {
             return fmt::format("a missing draw: {}.", text);
           }}};
}

std::vector<Proposal> propose_orientations(const Case& on) {
  std::vector<Proposal> proposals;
  const auto add = [&](const std::string& how, const std::function<void(Material&)>& turn) {
    proposals.push_back(editing(
        on, Cause::wrong_orientation, [=](Material& m, Tiling& /*tiling*/) { turn(m); },
        fmt::format("a wrong orientation: {} is drawn {}.", on.target.name, how)));
  };
  if (!on.target.is_one_tile()) {
    add("with no flips", [](Material& m) { m.flip_x = m.flip_y = m.transpose = false; });
    add("without transpose, the diagonal flip", [](Material& m) { m.transpose = false; });
    add("with the flips before transpose, where they belong after it", [](Material& m) {
      if (m.transpose) std::swap(m.flip_x, m.flip_y);
    });
    add("with flip_x and flip_y swapped", [](Material& m) { std::swap(m.flip_x, m.flip_y); });
    add("without flip_x", [](Material& m) { m.flip_x = false; });
    add("without flip_y", [](Material& m) { m.flip_y = false; });
  }
  for (int bits = 1; bits < 8; ++bits) {
    const auto toggle = [bits](Material& m) {
      m.flip_x ^= (bits & 1) != 0;
      m.flip_y ^= (bits & 2) != 0;
      m.transpose ^= (bits & 4) != 0;
    };
    const Material& own = *on.quad().material;
    Material turned = on.target.is_one_tile() ? own : Material();
    toggle(turned);
    add(on.target.is_one_tile()
            ? fmt::format("with {} in place of {}", orientation_of(turned), orientation_of(own))
            : fmt::format("with {} reversed", orientation_of(turned)),
        toggle);
    if (bits == 2 && (on.target.kind == Kind::material || on.is_everything())) {
      proposals.back() =
          editing(on, Cause::sheet_upside_down, proposals.back().changes[0].edit,
                  "each tile is upside down: v = 0 is the top of its cell." + seen_in(on.target));
    }
  }
  return proposals;
}

std::vector<Proposal> propose_orders(const Case& on) {
  const Target& target = on.target;
  const QuadList& list = on.model.list();
  if (target.kind == Kind::material) return {};
  if (target.kind == Kind::scene) {
    return {{Cause::wrong_order, {{.scope = target.scope, .reverses_draws = true}}, [] {
               return "a wrong order: the draws are in reverse, so the first is on top.";
             }}};
  }
  std::map<int, std::pair<int, glm::ivec2>> votes;  // with one of the pixels, for each quad
  for (const auto& [pixel, excess, width] : target.probe.wrong) {
    std::vector<int> under;
    list.find({pixel.x, pixel.y, 1, 1}, under);
    for (const int quad : under) {
      if (!target.scope.holds(quad, list.quads()[quad]))
        votes[quad] = {votes[quad].first + 1, pixel};
    }
  }
  std::vector<int> partners;
  partners.reserve(votes.size());
  for (const auto& [quad, vote] : votes) partners.push_back(quad);
  std::ranges::stable_sort(partners, std::greater(), [&](int quad) {
    return 1.0 * votes[quad].first * votes[quad].first /
           std::sqrt(area_of(list.quads()[quad].bounds));
  });
  partners.resize(std::min(partners.size(), kMostPartners));

  std::vector<Proposal> proposals;
  for (const int partner : partners) {
    // A sprite may have gone under one tile, or under the whole layer or draw that the tile is in.
    for (Kind kind = target.kind; kind <= Kind::draw; kind = Kind(int(kind) + 1)) {
      const Scope other = scope_around(list, partner, kind);
      if (kind > target.kind && other.end - other.first == 1) break;
      Location place = list.locate(list.quads()[partner], votes[partner].second);
      if (kind > Kind::quad)
        place = {place.draw, place.material, kind == Kind::layer ? place.layer : std::nullopt};
      const bool is_later = other.first > target.scope.first;
      const auto describe = [&target, place, is_later] {
        return fmt::format("a wrong order: {} is drawn {} {}.", target.name,
                           is_later ? "after" : "before", name_of(place));
      };
      const Change moved{.scope = target.scope,
                         .order = is_later ? other.end - 0.5 : other.first - 0.5};
      proposals.push_back({Cause::wrong_order, {moved}, describe});
      proposals.push_back(
          {Cause::wrong_order, {moved, {.scope = other, .order = target.scope.first}}, describe});
    }
  }
  return proposals;
}

std::vector<Proposal> propose_blends(const Case& on) {
  std::vector<Proposal> proposals;
  const Blend own = on.quad().material->blend;
  for (std::size_t mode = 0; mode < kBlendNames.size(); ++mode) {
    if (Blend(mode) == own) continue;
    const auto edit = [=](Material& m, Tiling& /*tiling*/) {
      if (m.blend == own) m.blend = Blend(mode);
    };
    proposals.push_back(
        editing(on, Cause::wrong_blend, edit,
                fmt::format("a wrong blend mode: {} is drawn with {} in place of {}.",
                            on.target.name, kBlendNames[mode], kBlendNames[int(own)])));
  }
  return proposals;
}

std::vector<Proposal> propose_sampling(const Case& on) {
  std::vector<Proposal> proposals;
  const auto add = [&](Cause cause, const char* text, void (*change)(Material&)) {
    proposals.push_back(editing(
        on, cause, [=](Material& m, Tiling& /*tiling*/) { change(m); }, text + seen_in(on.target)));
  };
  add(Cause::v_up_inverted, "v_up is inverted: the top light and the shade have changed places.",
      [](Material& m) { m.v_up = !m.v_up; });
  add(Cause::no_mirroring, "there is no mirroring: flip_chance is ignored.",
      [](Material& m) { m.flip_chance = 0; });
  add(Cause::cell_bleeding,
      "texels bleed in from the next cell. Clamp taps to the cell's outermost texel centres.",
      [](Material& m) { m.edge = Edge::sheet; });
  add(Cause::inset_ignored, "inset is ignored, so the rim of each cell shows.",
      [](Material& m) { m.inset = 0; });
  add(Cause::wrong_filter, "the sampler's filter is nearest where it should be linear.",
      [](Material& m) { m.filter = Filter::nearest; });
  add(Cause::wrong_filter, "the sampler's filter is linear where it should be nearest.",
      [](Material& m) { m.filter = Filter::linear; });
  add(Cause::wrong_filter,
      "the sampler's filter is linear where it should be nearest, and it reaches the next cell.",
      [](Material& m) {
        if (std::exchange(m.filter, Filter::linear) == Filter::nearest && m.edge == Edge::cell)
          m.edge = Edge::sheet;
      });
  add(Cause::no_mipmaps, "only mip 0 is sampled.", [](Material& m) { m.mipmap = Mipmap::none; });
  return proposals;
}

std::vector<Proposal> propose_sources(const Case& on) {
  const Quad& quad = on.quad();
  if (!quad.material->base_color_texture) return {};
  const int spacing = quad.art && quad.art->tileset ? quad.art->tileset->spacing : 0;
  const Frames frames(*quad.material, spacing);
  const auto advancing = [spacing](int by) {
    return [=](Material& m, Tiling& tiling) { Frames(m, spacing).advance(by, m, tiling); };
  };
  std::vector<Proposal> proposals;
  if (!on.target.is_one_tile()) {  // as when ids are counted from 1, or from another first id
    for (const int by : {1, -1, 2, -2, frames.columns, -frames.columns}) {
      proposals.push_back(
          editing(on, Cause::wrong_source, advancing(by),
                  fmt::format("a wrong source: in {}, each tile shows the one {} {} its own.",
                              on.target.name, std::abs(by), by > 0 ? "after" : "before")));
    }
    return proposals;
  }
  for (int by = 1; by < std::min(frames.count, kMostFrames); ++by)
    proposals.push_back(showing(on, advancing(by % 2 ? (by + 1) / 2 : -by / 2)));
  add_other_art(on, proposals);
  return proposals;
}

}  // namespace tileref::bounds
