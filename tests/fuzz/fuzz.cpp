#include "tests/fuzz/fuzz.h"

#include <tileref/base/detail/files.h>
#include <tileref/raster/rasterizer.h>
#include <tileref/reference/reference.h>

#include <cstdio>
#include <cstdlib>

namespace tileref {
namespace {

namespace fs = std::filesystem;

Image pattern(int side, bool opaque) {
  Image image(side, side);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
      const int alpha = opaque || y < side / 3 ? 255 : x < side / 2 ? 0 : x * y;
      image.at(x, y) = {byte(x * 37), byte(y * 11), byte(x * y), byte(alpha)};
    }
  }
  return image;
}

struct Scratch {
  Scratch() {
    std::string name = fs::temp_directory_path() / "tileref-fuzz-XXXXXX";
    require(mkdtemp(name.data()) != nullptr, "a scratch folder");
    path = name;
    fs::copy(TILEREF_SAMPLES "/beside", path, fs::copy_options::recursive);
    save_image(pattern(64, false), path / "sheet.png");
    save_image(pattern(64, true), path / "opaque.png");
    const TerrainSet terrain({"Water", "Grass", "Sand"}, {"Road"}, {"inn.png"});
    for (const auto& file : terrain.files()) {
      make_folder((path / "tiles" / file).parent_path());
      save_image(pattern(8, false), path / "tiles" / file);
    }
  }
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path;
};

}  // namespace

fs::path write_input(const std::string& name, std::string_view bytes) {
  static const Scratch scratch;
  write_file(scratch.path / name, bytes);
  return scratch.path / name;
}

void draw_and_compare(const Scene& scene) {
  static Rasterizer rasterizer({.threads = 1});
  constexpr std::size_t kMostQuadsToCompare = 2000;  // the reference is slow
  const int width = std::min(scene.width, 37), height = std::min(scene.height, 11);
  for (const Region& region :
       {Region{0, 0, width, height},
        Region{(scene.width - width) / 2, (scene.height - height) / 2, width, height}}) {
    const Prepared prepared = prepare(scene, region);
    Image fast(width, height), reference(width, height);
    rasterizer.draw(scene, region, fast);
    if (prepared.quads.size() > kMostQuadsToCompare) continue;
    draw_reference(prepared, reference);
    require(fast == reference, "the rasterizer gives the reference's bytes");
  }
}

void require(bool condition, const char* what) {
  if (condition) return;
  std::fprintf(stderr, "failed: %s\n", what);
  std::abort();
}

}  // namespace tileref

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    tileref::fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const tileref::Error&) {
  }
  return 0;
}
