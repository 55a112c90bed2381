// Small Tiled and LDtk files of the project's own, written in tests.
#pragma once

#include <tileref/raster/rasterizer.h>
#include <tileref/scene/map_picture.h>

#include "tests/support/frames.h"

namespace tileref {

inline constexpr Rgba kRed{255, 0, 0, 255}, kGreen{0, 255, 0, 255}, kBlue{0, 0, 255, 255};

// A picture as letters, with / between its rows.
inline std::string letters(const Image& image) {
  const std::pair<Rgba, char> kNames[] = {{kRed, 'r'},   {kGreen, 'g'}, {kBlue, 'b'},
                                          {kWhite, 'w'}, {kBlack, 'k'}, {kMagenta, 'm'},
                                          {{}, '.'}};
  std::string text;
  for (int y = 0; y < image.height(); ++y) {
    if (y > 0) text += '/';
    for (int x = 0; x < image.width(); ++x) {
      text += '?';
      for (const auto& [color, name] : kNames) {
        if (image.at(x, y) == color) text.back() = name;
      }
    }
  }
  return text;
}

// dots.png has four tiles of one pixel; as a tile of 2x2, it shows every flip.
inline const std::string kDots =
    R"(<tileset firstgid="1" name="dots" tilewidth="1" tileheight="1"><image source="dots.png"/></tileset>)";

inline std::string tmx(int width, int height, const std::string& body, const std::string& more = "",
                       int cell = 1) {
  return fmt::format(R"(<map width="{}" height="{}" tilewidth="{}" tileheight="{}" {}>{}</map>)",
                     width, height, cell, cell, more, body);
}

inline std::string layer(int width, int height, const std::string& cells,
                         const std::string& more = R"(name="L")") {
  return fmt::format(R"(<layer width="{}" height="{}" {}><data encoding="csv">{}</data></layer>)",
                     width, height, more, cells);
}

inline std::string image_layer(const std::string& image, const std::string& more = "") {
  return fmt::format(R"(<imagelayer {}><image source="{}"/></imagelayer>)", more, image);
}

// The first tileset of a map, cut into square tiles.
inline std::string sheet_tileset(const std::string& image, int side, const std::string& more = "") {
  return fmt::format(
      R"(<tileset firstgid="1" tilewidth="{0}" tileheight="{0}" {1}><image source="{2}"/></tileset>)",
      side, more, image);
}

inline std::string ldtk_layer(const std::string& name, const std::string& type,
                              const std::string& more) {
  return fmt::format(
      R"({{"__identifier": "{}", "__type": "{}", "__cWid": 2, "__cHei": 1, "__gridSize": 2, "layerDefUid": 2, {}}})",
      name, type, more);
}

inline std::string ldtk_level(const std::string& name, const std::string& layers,
                              const std::string& more = "") {
  return fmt::format(R"({{"identifier": "{}", "pxWid": 4, "pxHei": 2, {} "layerInstances": [{}]}})",
                     name, more, layers);
}

inline std::string ldtk(const std::string& body, const std::string& fit = "Stretch") {
  return R"({"bgColor": "#ff00ff", "defs": {"tilesets": [{"uid": 1, "relPath": "dots.png", "tileGridSize": 2},
      {"uid": 4, "relPath": "dots.png", "tileGridSize": 2, "pxWid": 2, "pxHei": 2},
      {"uid": 8, "relPath": null, "tileGridSize": 2}, {"uid": 9, "relPath": "gone.png", "tileGridSize": 2}],
      "layers": [{"uid": 2, "intGridValues": [{"value": 3, "color": "#000000"}]}],
      "entities": [{"uid": 3, "nineSliceBorders": [0, 0, 0, 1], "tileRenderMode": ")" +
         fit + "\"}]}, " + body + "}";
}

// An LDtk project of one level, "A".
inline std::string project_of(const std::string& layers, const std::string& more = "") {
  return ldtk(R"("levels": [)" + ldtk_level("A", layers, more) + "]");
}

class Maps : public testing::Test {
 protected:
  Maps() { save_image(image_of(2, {kRed, kGreen, kBlue, kWhite}), folder / "dots.png"); }

  Scene scene_of(const std::string& text, const MapOptions& options = {},
                 const MapScale& scale = {}, const WorldOptions& part = {}) {
    return map_scene(std::make_shared<MapPicture>(load_world(folder.write("map.tmx", text), part),
                                                  options, sheets),
                     scale);
  }
  std::string drawn(const std::string& text, const MapOptions& options = {},
                    const WorldOptions& part = {}) {
    return letters(render(scene_of(text, options, {}, part)));
  }
  static const std::vector<std::string>& notes(const Scene& scene) {
    return std::get<MapView>(scene.draws[0].shape).picture->notes();
  }

  ScratchFolder folder;
  SheetCache sheets;
};

}  // namespace tileref
