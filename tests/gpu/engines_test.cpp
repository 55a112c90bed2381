// What other engines are given: the conformance suite and exports.
#include <tileref/base/detail/json.h>
#include <tileref/gpu/export.h>
#include <tileref/oracle/suite.h>
#include <tileref/raster/rasterizer.h>
#include <tileref/scene/detail/properties.h>
#include <unistd.h>

#include <cstring>
#include <set>

#include "bench/random_scene.h"
#include "bench/workloads.h"
#include "gpu/export/wgsl.h"
#include "tests/support/frames.h"

#if TILEREF_VULKAN
#include <tileref/gpu/vulkan.h>
#endif

namespace tileref {
namespace {

TEST(Suite, ItsFilesHoldTheSameScenesAsMemory) {
  const ScratchFolder folder;
  write_suite(folder / "new/suite");
  std::set<std::string> names;
  for (const auto& [name, purpose, scene] : conformance_suite()) {
    EXPECT_TRUE(names.insert(name).second) << name;
    const Scene loaded = load_scene(folder / ("new/suite/scenes/" + name + ".json"));
    EXPECT_TRUE(same_pixels(reference_frame(loaded), reference_frame(scene))) << name;
    EXPECT_TRUE(
        same_pixels(load_image(folder / ("new/suite/expected/" + name + ".png")), render(loaded)))
        << name;
  }
}

TEST(Suite, TakesCapturesInEachFormAndFailsTheRest) {
  const ScratchFolder folder;
  for (const auto& [name, purpose, scene] : conformance_suite()) {
    const Image frame = reference_frame(scene);
    std::string bytes;
    for (int y = scene.height - 1; y >= 0; --y) {
      for (int x = 0; x < scene.width; ++x) {
        const Rgba p = frame.at(x, y);
        bytes.append({char(p.b), char(p.g), char(p.r), char(p.a)});
      }
      bytes.resize((bytes.size() + 255) / 256 * 256);
    }
    folder.write(name + ".bgra", bytes);
  }
  const auto failures = [&] {
    std::vector<std::string> lines;
    for (const auto& [name, verdict, error] :
         check_suite(folder.path(), {.bottom_up = true, .row_alignment = 256})) {
      if (!verdict.passed) lines.push_back(name + ": " + (error.empty() ? "wrong" : error));
    }
    return lines;
  };
  EXPECT_THAT(failures(), testing::IsEmpty());

  fs::rename(folder / "seed.bgra", folder / "Seed.BGRA");
  fs::rename(folder / "frames.bgra", folder / "ramps.bgra");
  fs::copy(folder / "tint.bgra", folder / "tint.rgba");
  folder.write("fog.bgra", "short");
  EXPECT_THAT(failures(), ElementsAre("ramps: wrong", HasSubstr("frames.png: no capture"),
                                      HasSubstr("tint.bgra: there is also tint.rgba"),
                                      HasSubstr("fog.bgra: 160x112 pixels")));
  EXPECT_ERROR(check_suite(folder / "none"), "none: cannot read");
}

// Puts one property back to its default, as a renderer that ignores it would.
void ignore(std::string_view property, Material& material) {
  const Material defaults;
  for_each_property(material, [&](std::string_view name, auto& value, const auto&...) {
    if (name != property) return;
    const auto offset = reinterpret_cast<char*>(&value) - reinterpret_cast<char*>(&material);
    value = *reinterpret_cast<const std::remove_reference_t<decltype(value)>*>(
        reinterpret_cast<const char*>(&defaults) + offset);
  });
}

TEST(Suite, IgnoringAnyPropertyShowsClearly) {
  const auto shows = [](std::string_view property, const SuiteCase& original) {
    Scene scene = original.scene;
    for (Draw& draw : scene.draws) ignore(property, draw.material);
    Difference found;
    error_of([&] { found = diff(render(scene), render(original.scene)); });  // frames may not fit
    return found.pixels >= 200 && found.worst_step >= 16;
  };
  const Material any;
  for_each_property(any, [&](std::string_view property, const auto&...) {
    EXPECT_TRUE(std::ranges::any_of(conformance_suite(), [&](const SuiteCase& one) {
      return shows(property, one);
    })) << property;
  });
}

class Export : public testing::Test {
 protected:
  bool shell(const std::string& command) const {
    const std::string line =
        fmt::format("cd '{}' && {} >log 2>&1", folder.path().string(), command);
    return std::system(line.c_str()) == 0;
  }
  std::string log() const { return read_file(folder / "log"); }

