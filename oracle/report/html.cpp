#include <fmt/format.h>
#include <tileref/base/detail/own_tasks.h>
#include <tileref/base/detail/printable.h>
#include <tileref/oracle/detail/masks.h>
#include <tileref/oracle/report.h>
#include <tileref/prepare/detail/footprint.h>
#include <tileref/raster/rasterizer.h>
#include <tileref/scene/detail/codecs.h>
#include <tileref/scene/detail/sprite_runs.h>
#include <tileref/tilemap/detail/tile_data.h>

#include <glm/geometric.hpp>
#include <map>
#include <set>

#include "check/judge.h"
#include "report/markup.h"
#include "report/names.h"

namespace tileref {
namespace {

using namespace bounds;

constexpr std::string_view kPage =
#include "page.html.inc"
    ;

// A canvas would premultiply, and lose bytes. So the picture is opaque, with any alpha apart.
std::string picture(const std::string& id, ConstImageView source) {
  if (source.width < 1 || source.height < 1) return picture(id, Image(1, 1));
  const auto element = [](const std::string& name, ConstImageView image) {
    return fmt::format("<img id=\"{0}\" alt=\"{0}\" src=\"data:image/png;base64,", name) +
           encode_base64(encode_png(image)) + "\">\n";
  };
  if (is_opaque(source)) return element(id, source);
  Image color(source), alpha(source.width, source.height);
  for (std::size_t i = 0; i < color.pixels().size(); ++i)
    alpha.pixels()[i] = {std::exchange(color.pixels()[i].a, 255), 0, 0, 255};
  return element(id, color) + element(id + "-alpha", alpha);
}

// In one pass, so that no value is taken for a field.
std::string fill_in(const std::map<std::string_view, std::string>& fields) {
  std::string page;
  std::string_view rest = kPage;
  for (std::size_t open = 0; (open = rest.find("{{")) != std::string_view::npos;) {
    const std::size_t close = rest.find("}}", open);
    page.append(rest.substr(0, open)).append(fields.at(rest.substr(open + 2, close - open - 2)));
    rest.remove_prefix(close + 2);
  }
  return page.append(rest);
}

std::string page(std::string_view text, const Region& region, glm::ivec2 focus,
                 std::string pictures) {
  const std::size_t line_end = std::min(text.find('\n'), text.size());
  return fill_in({{"headline", escape_markup(text.substr(0, line_end))},
                  {"details", escape_markup(text.substr(line_end))},
                  {"place", fmt::format(R"(data-left="{}" data-top="{}" data-x="{}" data-y="{}")",
                                        region.x, region.y, focus.x, focus.y)},
                  {"pictures", std::move(pictures)}});
}

std::string compared_pictures(ConstImageView expected, ConstImageView actual) {
  return picture("expected", expected) + picture("actual", actual);
}

// "below" and "above" say how far each byte's nearest bounds reach from the expected one, modulo
// 256. Alpha counts from 255. They are mostly opaque black, which keeps the page small.
std::string bounded_pictures(const Model& model, const Evidence& evidence) {
  constexpr Rgba kNoSteps{0, 0, 0, 255};
  const Region& region = evidence.region;
  Image below(region.width, region.height, kNoSteps), above = below, steps = below;
  const auto note = [&](glm::ivec2 pixel, const Colors& allowed) {
    const Vec4 expected = to_floats(evidence.exact_at(pixel));
    const auto wrapped = [&](Vec4 by) {
      by += to_floats(kNoSteps);
      return to_pixel(by < 0 ? by + 256 : by > 255 ? by - 256 : by);
    };
    below.at(pixel.x - region.x, pixel.y - region.y) = wrapped(expected - allowed.low);
    above.at(pixel.x - region.x, pixel.y - region.y) = wrapped(allowed.high - expected);
  };
  const Excess excess = judge(evidence, model, region, Until::end, note).excess;
  for (int y = 0; y < region.height; ++y) {
    for (int x = 0; x < region.width; ++x) steps.at(x, y).r = excess[{region.x + x, region.y + y}];
  }
  return picture("below", below) + picture("above", above) + picture("excess", steps);
}

// In the region's pixels: two corners of a box, or all those of a polygon.
std::string outline_of(const Quad& quad, const Region& region) {
  Mapping mapping = quad.mapping;
  mapping.anchor -= glm::dvec2(region.x, region.y);
  const Footprint footprint(mapping, {0, 0, region.width, region.height});
  const auto [x, y, width, height] = intersection(
      footprint.bounds(),
      {quad.bounds.x - region.x, quad.bounds.y - region.y, quad.bounds.width, quad.bounds.height});
  if (mapping.is_aligned()) return fmt::format("{} {} {} {}", x, y, x + width, y + height);
  std::string text;
  for (const glm::dvec3& corner : footprint.corners())
    text += fmt::format("{:.1f} {:.1f} ", corner.x + mapping.anchor.x, corner.y + mapping.anchor.y);
  return text;
}

// Of a grid's quad, which may be several cells.
bool has_cell(const Quad& quad, const Scene& scene, glm::ivec2 cell) {
  const glm::ivec2 first =
      glm::uvec2(quad.tiling.tile_origin) - glm::uvec2(scene.draws[quad.draw].material.tile_origin);
  return CellRect{first, first + glm::ivec2(quad.tiling.tiles)}.contains(cell);
}

// A line for each quad: whether it is at fault, its outline and its name, with tabs between.
std::string quad_table(const QuadList& list, const Verdict& verdict) {
  std::set<int> suspects;
  for (const Suspect& suspect : verdict.suspects) suspects.insert(suspect.draw);
  for (const Bias& bias : verdict.biases) suspects.insert(bias.draw);
  std::vector<Location> places;
  for (const Finding& finding : verdict.causes) {
    if (finding.location) places.push_back(*finding.location);
  }
  std::string table;
  for (const Quad& quad : list.quads()) {
    const Region& box = quad.bounds;
    Location own = list.locate(quad, {box.x + box.width / 2, box.y + box.height / 2});
    if (quad.tiling.tiles != glm::dvec2(1)) own = {own.draw, own.material, own.layer};
    const auto holds_it = [&](const Location& place) {
      return place.draw == own.draw && (!place.layer || place.layer == own.layer) &&
             (!place.cell || place.cell == own.cell ||
              (!own.cell && has_cell(quad, list.scene(), *place.cell)));
    };
    // A cause says just where the fault is. Without one, the suspects are all that is known.
    const bool is_at_fault =
        verdict.causes.empty()
            ? suspects.contains(quad.draw) &&
                  (verdict.wrong.pixels == 0 || !intersection(box, verdict.wrong.bounds).empty())
            : std::ranges::any_of(places, holds_it);
    const bool has_users_text = !own.material.empty() || own.layer;
    fmt::format_to(std::back_inserter(table), "{:d}\t{}\t{}\n", is_at_fault,
                   outline_of(quad, list.region()),
                   has_users_text ? escape_markup(printable(name_of(own))) : name_of(own));
  }
  return "<div id=\"quads\">" + table + "</div>\n";
}

}  // namespace

std::string html_report(const Scene& scene, ConstImageView frame, const Verdict& verdict) {
  if (has_sprites(scene)) return html_report(without_sprites(scene), frame, verdict);
  const Region& region = verdict.region;
  if (frame.width != verdict.frame_width || frame.height != verdict.frame_height)
    throw Error("the verdict is that of another frame");
  Image expected(region.width, region.height);
  Rasterizer().draw(scene, region, expected);
  if (verdict.options.alpha == Alpha::straight) to_straight_alpha(expected, scene.color_space);
  copy_masked(verdict.ignored, frame, expected);
  const bool has_bounds = verdict.device && verdict.options.shader == ShaderKind::floating;
  const glm::ivec2 focus =
      verdict.worst ? glm::ivec2(verdict.worst->x - region.x, verdict.worst->y - region.y)
                    : glm::ivec2(region.width, region.height) / 2;
  const Device device = verdict.device.value_or(Device());
  const QuadList list(scene, region, {.map_pictures = device.map_pictures});
  const Pipeline pipeline(list);
  const Evidence evidence{.region = region,
                          .frame = frame,
                          .exact = expected,
                          .alpha = verdict.options.alpha.value_or(Alpha::premultiplied),
                          .space = scene.color_space,
                          .ignored = verdict.ignored};
  return page(
      text_report(verdict), region, focus,
      compared_pictures(expected, frame) +
          (has_bounds ? bounded_pictures({pipeline, verdict.options.profile, device}, evidence)
                      : "") +
          quad_table(list, verdict));
}

std::string html_report(std::string_view text, ConstImageView expected, ConstImageView actual) {
  glm::ivec2 focus(0);
  if (expected.width == actual.width && expected.height == actual.height) {
    const Region wrong = diff(expected, actual).bounds;
    focus = {wrong.x, wrong.y};
    while (!wrong.empty() && expected.at(focus.x, focus.y) == actual.at(focus.x, focus.y))
      ++focus.x;
  }
  return page(text, {}, focus, compared_pictures(expected, actual));
}

}  // namespace tileref
