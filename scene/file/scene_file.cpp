// The scene file. This reads types and names; validate.cpp holds the rules for values.
#include <fmt/core.h>
#include <tbb/parallel_for_each.h>
#include <tileref/base/detail/huge_pages.h>
#include <tileref/base/detail/own_tasks.h>
#include <tileref/base/detail/standard_floats.h>
#include <tileref/scene/detail/engines.h>
#include <tileref/scene/detail/frames.h>
#include <tileref/scene/detail/input.h>
#include <tileref/scene/detail/properties.h>
#include <tileref/scene/detail/sprite_runs.h>
#include <tileref/scene/detail/validate.h>
#include <tileref/scene/scene.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "file/keys.h"
#include "file/layer_fields.h"
#include "file/map_fields.h"

namespace tileref {
namespace {

constexpr int kSceneVersion = 1;
constexpr JsonLimit kDrawLimit{"draws", kMaxDraws};
constexpr std::int64_t kLowestInt = std::numeric_limits<int>::min();
constexpr std::int64_t kHighestInt = std::numeric_limits<int>::max();

Names with_material_properties(Names names) {
  const Material any;
  for_each_property(any, [&](const char* name, const auto&...) { names.emplace_back(name); });
  return names;
}

glm::ivec2 read_whole_pair(const JsonField& field, std::string_view form) {
  read_numbers<2>(field, form);
  return {field[0].integer(kLowestInt, kHighestInt), field[1].integer(kLowestInt, kHighestInt)};
}

Color read_color(const JsonField& field) {
  if (field.is_string()) return with_context(field, [&] { return Color(field.string()); });
  if (!field.is_array() || field.size() < 3 || field.size() > 4) {
    field.fail_expecting(R"([r, g, b], [r, g, b, a], "#rrggbb" or "#rrggbbaa")");
  }
  const auto channel = [&](std::size_t i) {
    return i < field.size() ? std::clamp(field[i].number(), -1e38, 1e38) : 1;  // fits a float
  };
  return {channel(0), channel(1), channel(2), channel(3)};
}

glm::dvec3 read_vector(const JsonField& field) {
  const auto [x, y, z] = read_numbers<3>(field, "[x, y, z]");
  return {x, y, z};
}

glm::dquat read_rotation(const JsonField& owner) {
  const auto field = owner.find("rotation");
  if (!field) return {1, 0, 0, 0};
  const auto [x, y, z, w] = read_numbers<4>(*field, "a quaternion [x, y, z, w]");
  return {w, x, y, z};
}

Camera read_camera(const JsonField& field) {
  allow_only(field, kCameraKeys);
  Camera camera{.rotation = read_rotation(field)};
  if (const auto position = field.find("position")) camera.position = read_vector(*position);
  if (const auto fov = field.find("fov_y")) camera.fov_y = fov->number();
  if (const auto height = field.find("ortho_height")) camera.ortho_height = height->number();
  return camera;
}

Rect read_rect(const JsonField& draw) {
  const auto [x, y, width, height] = read_numbers<4>(draw.at("rect"), "[x, y, width, height]");
  const auto angle = draw.find("angle");
  return {x, y, width, height, angle ? angle->number() : 0};
}

Plane read_plane(const JsonField& draw) {
  Plane plane{read_vector(draw.at("position")), read_rotation(draw)};
  if (const auto scale = draw.find("scale")) plane.scale = read_vector(*scale);
  return plane;
}

// As a scissor rectangle would be rounded: to the pixels whose centres are in it.
Region read_clip(const JsonField& field) {
  const auto [x, y, width, height] = read_numbers<4>(field, "[x, y, width, height]");
  if (std::min(width, height) < 0) field.fail("its width and height cannot be negative");
  const auto pixel_at = [](double edge) {
    return static_cast<int>(std::ceil(std::clamp<double>(edge, 0, kMaxCanvasSide) - 0.5));
  };
  return {pixel_at(x), pixel_at(y), pixel_at(x + width) - pixel_at(x),
          pixel_at(y + height) - pixel_at(y)};
}

void read_common_keys(const JsonField& field, Draw& draw) {
  const auto given = [&](const char* key) {
    const auto member = field.find(key);
    return member && member->is_null() ? std::nullopt : member;
  };
  if (const auto matrix = given("transform")) {
    const auto [a, b, c, d, x, y] = read_numbers<6>(*matrix, "[a, b, c, d, x, y]");
    draw.transform = {a, b, c, d, x, y};
  }
  if (const auto clip = given("clip")) draw.clip = read_clip(*clip);
  if (const auto ignore = field.find("ignore")) draw.ignore = ignore->boolean();
  if (const auto error = field.find("texel_error"))
    draw.texel_error = static_cast<int>(error->integer(kLowestInt, kHighestInt));
}

class SceneReader {
 public:
  SceneReader(std::filesystem::path folder, SheetCache& cache, const SceneOverrides& overrides)
      : folder_(std::move(folder)),
        cache_(cache),
        engine_(overrides.engine),
        sheets_(overrides.sheets) {
    for (const auto& [name, sheet] : sheets_) unused_sheets_.insert(name);
  }

  Scene read(const JsonField& root) {
    if (!root.find("version")) allow_only(root, kSceneKeys);  // it may be misspelt
    const JsonField version = root.at("version");
    if (version.number() != kSceneVersion) {
      version.fail(fmt::format("unknown version {}; this tileref reads version {}",
                               version.number(), kSceneVersion));
    }
    allow_only(root, kSceneKeys);
    read_canvas(root);
    load_sheets(root);
    if (const auto materials = root.find("materials")) {
      for (const JsonField& field : materials->members()) read_material(field);
    }
    const JsonField draws = root.at("draws");
    reserve_in_huge_pages(scene_.draws, draws.size());
    SpriteRuns runs(scene_.draws);
    for (std::size_t i = 0; i < draws.size(); ++i) {
      read_draw(draws[i]);
      runs.note_last_draw();
    }
    if (scene_.draws.size() < draws.size() / 2) scene_.draws.shrink_to_fit();
    if (!unused_sheets_.empty()) {
      root.fail(fmt::format("no base_color_texture names the sheet \"{}\" that was given",
                            *unused_sheets_.begin()));
    }
    return std::move(scene_);
  }

 private:
  void read_canvas(const JsonField& root) {
    const glm::ivec2 size = read_whole_pair(root.at("size"), "[width, height]");
    scene_.width = size.x;
    scene_.height = size.y;
    if (const auto field = root.find("background")) scene_.background = read_color(*field);
    if (const auto field = root.find("color_space")) {
      scene_.color_space = static_cast<ColorSpace>(field->choice(Names{"gamma", "linear"}));
    }
    if (const auto field = root.find("camera")) scene_.camera = read_camera(*field);
    if (const auto field = root.find("engine"); field && !field->is_null())
      scene_.engine = static_cast<Engine>(field->choice(kEngineNames));
    scene_.engine = engine_.value_or(scene_.engine);
    defaults_ = default_material(scene_.engine);
    if (const auto field = root.find("samples"))
      scene_.samples = static_cast<int>(field->integer(kLowestInt, kHighestInt));
    with_context(root, [&] { validate_canvas(scene_); });
  }

  // All at once, for speed. Faults are left for the reading that follows, which finds them in
  // order.
  void load_sheets(const JsonField& root) {
    const auto note = [&](const JsonField& owner) {
      const auto field = owner.is_object() ? owner.find("base_color_texture") : std::nullopt;
      if (field && field->is_string()) sheets_.try_emplace(field->string());
    };
    if (const auto materials = root.find("materials"))
      std::ranges::for_each(materials->members(), note);
    if (const auto draws = root.find("draws")) {
      for (std::size_t i = 0; i < draws->size(); ++i) note((*draws)[i]);
    }
    if (sheets_.size() < 2) return;
    with_own_tasks([&] {
      tbb::parallel_for_each(sheets_, [&](auto& entry) {
        try {
          if (!entry.second) entry.second = cache_.load(find_file(entry.first, folder_));
        } catch (const Error&) {
        }
      });
    });
  }

  void read_material(const JsonField& field) {
    Material& material = materials_[field.key()] = defaults_;
    for (const JsonField& member : field.members()) {
      if (!read_property(member, material)) fail_unknown(member, with_material_properties({}));
    }
    // Frames are checked on each draw, which may supply the sheet or its layout.
    with_context(field, [&] { validate_ranges(material); });
  }

  const Material& named_material(const JsonField& name) const {
    if (const auto found = materials_.find(name.string()); found != materials_.end()) {
      return found->second;
    }
    Names known;
    for (const auto& entry : materials_) known.push_back(entry.first);
    name.fail(fmt::format("no material is named \"{}\"{}", name.string(),
                          did_you_mean(name.string(), known)));
  }

  void read_draw(const JsonField& field) {
    Draw& draw = scene_.draws.emplace_back();
    if (const auto name = field.find("material"); name && !name->is_null()) {
      draw.material = named_material(*name);
      draw.material_name = name->string();
    } else {
      draw.material = defaults_;
    }
    const auto kind = std::ranges::find_if(
        kShapeKeys, [&](const Names* keys) { return field.find(keys->front()).has_value(); });
    const Names* keys = kind == kShapeKeys.end() ? nullptr : *kind;
    for (const JsonField& member : field.members()) {
      if ((keys && contains(*keys, member.key())) || contains(kDrawKeys, member.key())) continue;
      if (!read_property(member, draw.material)) reject_shape_key(member, keys);
    }
    read_common_keys(field, draw);
    if (keys == &kRectKeys) {
      draw.shape = read_rect(field);
    } else if (keys == &kPlaneKeys) {
      draw.shape = read_plane(field);
    } else if (keys == &kMapKeys) {
      draw.shape = maps_.read(field);
    } else if (keys == &kTerrainKeys) {
      draw.shape = read_terrain_map(field, grids_, cache_);
    } else if (keys == &kGridKeys) {
      draw.shape = read_grid_layer(field, draw.material, grids_);
    } else {
      field.fail(R"(a draw needs "rect", "position", "grid", "terrain" or "map")");
    }
    with_context(field, [&] {
      validate_ranges(draw.material);
      validate_frames(draw.material);
      validate_shape(draw, scene_);
      if (const auto* layer = std::get_if<GridLayer>(&draw.shape))
        validate_cells(*layer, draw.material);
    });
  }

  // Returns only for a real key of a draw that is of no kind, which has a better message to come.
  static void reject_shape_key(const JsonField& member, const Names* own_keys) {
    Names all = kDrawKeys;
    for (const Names* keys : kShapeKeys) all.insert(all.end(), keys->begin(), keys->end());
    if (!contains(all, member.key())) fail_unknown(member, with_material_properties(all));
    if (!own_keys) return;
    const bool means_angle = own_keys == &kRectKeys && member.key() == "rotation";
    member.fail(fmt::format("does not go with \"{}\"{}", own_keys->front(),
                            means_angle ? "; did you mean \"angle\"?" : ""));
  }

  bool read_property(const JsonField& field, Material& material) {
    bool known = false;
    for_each_property(material, [&](std::string_view name, auto& value, const auto&... rule) {
      if (name != field.key()) return;
      known = true;
      read(field, value, rule...);
    });
    return known;
  }

  static void read(const JsonField& field, double& value, Range /*range*/) {
    value = field.number();
  }
  static void read(const JsonField& field, Color& value, Range /*range*/) {
    value = read_color(field);
  }
  static void read(const JsonField& field, int& value, Range range) {
    value = static_cast<int>(field.integer(range.low, range.high));
  }
  static void read(const JsonField& field, bool& value) { value = field.boolean(); }
  static void read(const JsonField& field, glm::ivec2& value) {
    value = read_whole_pair(field, "[x, y]");
  }
  static void read(const JsonField& field, std::uint32_t& seed) {
    seed = static_cast<std::uint32_t>(field.integer(kLowestInt, 2 * kHighestInt + 1));
  }
  static void read(const JsonField& field, std::optional<SourceRect>& value) {
    value.reset();
    if (field.is_null()) return;
    const auto [x, y, width, height] = read_numbers<4>(field, "[x, y, width, height]");
    value = {x, y, width, height};
  }
  template <class Enum, std::size_t kCount>
  static void read(const JsonField& field, Enum& value,
                   const std::array<std::string_view, kCount>& names) {
    const bool numbered = std::is_same_v<Enum, KeyMode> && !field.is_string();
    value = static_cast<Enum>(numbered ? field.integer(0, kCount - 1) : field.choice(names));
  }
  void read(const JsonField& field, Sheet& sheet) {
    sheet = {};
    if (field.is_null()) return;
    unused_sheets_.erase(field.string());
    Sheet& loaded = sheets_[field.string()];
    if (!loaded) {
      const std::filesystem::path path = read_path(field, folder_);
      loaded = with_context(field, [&] { return cache_.load(path); });
    }
    sheet = loaded;
  }

  std::filesystem::path folder_;
  SheetCache& cache_;
  GridFiles grids_{folder_};
  MapDraws maps_{folder_, cache_};
  std::optional<Engine> engine_;  // in place of the file's
  Scene scene_;
  Material defaults_;
  std::map<std::string_view, Material> materials_;
  std::map<std::string, Sheet> sheets_;
  std::set<std::string> unused_sheets_;  // of those in the overrides
};

}  // namespace

Scene load_scene(const std::filesystem::path& path, SheetCache& sheets,
                 const SceneOverrides& overrides) {
  const StandardFloats standard;
  return SceneReader(path.parent_path(), sheets, overrides).read(JsonFile(path, kDrawLimit).root());
}

Scene parse_scene(std::string_view text, const std::filesystem::path& folder,
                  const SceneOverrides& overrides) {
  const StandardFloats standard;
  SheetCache sheets;
  const JsonFile file(text, "scene", {.trailing_commas = true, .limit = kDrawLimit});
  return SceneReader(folder, sheets, overrides).read(file.root());
}

Scene load_scene(const std::filesystem::path& path, SheetCache& sheets) {
  return load_scene(path, sheets, {});
}

Scene load_scene(const std::filesystem::path& path) {
  SheetCache sheets;
  return load_scene(path, sheets);
}

}  // namespace tileref