  ScratchFolder folder;
};

TEST_F(Export, ItsIndexLocatesTheRecordsBinsAndMips) {
  const Sheet sheet(image_of(2, {kWhite, kMagenta, kBlack, kMagenta}));
  const Scene scene{.width = 100,
                    .height = 80,
                    .draws = {{{}, Rect{0, 0, 100, 80}}, {{sheet}, Rect{45, 38, 4, 4}}}};
  const Region region{10, 20, 50, 33};
  write_export(prepare(scene, region), folder / "a/b");
  const JsonFile file(folder / "a/b/export.json");
  const JsonField& index = file.root();
  const auto number = [](const JsonField& field) { return static_cast<int>(field.number()); };
  const std::string bytes = read_file(folder / "a/b/heap.bin");
  std::vector<std::uint32_t> heap(number(index.at("heap_words")));
  ASSERT_EQ(bytes.size(), 4 * heap.size());
  EXPECT_EQ(heap.size() % 4, 0);
  std::memcpy(heap.data(), bytes.data(), bytes.size());

  const JsonField tables = index.at("tables"), quads = tables.at("quads");
  const JsonField records = index.at("records"), words = records.at("Quad");
  EXPECT_EQ(number(quads.at("count")), 2);
  ASSERT_EQ(4 * words.size(), sizeof(records::Quad));
  const std::size_t top = offsetof(records::Quad, top) / 4;
  EXPECT_EQ(words[top].string(), "int top");
  EXPECT_EQ(heap[number(quads.at("start")) + number(quads.at("stride")) + top], 38);

  const JsonField bins = index.at("bins");
  const int side = number(bins.at("side")), columns = number(bins.at("columns"));
  EXPECT_EQ(number(bins.at("rows")), (region.height + side - 1) / side);
  const int bin =
      number(bins.at("start")) + (38 - region.y) / side * columns + (45 - region.x) / side;
  EXPECT_THAT(std::vector(&heap[heap[bin]], &heap[heap[bin + 1]]), ElementsAre(0, 1));

  const JsonField mips = index.at("mips"), mip = mips[mips.size() - 1];
  const ConstImageView texels{reinterpret_cast<const Rgba*>(&heap[number(mip.at("start"))]), 2, 2};
  EXPECT_TRUE(same_pixels(texels, sheet.image()));

  const std::string expected = read_file(folder / "a/b/expected.rgba");
  ASSERT_EQ(expected.size(), 4 * region.width * region.height);
  EXPECT_TRUE(same_pixels({reinterpret_cast<const Rgba*>(expected.data()), 50, 33},
                          reference_frame(scene).view().crop(region)));
  EXPECT_TRUE(same_pixels(load_image(folder / "a/b/expected.png"), render(scene, region)));
}

TEST_F(Export, OneThatFailsLeavesTheOlderOne) {
  write_export(prepare({4, 4}), folder.path());
  const std::string index = read_file(folder / "export.json");
  fs::remove(folder / "tile.wgsl");
  make_folder(folder / "tile.wgsl");
  EXPECT_ERROR(write_export(prepare({8, 8}), folder.path()), "tile.wgsl: cannot write");
  EXPECT_EQ(read_file(folder / "export.json"), index);
  EXPECT_EQ(read_file(folder / "expected.rgba").size(), 4 * 4 * 4);
}

// HLSL gets to Vulkan through glslang's own front end for it.
TEST_F(Export, ItsComputeShadersGiveTheReferenceBytes) {
#if TILEREF_VULKAN
  if (!missing_export_shaders().empty()) SKIP_OR_FAIL_IN_CI("this build lacks SPIRV-Cross");
  if (const std::string error = error_of([] { VulkanRenderer(); }); error != "no error")
    SKIP_OR_FAIL_IN_CI(error);
  write_export(prepare({1, 1}), folder.path());
  ASSERT_TRUE(shell("glslangValidator -V -o glsl.spv tile.comp")) << log();
  ASSERT_TRUE(shell("glslangValidator -V -D -S comp -e main -o hlsl.spv tile.hlsl")) << log();
  for (const char* module : {"tile.spv", "glsl.spv", "hlsl.spv"}) {
    VulkanRenderer renderer(read_file(folder / module));
    for (int seed = 0; seed < 150; ++seed) {
      const Scene scene = seed < 24 ? random_blend_scene(seed)
                                    : random_scene(seed, Extremes::yes, 61, 43, 1 + seed % 7);
      Image frame(scene.width, scene.height);
      renderer.draw(prepare(scene), frame);
      ASSERT_TRUE(same_pixels(frame, reference_frame(scene))) << module << ", seed " << seed;
    }
  }
  EXPECT_EQ(error_of([&] { VulkanRenderer(read_file(folder / "tile.comp")); }),
            "the shader is not SPIR-V");
#else
  SKIP_OR_FAIL_IN_CI("this build has no Vulkan back end");
#endif
}

TEST(Wgsl, KeepsTheMeaningWhereTheLanguagesDiffer) {
  EXPECT_EQ(glsl_to_wgsl(R"(
    uint f(uint from) { return -from; }  // a reserved word
    uvec2 f(uvec2 v, int n) {
      v >>= n;
      return v == uvec2(n, 1) ? v & 3u | f(v.x) : min(v, 7u);
    })"),
            R"(
fn f(from_: u32) -> u32 {
  return 0u - from_;
}

fn f_2(v_in: vec2u, n: i32) -> vec2u {
  var v = v_in;
  v >>= vec2u(u32(n));
  return select(min(v, vec2u(7u)), (v & vec2u(3u)) | vec2u(f(v.x)), all(v == vec2u(u32(n), u32(1))));
}
)");
}

TEST(Wgsl, RefusesWhatItDoesNotKnow) {
  const auto error_in = [](const char* glsl) { return error_of([&] { glsl_to_wgsl(glsl); }); };
  EXPECT_THAT(error_in("\nint f(int a) { return findMSB(a); }"),
              AllOf(HasSubstr("line 2"), HasSubstr("findMSB")));
  EXPECT_THAT(error_in("void f(out int a) { a = 1; }"), HasSubstr("\"out\" is not known"));
  EXPECT_THAT(error_in("int f(int a) { return a++; }"), HasSubstr("expected ;"));
  EXPECT_THAT(error_in("int f(int a) { return"), HasSubstr("line 1"));
}

class WebPage : public Export, public testing::WithParamInterface<std::string> {};
INSTANTIATE_TEST_SUITE_P(In, WebPage, testing::Values("webgl2", "webgpu"),
                         [](const auto& test) { return test.param; });

TEST_P(WebPage, DrawsExportsWithNoByteWrong) {
  if (!shell("command -v chromium")) SKIP_OR_FAIL_IN_CI("no chromium on the PATH");
  std::string query = "close";
  std::vector<std::string> wanted;
  const auto expect = [&](const std::string& name, const std::string& result) {
    query += "&export=" + (folder / name).string();
    wanted.push_back(fmt::format("/{}: {}\"", name, result));
  };
  const auto add = [&](const std::string& name, const Prepared& prepared) {
    write_export(prepared, folder / name);
    expect(name,
           fmt::format("0 of {} bytes differ", 4 * prepared.region.width * prepared.region.height));
  };
  // Few pixels, since the browser draws in software.
  for (const auto& [name, purpose, scene] : conformance_suite())
    add(name, prepare(scene, {20, 16, 40, 24}));
  for (const auto& [name, scene] : make_workloads(2, 128, 72, ColorSpace::gamma))
    add("workload_" + name, prepare(scene));
  for (int seed = 0; seed < 40; ++seed)
    add(fmt::format("random_{}", seed), prepare(random_scene(seed, Extremes::yes, 41, 27, 7)));
  for (int seed = 0; seed < 24; ++seed)
    add(fmt::format("blend_{}", seed), prepare(random_blend_scene(seed)));
  add("empty", prepare({3, 2, "#10203080"}));
  add("wide", prepare(random_scene(1, Extremes::no, 2100, 5, 8)));
  add("tall", prepare(random_scene(2, Extremes::no, 5, 2100, 8)));
  add("far", prepare(random_scene(3, Extremes::no, kMaxCanvasSide, kMaxCanvasSide, 8),
                     {700'000'000, 400'000'001, 80, 50}));
  Scene pile{600, 1};
  for (int x = 0; x < pile.width; ++x) {
    pile.draws.push_back(
        {{.base_color = {x % 7 / 7.0, x / 600.0, 1, 0.5}}, Rect{1.0 * x, 0, 600, 1}});
  }
  add("several_passes", prepare(pile));

  write_export(prepare({1, 1}), folder / "wrong");
  folder.write("wrong/expected.rgba", std::string("\0\1\0\xFF", 4));
  expect("wrong", "1 of 4 bytes differ");
  expect("missing", "error: cannot fetch export.json");

  ASSERT_TRUE(shell(fmt::format(
      "timeout 300 chromium --headless {} --user-data-dir=profile --no-first-run --disable-quic "
      "--disable-background-networking --disable-component-update --disable-sync "
      "'--host-resolver-rules=MAP * ~NOTFOUND' --allow-file-access-from-files "
      "--enable-logging=stderr --use-angle=swiftshader --enable-unsafe-swiftshader "
      "--enable-unsafe-webgpu --use-webgpu-adapter=swiftshader 'file://{}/examples/web/{}.html?{}'",
      geteuid() == 0 ? "--no-sandbox" : "", TILEREF_SOURCE_DIR, GetParam(), query)))
      << log();
  const std::string console = log();
  for (const std::string& line : wanted) ASSERT_THAT(console, HasSubstr(line));
}

}  // namespace
}  // namespace tileref
