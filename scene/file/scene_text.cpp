// The scene file's writer. The conformance suite's files come from it and may not change, so
// neither may the text of anything that the suite uses.
#include <tileref/scene/detail/scene_text.h>

#include <fmt/format.h>
#include <tileref/base/detail/standard_floats.h>
#include <tileref/scene/detail/engines.h>
#include <tileref/scene/detail/frames.h>
#include <tileref/scene/detail/properties.h>
#include <tileref/scene/detail/sprite_runs.h>
#include <tileref/scene/detail/validate.h>

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "file/keys.h"

namespace tileref {
namespace {

std::string json_string(const std::string& text) try {
  return nlohmann::json(text).dump();
} catch (const nlohmann::json::type_error&) {
  throw Error("a name is not UTF-8");
}

// The shortest digits that read back as the same number.
template <class Number>
std::string json(const Number& value, Range /*range*/ = {}) {
  return fmt::format("{}", value);
}

// The reader goes by way of a double, which rounds a rare float's shortest digits to its neighbour.
std::string json(float value) {
  const std::string digits = fmt::format("{}", value);
  double read = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), read);
  return static_cast<float>(read) == value ? digits : json(double{value});
}

template <class... Number>
std::string json_array(Number... numbers) {
  return fmt::format("[{}]", fmt::join(std::array{json(numbers)...}, ", "));
}

std::string hex_of(const Color& c) {
  const auto hex = [](float share) {
    return fmt::format("{:02x}", std::lround(std::min(share, 1.0F) * 255));
  };
  return fmt::format("#{}{}{}{}", hex(c.r), hex(c.g), hex(c.b), c.a == 1 ? "" : hex(c.a));
}

// Only hex is sRGB in a file, so a colour between its steps is written in the working space.
Color writable(const Color& c, ColorSpace space) { return Color(hex_of(c)) == c ? c : c.in(space); }

std::string json(const Color& c, Range /*range*/ = {}) {
  if (c.is_srgb) return json_string(hex_of(c));
  return c.a == 1 ? json_array(c.r, c.g, c.b) : json_array(c.r, c.g, c.b, c.a);
}

template <class Enum, std::size_t kCount>
std::string json(Enum value, const std::array<std::string_view, kCount>& names) {
  return fmt::format(R"("{}")", names.at(static_cast<std::size_t>(value)));
}

std::string json(const std::optional<SourceRect>& r) {
  return r ? json_array(r->x, r->y, r->width, r->height) : "null";
}

template <class Number>
std::string json(glm::vec<2, Number> v) {
  return json_array(v.x, v.y);
}

std::string json(const Grid& grid) {
  std::string rows;
  for (int y = 0; y < grid.height(); ++y)
    rows += fmt::format("{}\n      [{}]", y > 0 ? "," : "", fmt::join(grid.row(y), ","));
  return '[' + rows + ']';
}

std::string pose(glm::dvec3 p, glm::dquat q) {
  return fmt::format(R"("position": {}, "rotation": {})", json_array(p.x, p.y, p.z),
                     json_array(q.x, q.y, q.z, q.w));
}

// Rows in a scene file have no place of their own, so the draw takes the grid's.
template <class Layer>
std::string placed_grid(Layer layer, const Scene& scene) {
  layer.origin = layer.origin.value_or(layer.grid->origin());
  layer.cell = layer.cell.value_or(layer.grid->cell_size());
  validate_shape({.shape = layer}, scene);
  return fmt::format(R"("origin": {}, "cell": {}, "grid": {})", json(*layer.origin),
                     json(*layer.cell), json(*layer.grid));
}

std::vector<std::string> numbered(std::string_view stem, int count, std::string_view ending = "") {
  std::vector<std::string> names;
  for (int id = 1; id <= count; ++id) names.push_back(fmt::format("{}{}{}", stem, id, ending));
  return names;
}

class SceneWriter {
 public:
  SceneWriter(const Scene& scene, const ImagePlaces& places) : scene_(scene), places_(places) {}

  std::string text() {
    std::string head = canvas();
    defaults_ = properties(default_material(scene_.engine));
    if (scene_.draws.size() > kMaxDraws)
      throw Error(fmt::format("draws: a file holds {} at most", kMaxDraws));
    std::vector<std::string> draws;
    for (const Draw& draw : scene_.draws) {
      draws.push_back(
          with_context(fmt::format("draws[{}]", draws.size()), [&] { return draw_text(draw); }));
    }
    // Draws of one name may differ, so each lists its own properties.
    if (!names_.empty())
      head += fmt::format("\n  \"materials\": {{{}: {{}}}},", fmt::join(names_, ": {}, "));
    return fmt::format("{{\n{}\n  \"draws\": [\n    {}\n  ]\n}}\n", head,
                       fmt::join(draws, ",\n    "));
  }

