#include <tileref/scene/detail/validate.h>

#include <fmt/core.h>
#include <tileref/scene/detail/engines.h>
#include <tileref/scene/detail/frames.h>
#include <tileref/scene/detail/properties.h>

#include <algorithm>
#include <cmath>

namespace tileref {
namespace {

// Wide enough for any use, and narrow enough that products of coordinates stay finite.
constexpr Range kCoordinate{-1e30, 1e30};

constexpr Range kSamples{1, 16};                     // the standard patterns end there
constexpr int kMaxRepeatedSide = kMaxSheetSide - 2;  // such a sheet is given a border

[[noreturn]] void fail_range(const char* field, double value, const Range& range) {
  throw Error(fmt::format("{}: must be {} {:.10g} and {} {:.10g}, not {}", field,
                          range.open & Range::kLow ? "above" : "at least", range.low,
                          range.open & Range::kHigh ? "below" : "at most", range.high, value));
}

inline void check(const char* field, double value, const Range& range) {
  if (!range.contains(value)) fail_range(field, value, range);
}

inline void check(const char* field, const Color& color, const Range& range) {
  if (range.contains(color.r) && range.contains(color.g) && range.contains(color.b) &&
      kShare.contains(color.a)) {
    return;
  }
  throw Error(fmt::format(
      "{}: red, green and blue must be from 0 to {} and alpha from 0 to 1, not [{}, {}, {}, {}]",
      field, range.high, color.r, color.g, color.b, color.a));
}

template <class Enum, std::size_t kCount>
void check(const char* field, Enum value, const std::array<std::string_view, kCount>& /*names*/) {
  check(field, static_cast<int>(value), Range{0, kCount - 1});
}

void check(const char* field, const glm::dvec3& vector) {
  for (int i = 0; i < 3; ++i) check(field, vector[i], kCoordinate);
}

void check(const char* field, const glm::dquat& rotation) {
  double largest = 0;
  for (int i = 0; i < 4; ++i) {
    check(field, rotation[i], kCoordinate);
    largest = std::max(largest, std::abs(rotation[i]));
  }
  if (largest < 1e-30) throw Error(fmt::format("{}: a quaternion cannot be all zeros", field));
}

void validate_camera(const Camera& camera) {
  check("camera.position", camera.position);
  check("camera.rotation", camera.rotation);
  if (camera.fov_y.has_value() == camera.ortho_height.has_value()) {
    throw Error("camera: needs either fov_y or ortho_height, and not both");
  }
  if (camera.fov_y) check("camera.fov_y", *camera.fov_y, Range{0, 180, Range::kBoth});
  if (camera.ortho_height) {
    check("camera.ortho_height", *camera.ortho_height, Range{0, kCoordinate.high, Range::kLow});
  }
}

void validate(const Rect& rect, const Draw& /*draw*/, const Scene& /*scene*/) {
  validate_rect(rect);
}

// Each is checked as it is drawn.
void validate(const Sprites& /*sprites*/, const Draw& /*draw*/, const Scene& /*scene*/) {}

void validate(const Plane& plane, const Draw& /*draw*/, const Scene& scene) {
  if (!scene.camera) throw Error("position: a plane needs a camera, and the scene has none");
  check("position", plane.position);
  check("rotation", plane.rotation);
  check("scale", plane.scale);
}

template <class Layer>
void validate_placement(const Layer& layer) {
  if (!layer.grid) throw Error("grid: the layer has none");
  for (int i = 0; i < 2; ++i) {
    if (layer.origin) check("origin", (*layer.origin)[i], kCoordinate);
    if (layer.cell) check("cell", (*layer.cell)[i], Range{0, kCoordinate.high, Range::kLow});
  }
}

void validate(const GridLayer& layer, const Draw& /*draw*/, const Scene& /*scene*/) {
  validate_placement(layer);
}

void validate(const TerrainMap& map, const Draw& /*draw*/, const Scene& /*scene*/) {
  validate_placement(map);
  if (!map.art) throw Error("terrain: the map has no art");
  for (const auto& [field, grid] :
       {std::pair("features", map.features.get()), {"sprites", map.sprites.get()}}) {
    if (!grid || grid->bounds() == map.grid->bounds()) continue;
    throw Error(fmt::format("{}: the grid is {}x{}, but the terrain's is {}x{}", field,
                            grid->width(), grid->height(), map.grid->width(), map.grid->height()));
  }
}

void validate(const MapView& view, const Draw& draw, const Scene& /*scene*/) {
  if (!view.picture) throw Error("map: the view has no picture");
  for (int i = 0; i < 2; ++i) {
    check("origin", view.origin[i], kCoordinate);
    check("scale", view.scale[i], Range{1e-9, 1e6});
  }
  const Material& m = draw.material;
  const Material used{.inset = m.inset,
                      .filter = m.filter,
                      .mipmap = m.mipmap,
                      .edge = m.edge,
                      .filter_alpha = m.filter_alpha,
                      .base_color = m.base_color,
                      .emissive = m.emissive,
                      .fog_mix = m.fog_mix,
                      .fog_color = m.fog_color,
                      .blend = m.blend};
  if (m == used) return;
  throw Error(
      "map: of a material, a map takes only base_color, emissive, fog_mix, fog_color, "
      "blend, filter, filter_alpha, mipmap, edge and inset");
}

}  // namespace

void validate_rect(const Rect& rect) {
  for (const double value : {rect.x, rect.y, rect.width, rect.height})
    check("rect", value, kCoordinate);
  check("angle", rect.angle, kCoordinate);
}

void validate_tint(const Color& base_color) { check("base_color", base_color, kGain); }

void validate_canvas(const Scene& scene) {
  for (const int side : {scene.width, scene.height}) check("size", side, Range{1, kMaxCanvasSide});
  check("background", scene.background, kShare);
  if (scene.camera) validate_camera(*scene.camera);
  check("engine", scene.engine, kEngineNames);
  if (scene.samples) check("samples", *scene.samples, kSamples);
}

void validate_region(const Region& region, const Scene& scene) {
  validate_canvas(scene);
  if (region.x < 0 || region.y < 0 || region.empty() || region.width > scene.width - region.x ||
      region.height > scene.height - region.y) {
    throw Error(fmt::format("region {},{},{},{} is not a part of the {}x{} canvas", region.x,
                            region.y, region.width, region.height, scene.width, scene.height));
  }
}

void validate_frame(ConstImageView frame, const Region& region) {
  if (!frame.pixels || frame.width != region.width || frame.height != region.height ||
      std::abs(frame.stride) < std::ptrdiff_t{4} * frame.width) {
    throw Error(fmt::format(
        "cannot draw {}x{} pixels into a {}frame of {}x{} with a stride of {} bytes", region.width,
        region.height, frame.pixels ? "" : "null ", frame.width, frame.height, frame.stride));
  }
}

void validate_ranges(const Material& material) {
  for_each_property(material, [](const char* field, const auto& value, const auto&... rule) {
    if constexpr (sizeof...(rule) > 0) check(field, value, rule...);
  });
}

void validate_frames(const Material& material) {
  const Sheet& sheet = material.base_color_texture;
  if (const auto& part = material.source;
      part &&
      !(part->x >= 0 && part->y >= 0 && part->width > 0 && part->height > 0 &&
        part->x + part->width <= sheet.width() && part->y + part->height <= sheet.height())) {
    throw Error(fmt::format("source: [{}, {}, {}, {}] is not a part of the {}x{} sheet", part->x,
                            part->y, part->width, part->height, sheet.width(), sheet.height()));
  }
  if (const glm::dvec2 size = frame_size(material); !(size.x > 0 && size.y > 0)) {
    throw Error(fmt::format("{}: a margin of {} and a spacing of {} leave no room for {}x{} frames",
                            material.margin > 0 ? "margin" : "spacing", material.margin,
                            material.spacing, material.frames_x, material.frames_y));
  }
  if (material.edge == Edge::repeat && std::max(sheet.width(), sheet.height()) > kMaxRepeatedSide)
    throw Error(
        fmt::format("edge: a sheet that repeats has sides of {} at most", kMaxRepeatedSide));
  const int frames = material.frames_x * material.frames_y;
  if (material.frame_base + material.variants > frames) {
    throw Error(fmt::format(
        "{}: frame_base {} with variants {} reaches frame {}, past the end of the sheet: its {}x{} "
        "frames are numbered 0 to {}",
        material.frame_base >= frames ? "frame_base" : "variants", material.frame_base,
        material.variants, material.frame_base + material.variants - 1, material.frames_x,
        material.frames_y, frames - 1));
  }
}

void validate_shape(const Draw& draw, const Scene& scene) {
  if (const auto& t = draw.transform) {
    for (const double value : {t->a, t->b, t->c, t->d, t->x, t->y})
      check("transform", value, kCoordinate);
  }
  check("texel_error", draw.texel_error, Range{0, kMaxTexelError});
  if (const auto& clip = draw.clip) {
    for (const auto& [start, side] : {std::pair(clip->x, clip->width), {clip->y, clip->height}}) {
      check("clip", start, Range{-kMaxCanvasSide, kMaxCanvasSide});
      check("clip", side, Range{0, std::numeric_limits<int>::max() - std::max(1.0 * start, 0.0)});
    }
  }
  std::visit([&](const auto& shape) { validate(shape, draw, scene); }, draw.shape);
}

}  // namespace tileref
