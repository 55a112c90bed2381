// The suite as files. Names and purposes are our own text, and need no escaping.
#include <fmt/format.h>
#include <tileref/base/detail/marks.h>
#include <tileref/oracle/detail/guarded.h>
#include <tileref/oracle/suite.h>
#include <tileref/raster/rasterizer.h>
#include <tileref/scene/detail/codecs.h>
#include <tileref/scene/detail/properties.h>

#include <cmath>

#include "suite/sheets.h"

namespace tileref {
namespace {

template <class Number>
std::string json(const Number& value, Range /*range*/ = {}) {
  return fmt::format("{}", value);
}

std::string json(const Color& c, Range /*range*/ = {}) {
  if (!c.is_srgb) {
    return c.a == 1 ? fmt::format("[{}, {}, {}]", c.r, c.g, c.b)
                    : fmt::format("[{}, {}, {}, {}]", c.r, c.g, c.b, c.a);
  }
  const auto hex = [](float share) { return fmt::format("{:02x}", std::lround(share * 255)); };
  return fmt::format(R"("#{}{}{}{}")", hex(c.r), hex(c.g), hex(c.b), c.a == 1 ? "" : hex(c.a));
}

template <class Enum, std::size_t kCount>
std::string json(Enum value, const std::array<std::string_view, kCount>& names) {
  return fmt::format(R"("{}")", names[static_cast<std::size_t>(value)]);
}

std::string json(const Sheet& sheet) {
  return sheet ? fmt::format(R"("sheets/{}.png")", suite_sheets().names.at(sheet)) : "null";
}

std::string json(const std::optional<SourceRect>& r) {
  return r ? fmt::format("[{}, {}, {}, {}]", r->x, r->y, r->width, r->height) : "null";
}

std::string json(glm::ivec2 v) { return fmt::format("[{}, {}]", v.x, v.y); }

std::string pose(glm::dvec3 p, glm::dquat rotation) {
  const glm::dquat& q = rotation;
  return fmt::format(R"("position": [{}, {}, {}], "rotation": [{}, {}, {}, {}])", p.x, p.y, p.z,
                     q.x, q.y, q.z, q.w);
}

std::string members(const Rect& r) {
  return fmt::format(R"("rect": [{}, {}, {}, {}]{})", r.x, r.y, r.width, r.height,
                     r.angle == 0 ? "" : fmt::format(R"(, "angle": {})", r.angle));
}

std::string members(const Plane& p) {
  return fmt::format(R"({}, "scale": [{}, {}, {}])", pose(p.position, p.rotation), p.scale.x,
                     p.scale.y, p.scale.z);
}

std::vector<std::string> properties(const Material& material) {
  std::vector<std::string> all;
  for_each_property(material, [&](const char* name, const auto& value, const auto&... rule) {
    all.push_back(fmt::format(R"(, "{}": {})", name, json(value, rule...)));
  });
  return all;
}

std::string draw_text(const Draw& draw) {
  const Rect* rect = std::get_if<Rect>(&draw.shape);
  std::string text = rect ? members(*rect) : members(std::get<Plane>(draw.shape));
  const std::vector<std::string> own = properties(draw.material), defaults = properties({});
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (own[i] != defaults[i]) text += own[i];
  }
  return "{" + text + "}";
}

std::string scene_text(const Scene& scene) {
  std::string text =
      fmt::format(R"(  "version": 1, "size": [{}, {}], "background": {}, "color_space": "{}",)",
                  scene.width, scene.height, json(scene.background),
                  scene.color_space == ColorSpace::linear ? "linear" : "gamma");
  if (const auto& camera = scene.camera) {
    text +=
        fmt::format("\n  \"camera\": {{{}, \"{}\": {}}},", pose(camera->position, camera->rotation),
                    camera->fov_y ? "fov_y" : "ortho_height",
                    camera->fov_y ? *camera->fov_y : *camera->ortho_height);
  }
  std::vector<std::string> draws(scene.draws.size());
  std::ranges::transform(scene.draws, draws.begin(), draw_text);
  return fmt::format("{{\n{}\n  \"draws\": [\n    {}\n  ]\n}}\n", text,
                     fmt::join(draws, ",\n    "));
}

}  // namespace

std::vector<FixedFile> suite_files(const std::filesystem::path& folder) {
  std::vector<FixedFile> files;
  for (const auto& [sheet, name] : suite_sheets().names)
    files.push_back({folder / "scenes/sheets" / (name + ".png"), encode_png(sheet.image())});
  std::vector<std::string> entries;
  for (const auto& [name, purpose, scene] : conformance_suite()) {
    files.push_back({folder / "scenes" / (name + ".json"), scene_text(scene)});
    files.push_back({folder / "expected" / (name + ".png"), encode_png(render(scene))});
    entries.push_back(fmt::format(R"({{"name": "{}", "size": [{}, {}], "purpose": "{}"}})", name,
                                  scene.width, scene.height, purpose));
  }
  // No release changes a scene, but one may add some, so only the index can differ.
  const std::filesystem::path index = folder / "index.json";
  files.push_back({index,
                   fmt::format("{{\n  \"version\": 1,\n  \"scenes\": [\n    {}\n  ]\n}}\n",
                               fmt::join(entries, ",\n    ")),
                   [index] { return has_mark(index, kSuiteIndexMark); }});
  return files;
}

void write_suite(const std::filesystem::path& folder) {
  const std::vector<FixedFile> files = suite_files(folder);
  OutputGuard guard;
  admit_files(files, "the suite", guard);
  for (const FixedFile& file : files) write_together({&file, 1});
}

}  // namespace tileref
