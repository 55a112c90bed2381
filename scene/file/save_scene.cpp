// Images are named by their pixels, so a new one never needs the name of another, and an older
// scene file stays whole until the moment that it is replaced.
#include <fmt/core.h>
#include <tileref/base/detail/files.h>
#include <tileref/scene/detail/codecs.h>
#include <tileref/scene/detail/fixed_files.h>
#include <tileref/scene/detail/pixel_hash.h>
#include <tileref/scene/detail/scene_text.h>

#include <map>

namespace tileref {
namespace {

// The images of a scene, by their paths from its folder.
class SceneImages {
 public:
  std::string add(const Sheet& sheet) {
    std::string file = "sheet-" + id_of(sheet) + ".png";
    add_as(file, sheet);
    return file;
  }

  std::string add(const TerrainArt& art, const std::vector<std::string>& names) {
    const int count = static_cast<int>(names.size());
    std::string listing;
    for (int i = 0; i < count; ++i) listing += names[i] + id_of(art.sheet(i));
    std::string folder = fmt::format("terrain-{:016x}", std::hash<std::string>()(listing));
    for (int i = 0; i < count; ++i) add_as(folder + '/' + names[i], art.sheet(i));
    return folder;
  }

  const std::map<std::string, Sheet>& files() const { return files_; }

 private:
  const std::string& id_of(const Sheet& sheet) {
    std::string& id = ids_[sheet];
    if (id.empty())
      id = fmt::format("{}x{}-{:016x}", sheet.width(), sheet.height(), pixel_hash(sheet.image()));
    return id;
  }

  void add_as(const std::string& file, const Sheet& sheet) {
    Sheet& known = files_.try_emplace(file, sheet).first->second;
    if (known != sheet && known.image() != sheet.image())
      throw Error("two different images would both be written to " + file);
  }

  std::map<Sheet, std::string> ids_;
  std::map<std::string, Sheet> files_;
};

}  // namespace

void save_scene(const Scene& scene, const std::filesystem::path& path) {
  SceneImages images;
  const auto add = [&](const auto&... art) { return images.add(art...); };
  const std::string text = with_context(path, [&] { return scene_text(scene, {add, add}); });
  if (text.size() > kMaxFileBytes) {
    throw Error(fmt::format("{}: the file would have {} bytes, and {} can be read at most",
                            path.string(), text.size(), kMaxFileBytes));
  }

  OutputGuard guard;
  guard.reserve(path, "the scene");
  std::vector<FixedFile> missing;
  for (const auto& [name, sheet] : images.files()) {
    const std::filesystem::path file = path.parent_path() / name;
    if (holds(file, sheet.image())) {
      guard.reserve(file, "a sheet");
    } else {
      missing.push_back({file, encode_png(sheet.image())});
    }
  }
  admit_files(missing, "a sheet", guard);

  OutputFile output(path);
  output.write(text);
  // One at a time, as there may be more of them than a process can have open.
  for (const FixedFile& file : missing) write_together({&file, 1});
  output.commit();
}

}  // namespace tileref
