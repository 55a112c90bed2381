// Looks for cliffs: times every property, on every shape and kind of sheet, in both colour spaces,
// on large quads and on small ones, and gives each as a multiple of the plain material's cost
// there. usage: sweep_bench [PROPERTY]; with a property, it prints each of its cases and not just
// the worst.
#include <fmt/format.h>
#include <tileref/base/detail/files.h>
#include <tileref/capi.h>
#include <tileref/raster/rasterizer.h>
#include <unistd.h>

#include <chrono>
#include <map>

#include "other_values.h"
#include "sprite_frames.h"

namespace tileref {
namespace {

constexpr int kWidth = 1024;
constexpr int kLargeSide = 256, kSmallSide = 8;  // of a quad; the sheet's cells have 32 texels
constexpr int kLargeCount = 16, kSmallCount = 4096;

enum class Shape { on_pixels, fractional, turned, plane, grid };
constexpr std::array kShapeNames = {"on whole pixels", "fractional", "turned", "in perspective",
                                    "grid"};

// What the material is drawn on.
struct Setting {
  Shape shape;
  const char* sheet_name;
  Sheet sheet;
  ColorSpace space;

  std::string name() const {
    return fmt::format("{}, {}, {}", kShapeNames[static_cast<int>(shape)], sheet_name,
                       space == ColorSpace::linear ? "linear" : "gamma");
  }
  Material plain() const {
    return sheet ? Material{.base_color_texture = sheet, .frames_x = 8, .frames_y = 8} : Material();
  }
};

std::vector<Setting> all_settings() {
  Random random(1);
  const Sheet soft = paint_soft_sprites(random);
  Image solid = soft.image();
  for (Rgba& texel : solid.pixels()) texel.a = 255;
  const std::pair<const char*, Sheet> sheets[] = {
      {"no sheet", {}}, {"opaque", Sheet(solid)}, {"soft-edged", soft}};
  std::vector<Setting> settings;
  for (const ColorSpace space : {ColorSpace::gamma, ColorSpace::linear}) {
    for (std::size_t shape = 0; shape < kShapeNames.size(); ++shape) {
      for (const auto& [name, sheet] : sheets)
        settings.push_back({Shape(shape), name, sheet, space});
    }
  }
  return settings;
}

// The quads lie side by side, so that none hides another.
Scene scene_of(const Setting& setting, const Material& material, int side, int count) {
  const int columns = kWidth / side;
  Scene scene{kWidth, count / columns * side, "#292b3b", setting.space, Camera{.fov_y = 90}};
  if (setting.shape == Shape::grid) {
    const auto grid = std::make_shared<Grid>(columns, count / columns, glm::dvec2(side));
    for (int i = 0; i < count; ++i) grid->ids()[i] = setting.sheet ? 1 + i % 7 : 1;
    scene.draws.push_back({material, GridLayer{grid}});
    return scene;
  }
  for (int i = 0; i < count; ++i) {
    const double shift = setting.shape == Shape::on_pixels ? 0 : 0.37;
    const glm::dvec2 at = glm::dvec2(glm::ivec2(i % columns, i / columns) * side) + shift;
    Draw& draw =
        scene.draws.emplace_back(Draw{material, Rect{at.x, at.y, 1.0 * side, 1.0 * side,
                                                     setting.shape == Shape::turned ? 20.0 : 0}});
    if (setting.shape != Shape::plane) continue;
    const glm::dvec2 centre = at + side / 2.0 - glm::dvec2(scene.width, scene.height) / 2.0;
    draw.shape =
        Plane{{centre.x, -centre.y, -scene.height / 2.0}, {1, 0.9, 0.02, 0}, glm::dvec3(side)};
  }
  return with_sprites(std::move(scene));
}

template <class Action>
double best_ns(const Action& action) {
  constexpr int kRuns = 6;
  double best = INFINITY;
  for (int i = 0; i < kRuns; ++i) {
    const auto began = std::chrono::steady_clock::now();
    action();
    best = std::min(
        best,
        std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - began).count());
  }
  return best;
}

// `time` takes a scene. The result is the cost of a large quad's pixel, and of a small quad.
template <class Time>
glm::dvec2 costs_of(const Setting& setting, const Material& material, const Time& time) {
  return {time(scene_of(setting, material, kLargeSide, kLargeCount)) /
              (kLargeCount * kLargeSide * kLargeSide),
          time(scene_of(setting, material, kSmallSide, kSmallCount)) / kSmallCount};
}

double time_library(const Scene& scene) {
  static Rasterizer rasterizer;
  Image frame(scene.width, scene.height);
  return best_ns([&] { rasterizer.draw(scene, frame); });
}

// Through the interfaces that take a file.
class SceneFile {
 public:
  SceneFile() { make_folder(folder_); }
  ~SceneFile() { std::filesystem::remove_all(folder_); }

