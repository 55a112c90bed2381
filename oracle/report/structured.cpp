// Reports for programs: JSON and JUnit XML.
#include <fmt/core.h>
#include <tileref/oracle/report.h>

#include <nlohmann/json.hpp>

#include "report/markup.h"

namespace tileref {
namespace {

using Json = nlohmann::ordered_json;

Json to_array(const Region& r) { return {r.x, r.y, r.width, r.height}; }
Json to_array(Rgba p) { return {p.r, p.g, p.b, p.a}; }

// File names need not be UTF-8.
std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : Json::parse(dump(text)).get<std::string>()) {
    if (std::string_view("<>&\"'").find(c) != std::string_view::npos) {
      escaped += fmt::format("&#{};", int{c});
    } else if (static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t') {
      escaped += "\xEF\xBF\xBD";
    } else {
      escaped += c;
      // Nor can XML hold U+FFFE or U+FFFF.
      if (escaped.ends_with("\xEF\xBF\xBE") || escaped.ends_with("\xEF\xBF\xBF"))
        escaped.back() = '\xBD';
    }
  }
  return escaped;
}

std::string json_report(const Verdict& verdict) {
  Json json = {{"passed", verdict.passed},
               {"summary", headline(verdict)},
               {"shader", verdict.options.shader == ShaderKind::floating ? "float" : "exact"},
               {"profile", verdict.options.profile == Profile::usual ? "usual" : "vulkan-minimum"},
               {"size", {verdict.region.width, verdict.region.height}},
               {"image_size", {verdict.frame_width, verdict.frame_height}},
               {"wrong_pixels", verdict.wrong.pixels},
               {"worst_step", verdict.wrong.worst_step},
               {"bounds", to_array(verdict.wrong.bounds)},
               {"worst", nullptr},
               {"passes_as_float", verdict.passes_as_float},
               {"judged", verdict.judged},
               {"device", nullptr},
               {"draws", Json::array()},
               {"biases", Json::array()},
               {"causes", Json::array()}};
  if (const auto& device = verdict.device) {
    constexpr std::array kBlending = {"floats",         "rough_srgb", "bytes",
                                      "straight_bytes", "unrounded",  "other"};
    constexpr std::array kColors = {"floats", "rounded", "truncated"};
    json["device"] = {{"subpixel_bits", device->subpixel_bits},
                      {"left_edges_in", device->left_edges_in},
                      {"top_edges_in", device->top_edges_in},
                      {"blending", kBlending[static_cast<int>(device->blending)]},
                      {"vertex_colors", kColors[static_cast<int>(device->vertex_colors)]},
                      {"other_mips", device->other_mips},
                      {"map_pictures", device->map_pictures}};
  }
  if (const auto& worst = verdict.worst) {
    json["worst"] = {{"at", {worst->x, worst->y}},
                     {"actual", to_array(worst->actual)},
                     {"lowest", to_array(worst->lowest)},
                     {"highest", to_array(worst->highest)}};
  }
  for (const Suspect& suspect : verdict.suspects) {
    json["draws"].push_back({{"draw", suspect.draw},
                             {"material", suspect.material},
                             {"wrong_pixels", suspect.wrong_pixels},
                             {"visible_pixels", suspect.visible_pixels}});
  }
  for (const Bias& bias : verdict.biases) {
    json["biases"].push_back({{"draw", bias.draw},
                              {"material", bias.material},
                              {"channel", std::string(1, "rgb"[bias.channel])},
                              {"steps", bias.steps},
                              {"limit", bias.limit}});
  }
  for (const Finding& finding : verdict.causes) {
    Json& cause = json["causes"].emplace_back(Json{{"cause", name_of(finding.cause)},
                                                   {"description", finding.description},
                                                   {"explained", finding.explained}});
    if (!finding.location) continue;
    const auto& [draw, material, layer, cell, tile] = *finding.location;
    cause["draw"] = draw;
    if (layer) cause["layer"] = *layer;
    if (cell) cause["cell"] = {cell->x, cell->y};
    if (tile) cause["tile"] = *tile;
  }
  return dump(json) + '\n';
}

std::string json_report(const Explanation& explanation) {
  Json draws = Json::array();
  for (const FragmentTrace& fragment : explanation.fragments) {
    Json texels = Json::array(), stages = Json::object();
    for (const TexelRead& texel : fragment.texels) {
      texels.push_back({{"mip", texel.mip},
                        {"at", {texel.x, texel.y}},
                        {"color", to_array(texel.color)},
                        {"weight", texel.weight}});
    }
    for (const auto& [stage, color] : fragment.stages) stages[stage] = color;
    draws.push_back({{"draw", fragment.draw},
                     {"material", fragment.material},
                     {"uv", {fragment.u, fragment.v}},
                     {"tile", {fragment.tile_x, fragment.tile_y}},
                     {"frame", fragment.frame},
                     {"mirrored", fragment.mirrored},
                     {"level_of_detail", fragment.level_of_detail},
                     {"texels", texels},
                     {"stages", stages},
                     {"cut_off", fragment.cut_off},
                     {"after", to_array(fragment.after)}});
  }
  return dump({{"pixel", {explanation.x, explanation.y}},
               {"background", to_array(explanation.background)},
               {"draws", draws},
               {"color", to_array(explanation.frame)},
               {"straight_color", to_array(explanation.picture)}}) +
         '\n';
}

std::string junit_report(std::span<const TestCase> cases) {
  std::string body;
  int failures = 0, errors = 0;
  for (const auto& [name, verdict, error] : cases) {
    body += fmt::format(R"(    <testcase classname="tileref" name="{}">)", escape_markup(name));
    if (!error.empty()) {
      ++errors;
      body += fmt::format(R"(<error message="{}"/>)", escape_markup(error));
    } else if (!verdict.passed) {
      ++failures;
      body += fmt::format(R"(<failure message="{}">{}</failure>)", escape_markup(headline(verdict)),
                          escape_markup(text_report(verdict)));
    }
    body += "</testcase>\n";
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="{0}" failures="{1}" errors="{2}">
  <testsuite name="tileref" tests="{0}" failures="{1}" errors="{2}">
{3}  </testsuite>
</testsuites>
)",
                     cases.size(), failures, errors, body);
}

}  // namespace tileref
