#include "bench/random_scene.h"
#include "bench/workloads.h"
#include "kernel.h"
#include "tests/raster/every_rasterizer.h"

namespace tileref {
namespace {

std::size_t count_blits(const Scene& scene) {
  const Prepared prepared = prepare(scene);
  Blits blits;
  blits.begin(prepared);
  return std::ranges::count_if(prepared.quads, [&](const records::Quad& quad) {
    return blits.convert(quad, Stages(prepared.paints[quad.paint])).has_value();
  });
}

// 4x4 frames: rows of opaque ones, of cut-outs, and of translucent ones.
Material random_tiles(Random& random, glm::ivec2 cell) {
  Image image = random_image(random, 4 * cell.x + 3, 4 * cell.y + 2, false);
  for (int y = 0; y < 3 * cell.y + 2; ++y) {
    for (int x = 0; x < image.width(); ++x)
      image.at(x, y).a = y < 2 * cell.y + 2 || random.chance(0.5) ? 255 : 0;
  }
  return {.base_color_texture = Sheet(image),
          .source = SourceRect{3, 2, 4.0 * cell.x, 4.0 * cell.y},
          .frames_x = 4,
          .frames_y = 4,
          .filter = random.chance(0.7) ? Filter::nearest : Filter::linear,
          .alpha_cutoff = random.chance(0.3) ? 0.5 : 0};
}

// One change that rules out a blit.
void spoil(Random& random, Draw& draw) {
  Material& m = draw.material;
  const std::function<void()> changes[] = {
      [&] { m.base_color.g = 0.9F; }, [&] { m.flip_x = true; },     [&] { m.flip_y = true; },
      [&] { m.transpose = true; },    [&] { m.flip_chance = 0.5; }, [&] { m.inset = 0.1; },
      [&] { m.top_light = 0.5; },     [&] { m.tiles_y = 2; },       [&] { m.blend = Blend::add; },
      [&] { m.source->x -= 0.5; }};
  changes[random.integer(0, std::size(changes) - 1)]();
}

void add_layer(Random& random, Scene& scene) {
  const glm::ivec2 cell(random.magnitude(0, 6), random.magnitude(1, 6));
  const Material material = random_tiles(random, cell);
  const glm::dvec2 size =
      cell * (random.chance(0.4) ? 1 : static_cast<int>(random.magnitude(0, 7)));
  const glm::dvec2 origin(random.integer(-40, 9),
                          random.integer(-40, 9) + (random.chance(0.1) ? 0.5 : 0));
  const glm::ivec2 cells = glm::min(glm::dvec2(340, 110) / size + 1.0, 60.0);
  const auto grid = std::make_shared<Grid>(cells.x, cells.y, size, origin);
  const double full = random.chance(0.5) ? 1 : 0.4;
  const int frames = random.chance(0.5) ? 8 : 16;
  for (TileId& id : grid->ids()) id = random.chance(full) ? random.integer(1, frames) : kAir;

  if (random.chance(0.5)) {
    GridLayer layer{grid};
    if (random.chance(0.3))
      layer.autotile = random.chance(0.5) ? Autotile::cardinal16 : Autotile::dual16;
    scene.draws.push_back({material, layer});
    if (random.chance(0.2)) spoil(random, scene.draws.back());
    return;
  }
  for (int i = 0; i < cells.x * cells.y; ++i) {
    const glm::ivec2 at(i % cells.x, i / cells.x);
    if (grid->at(at.x, at.y) == kAir) continue;
    glm::dvec2 corner = origin + glm::dvec2(at) * size;
    if (random.chance(0.05)) corner[i % 2] += random.integer(-6, 6) / 2.0;
    Draw& draw = scene.draws.emplace_back(Draw{material, Rect{corner.x, corner.y, size.x, size.y}});
    draw.material.frame_base = static_cast<int>(grid->at(at.x, at.y)) - 1;
    if (full < 1 && random.chance(0.03)) spoil(random, draw);
  }
}

TEST_F(EveryRasterizer, MatchesTheReferenceOnLayersOfTiles) {
  int with_blits = 0;
  for (int seed = 0; seed < 400; ++seed) {
    Random random(seed);
    Scene scene{random.integer(250, 300),
                random.integer(1, 80),
                {0.2, 0.3, 0.4, 0.5},
                static_cast<ColorSpace>(seed % 2)};
    for (int layers = random.integer(1, 3); layers > 0; --layers) {
      add_layer(random, scene);
      if (random.chance(0.2))
        scene.draws.push_back(
            {{.base_color = {1, 0, 0, seed % 3 ? 1 : 0.5}}, Rect{90, 5, 100, 70, seed % 4 * 5.0}});
    }
    ASSERT_TRUE(matches_reference(scene)) << "seed " << seed;
    with_blits += count_blits(scene) > 0;
  }
  EXPECT_GT(with_blits, 250);
}

// Within a hair of one texel a pixel, on either side of where a blit stops being exact.
TEST_F(EveryRasterizer, MatchesTheReferenceOnBlitsAndNearBlits) {
  Random random(8);
  std::size_t blits = 0;
  for (int i = 0; i < 600; ++i) {
    const auto hair = [&] {
      return random.chance(0.5) ? 0 : random.magnitude(-18, 0) * (random.chance(0.5) ? 1 : -1);
    };
    const Material m{.base_color_texture = Sheet(random_image(random, 80, 20, i % 3 == 0)),
                     .frames_x = 2,
                     .frame_base = i / 4 % 2,
                     .filter = static_cast<Filter>(i / 2 % 2),
                     .mipmap = Mipmap::none};
    const Rect rect{230 + hair(), -3 + hair(), 40 + hair(), 20 + hair()};
    const Scene scene{280, 20, {0.2, 0.3, 0.4}, static_cast<ColorSpace>(i % 2), {}, {{m, rect}}};
    ASSERT_TRUE(matches_reference(scene)) << "case " << i;
    blits += count_blits(scene);
  }
  EXPECT_GT(blits, 10);
}

TEST(Blits, TakeEveryTileOfPixelArt) {
  const Scene sprites = make_workloads(1, 640, 360)[6].scene;
  EXPECT_EQ(count_blits(sprites), sprites.draws.size());
  const Scene grids = sprites_as_grids(sprites);  // where a few equal neighbours are merged
  EXPECT_EQ(count_blits(grids), std::ranges::count_if(prepare(grids).quads, is_one_tile));
}

TEST(Blits, LeaveTinyCellsToBeMerged) {
  const Material m{.base_color_texture = Sheet(Image(1, 1, kWhite))};
  const auto grid = std::make_shared<Grid>(64, 64);
  grid->fill(grid->bounds(), 1);
  EXPECT_EQ(count_blits({64, 64, {}, ColorSpace::gamma, {}, {{m, GridLayer{grid}}}}), 0);
}

// They go straight to the frame, unless its rows are not whole words apart.
TEST(Blits, TouchNothingOutsideTheFrame) {
  const Scene scene = make_workloads(1, 640, 360)[6].scene;
  const Image whole = reference_frame(scene);
  for (const int gap : {0, 8, 7}) {
    for (const int width : {1, 15, 16, 17, 263, 277}) {
      const Region region{5, 3, width, 70};
      const std::ptrdiff_t stride = 4 * width + gap;
      std::vector<std::uint8_t> memory(stride * region.height, 0xAB), expected = memory;
      for (int y = 0; y < region.height; ++y)
        std::memcpy(&expected[(region.height - 1 - y) * stride], &whole.at(5, 3 + y), 4 * width);
      for (const std::string& name : instruction_sets()) {
        std::ranges::fill(memory, 0xAB);
        Rasterizer({.instruction_set = name})
            .draw(scene, region,
                  {reinterpret_cast<Rgba*>(&memory[(region.height - 1) * stride]), width,
                   region.height, -stride});
        EXPECT_TRUE(memory == expected)
            << width << " wide, " << gap << " bytes between rows, " << name;
      }
    }
  }
}

TEST(Blits, StillHaveTheirFaultsNamed) {
  const Scene sprites = make_workloads(1, 640, 360)[6].scene;
  const auto error_with = [](Scene scene, const auto& change) {
    change(scene);
    return error_of([&] { render(scene); });
  };
  EXPECT_THAT(error_with(sprites, [](Scene& s) { s.draws[9].material.frame_base = 256; }),
              HasSubstr("draws[9]: frame_base"));
  EXPECT_THAT(error_with(sprites, [](Scene& s) { std::get<Rect>(s.draws[9].shape).y = INFINITY; }),
              HasSubstr("draws[9]: rect"));
  EXPECT_THAT(
      error_with(sprites_as_grids(sprites), [](Scene& s) { s.draws[1].material.frame_base = 200; }),
      HasSubstr("draws[1]: grid: cell"));
}

}  // namespace
}  // namespace tileref