  double time_c_api(const Scene& scene) const {
    save_scene(scene, path_);
    tileref_scene* loaded = nullptr;
    if (tileref_scene_load(path_.c_str(), nullptr, &loaded) != TILEREF_OK)
      throw Error(tileref_last_error());
    const std::shared_ptr<void> owner(loaded, tileref_scene_free);
    Image image(scene.width, scene.height);
    const tileref_frame frame{
        sizeof frame,         scene.width, scene.height, 0, 0, image.pixels().size_bytes(),
        image.pixels().data()};
    return best_ns([&] {
      if (tileref_render(loaded, nullptr, &frame) != TILEREF_OK) throw Error(tileref_last_error());
    });
  }

  /// The whole command, with its start, the scene's loading and a PNG.
  double time_command(const Scene& scene) const {
    save_scene(scene, path_);
    const std::string command =
        fmt::format("exec '{}' render '{}' /dev/null", TILEREF_PROGRAM, path_.string());
    return best_ns([&] {
      if (std::system(command.c_str()) != 0) throw Error("failed: " + command);
    });
  }

 private:
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / fmt::format("tileref-sweep-{}", getpid());
  std::filesystem::path path_ = folder_ / "scene.json";
};

void print_plain_costs(const std::vector<Setting>& settings) {
  const SceneFile file;
  fmt::print(
      "| plain material | library, ns a pixel | ns a quad | C API, ns a pixel | ns a quad | "
      "command, ns a pixel | ns a quad |\n| --- | ---: | ---: | ---: | ---: | ---: | ---: |\n");
  for (const Setting& setting : settings) {
    fmt::print("| {} |", setting.name());
    for (const glm::dvec2 costs :
         {costs_of(setting, setting.plain(), time_library),
          costs_of(setting, setting.plain(),
                   [&](const Scene& scene) { return file.time_c_api(scene); }),
          costs_of(setting, setting.plain(),
                   [&](const Scene& scene) { return file.time_command(scene); })})
      fmt::print(" {:.2f} | {:.0f} |", costs.x, costs.y);
    fmt::print("\n");
  }
}

struct Worst {
  double ratio = 0, cost = 0;
  std::string setting;
};

template <class Value, class... Rule>
std::string label_of(const char* name, const Value& value, const Rule&... rule) {
  if constexpr (std::is_enum_v<Value>)
    return fmt::format("{} {}", name, (rule[static_cast<int>(value)], ...));
  return name;
}

void print_properties(const std::vector<Setting>& settings, std::string_view only) {
  std::map<std::string, std::array<Worst, 2>> worst;  // of a pixel, and of a quad
  for (const Setting& setting : settings) {
    Material material = setting.plain();
    const glm::dvec2 plain = costs_of(setting, material, time_library);
    for_each_property(material, [&](const char* name, auto& value, const auto&... rule) {
      if (!only.empty() && name != only) return;
      const auto usual = value;
      for (const auto& other : other_values(usual, rule...)) {
        value = other;
        if (value == usual) continue;
        try {
          const glm::dvec2 costs = costs_of(setting, material, time_library);
          auto& known =
              worst[label_of(name, value, rule...) + (only.empty() ? "" : ": " + setting.name())];
          for (const int i : {0, 1}) {
            if (costs[i] / plain[i] > known[i].ratio)
              known[i] = {costs[i] / plain[i], costs[i], setting.name()};
          }
        } catch (const Error&) {  // a frame or a margin that this sheet lacks
        }
      }
      value = usual;
    });
  }
  fmt::print(
      "\n| property | worst for a pixel | ns | where | worst for a quad | ns | where |\n| --- | "
      "---: | ---: | --- | ---: | ---: | --- |\n");
  for (const auto& [label, both] : worst) {
    fmt::print("| {} | {:.1f}× | {:.2f} | {} | {:.1f}× | {:.0f} | {} |\n", label, both[0].ratio,
               both[0].cost, both[0].setting, both[1].ratio, both[1].cost, both[1].setting);
  }
}

}  // namespace
}  // namespace tileref

int main(int argc, char** argv) try {
  const auto settings = tileref::all_settings();
  if (argc == 1) tileref::print_plain_costs(settings);
  tileref::print_properties(settings, argc > 1 ? argv[1] : "");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
