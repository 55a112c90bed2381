#include <tileref/base/detail/assert.h>
#include <tileref/base/detail/marks.h>
#include <tileref/base/detail/text.h>
#include <tileref/scene/detail/codecs.h>
#include <tileref/scene/detail/fixed_files.h>
#include <tileref/scene/image.h>
#include <tileref/tilemap/sprite_ids.h>

#include <bit>

#include "commands.h"
#include "terminal.h"

namespace tileref::cli {
namespace {

namespace fs = std::filesystem;

struct Outputs {
  fs::path ids, atlas, header;
};

Outputs choose_outputs(const SpritesCommand& command) {
  const auto given_or = [&](const std::string& given, const char* name) {
    return given.empty() ? fs::path(command.folder) / name : fs::path(given);
  };
  Outputs outputs{given_or(command.ids, "sprite_ids.json"), given_or(command.atlas, "atlas.png"),
                  given_or(command.header, "sprites.h")};
  if (lowercase(outputs.atlas.extension().string()) != ".png") {
    throw Error(outputs.atlas.string() + ": an atlas is a .png file");
  }
  return outputs;
}

void admit(const Outputs& outputs, const fs::path& folder, std::span<const std::string> files) {
  OutputGuard guard;
  for (const std::string& file : files) guard.protect(folder / file);
  const auto admit_marked = [&](const fs::path& path, const Mark& mark, const char* option) {
    const auto is_ours = [&] { return has_mark(path, mark); };
    guard.admit({.path = path, .has_fixed_name = true, .is_ours = is_ours}, option);
  };
  guard.admit({outputs.ids}, "--ids");  // loading them refuses any other file
  admit_marked(outputs.atlas, kAtlasMark, "--atlas");
  admit_marked(outputs.header, kHeaderMark, "--header");
}

// A mip halves the sides, rounding down, which would shift the sprites within it. So the sides are
// rounded up until they halve evenly for as long as a sprite can be sampled, up to six times.
AtlasLayout lay_out(const std::vector<Image>& images, int padding) {
  std::vector<glm::ivec2> sizes;
  int step = 1;
  for (const Image& image : images) {
    sizes.emplace_back(image.width(), image.height());
    step = std::max<int>(step, std::bit_floor<unsigned>(std::min(image.width(), image.height())));
  }
  step = std::min(step, 64);
  AtlasLayout layout = pack_atlas(sizes, padding);
  for (const int axis : {0, 1}) {
    layout.size[axis] = (std::max(layout.size[axis], 1) + step - 1) / step * step;
  }
  return layout;
}

Image compose(const std::vector<Image>& images, const AtlasLayout& layout) {
  TILEREF_ASSERT(layout.frames.size() == images.size());
  Image atlas(layout.size.x, layout.size.y);
  for (std::size_t i = 0; i < images.size(); ++i) {
    const CellRect& frame = layout.frames[i];
    for (int y = 0; y < frame.height(); ++y) {
      std::copy_n(images[i].view().row(y), frame.width(), &atlas.at(frame.min.x, frame.min.y + y));
    }
  }
  return atlas;
}

}  // namespace

ExitCode run(const SpritesCommand& command) {
  const fs::path folder = command.folder;
  const std::vector<std::string> files = find_sprite_files(folder);
  const Outputs outputs = choose_outputs(command);
  admit(outputs, folder, files);
  SpriteIds ids = SpriteIds::load(outputs.ids);
  const bool ids_changed = ids.update(files);

  std::vector<Image> images;
  for (const Sprite& sprite : ids.sprites()) {
    images.push_back(sprite.removed ? Image() : load_image(folder / sprite.file));
  }
  const AtlasLayout layout = with_context(folder, [&] { return lay_out(images, command.padding); });
  const Image atlas = compose(images, layout);
  const std::string header = sprite_header(ids, layout, command.name_space);

  std::string written;
  const auto will_write = [&](const fs::path& path) -> const fs::path& {
    make_folder(fs::absolute(path).parent_path());
    written += (written.empty() ? "wrote " : ", ") + path.string();
    return path;
  };
  // The ids go first, so that no header ever has an id that was not recorded.
  if (ids_changed) ids.save(will_write(outputs.ids));
  std::string png;
  std::vector<FileContents> changed;
  if (!holds(outputs.atlas, atlas)) {
    png = with_mark(encode_png(atlas), kAtlasMark);
    changed.push_back({will_write(outputs.atlas), png});
  }
  if (!fs::is_regular_file(outputs.header) || read_file(outputs.header) != header)
    changed.push_back({will_write(outputs.header), header});
  write_files(changed);
  say("{} sprite{} in {}x{}: {}", files.size(), files.size() == 1 ? "" : "s", layout.size.x,
      layout.size.y, written.empty() ? "up to date" : written);
  return kSuccess;
}

}  // namespace tileref::cli