 private:
  std::string canvas() const {
    validate_canvas(scene_);
    std::string text =
        fmt::format(R"(  "version": 1, "size": {}, "background": {}, "color_space": "{}",)",
                    json_array(scene_.width, scene_.height),
                    json(writable(scene_.background, scene_.color_space)),
                    scene_.color_space == ColorSpace::linear ? "linear" : "gamma");
    if (scene_.engine != Engine::none)
      text += R"( "engine": )" + json(scene_.engine, kEngineNames) + ',';
    if (scene_.samples) text += R"( "samples": )" + json(*scene_.samples) + ',';
    if (const auto& camera = scene_.camera) {
      text += fmt::format("\n  \"camera\": {{{}, \"{}\": {}}},",
                          pose(camera->position, camera->rotation),
                          camera->fov_y ? "fov_y" : "ortho_height",
                          camera->fov_y ? *camera->fov_y : *camera->ortho_height);
    }
    return text;
  }

  std::string draw_text(const Draw& draw) {
    validate_ranges(draw.material);
    validate_frames(draw.material);
    validate_shape(draw, scene_);
    if (const auto* layer = std::get_if<GridLayer>(&draw.shape))
      validate_cells(*layer, draw.material);
    std::string text = std::visit([this](const auto& shape) { return members(shape); }, draw.shape);
    if (const auto& t = draw.transform)
      text += R"(, "transform": )" + json_array(t->a, t->b, t->c, t->d, t->x, t->y);
    if (const auto& clip = draw.clip)
      text += R"(, "clip": )" + json_array(clip->x, clip->y, clip->width, clip->height);
    if (draw.ignore) text += R"(, "ignore": true)";
    if (draw.texel_error > 0) text += R"(, "texel_error": )" + json(draw.texel_error);
    if (!draw.material_name.empty())
      text += R"(, "material": )" + *names_.insert(json_string(draw.material_name)).first;
    const std::vector<std::string> own = properties(draw.material);
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (own[i] != defaults_[i]) text += own[i];
    }
    return '{' + text + '}';
  }

  std::vector<std::string> properties(Material material) const {
    std::vector<std::string> all;
    for_each_property(material,
                      [&]<class Value>(const char* name, Value& value, const auto&... rule) {
                        std::string text;
                        if constexpr (std::is_same_v<Value, Color>)
                          value = writable(value, scene_.color_space);
                        if constexpr (std::is_same_v<Value, Sheet>) {
                          text = value ? json_string(places_.sheet(value)) : "null";
                        } else {
                          text = json(value, rule...);
                        }
                        all.push_back(fmt::format(R"(, "{}": {})", name, text));
                      });
    validate_ranges(material);  // a bright sRGB colour is brighter still as light
    return all;
  }

  static std::string members(const Rect& r) {
    return R"("rect": )" + json_array(r.x, r.y, r.width, r.height) +
           (r.angle == 0 ? "" : R"(, "angle": )" + json(r.angle));
  }

  static std::string members(const Sprites& /*sprites*/) {
    throw std::logic_error("scene_text writes sprites as draws");
  }

  static std::string members(const Plane& p) {
    return pose(p.position, p.rotation) + R"(, "scale": )" +
           json_array(p.scale.x, p.scale.y, p.scale.z);
  }

  std::string members(const GridLayer& layer) const {
    return placed_grid(layer, scene_) +
           (layer.autotile ? R"(, "autotile": )" + json(*layer.autotile, kAutotileNames) : "") +
           (layer.beyond == Beyond::full ? R"(, "beyond": "full")" : "") +
           (layer.solid ? R"(, "solid": true)" : "");
  }

  // The set's own names are not kept: they are paths, and may lead out of the folder.
  std::string members(const TerrainMap& map) const {
    const TerrainSet& set = map.art->set();
    set.check_ids({*map.grid, map.features.get(), map.sprites.get()});
    const auto hierarchy = numbered("terrain", set.terrain_count()),
               features = numbered("feature", set.feature_count()),
               sprites = numbered("sprite", set.sprite_count(), ".png");
    const auto extra = [](const char* key, const auto& grid, const nlohmann::json& names) {
      return grid ? fmt::format(R"(, "{}": {{"names": {}, "grid": {}}})", key, names.dump(),
                                json(*grid))
                  : "";
    };
    return fmt::format(
        R"("terrain": {}, "hierarchy": {}, {}{}{})",
        json_string(places_.terrain(*map.art, TerrainSet(hierarchy, features, sprites).files())),
        nlohmann::json(hierarchy).dump(), placed_grid(map, scene_),
        extra("features", map.features, features), extra("sprites", map.sprites, sprites));
  }

  static std::string members(const MapView& /*view*/) {
    throw Error("map: a MapView cannot be saved, as its picture keeps no file to name");
  }

  const Scene& scene_;
  const ImagePlaces& places_;
  std::vector<std::string> defaults_;
  std::set<std::string> names_;  // of materials, as JSON
};

}  // namespace

std::string scene_text(const Scene& scene, const ImagePlaces& places) {
  if (has_sprites(scene)) return scene_text(without_sprites(scene), places);
  const StandardFloats standard;
  return SceneWriter(scene, places).text();
}

}  // namespace tileref
