#include <fmt/core.h>
#include <tileref/scene/detail/codecs.h>
#include <tileref/scene/sheet_cache.h>
#include <tileref/tilemap/map.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

namespace tileref {
namespace {

Rgba to_bytes(const MapColor& color) {
  const glm::vec<4, std::uint8_t> bytes = color * 255.0 + 0.5;
  return {bytes.r, bytes.g, bytes.b, bytes.a};
}

Sheet decode(const MapImage& image) {
  Image pixels = image.path.empty() ? decode_image(image.bytes, check_sheet_size)
                                    : load_sheet_image(image.path);
  if (image.transparent)
    std::ranges::replace(pixels.pixels(), to_bytes(*image.transparent), Rgba{});
  return Sheet(std::move(pixels));
}

std::filesystem::path identity_of(const std::filesystem::path& path) {
  std::error_code unreadable;
  std::filesystem::path file = std::filesystem::canonical(path, unreadable);
  return unreadable ? path : file;
}

}  // namespace

struct SheetCache::State {
  struct Entry {
    std::mutex loading;
    Sheet sheet;
  };
  std::mutex mutex;
  std::map<std::string, std::shared_ptr<Entry>> entries;
  std::atomic<std::int64_t> texels = 0;
};

SheetCache::SheetCache() : state_(std::make_unique<State>()) {}
SheetCache::~SheetCache() = default;

Sheet SheetCache::load(const MapImage& image) {
  constexpr std::int64_t kMaxTexels = 1 << 25;  // each is held twice, as read and premultiplied
  if (image.path.empty()) return decode(image);
  const std::filesystem::path file = identity_of(image.path);
  const Rgba key = to_bytes(image.transparent.value_or(MapColor(0)));
  const std::string name = fmt::format("{},{},{},{} {}", key.r, key.g, key.b, key.a, file.string());
  std::shared_ptr<State::Entry> entry;
  {
    const std::lock_guard lock(state_->mutex);
    if (state_->texels > kMaxTexels && !state_->entries.contains(name)) {
      state_->entries.clear();
      state_->texels = 0;
    }
    entry = state_->entries.emplace(name, std::make_shared<State::Entry>()).first->second;
  }
  const std::lock_guard lock(entry->loading);
  if (!entry->sheet) {
    entry->sheet = decode(image);
    state_->texels += std::ssize(entry->sheet.image().pixels());
  }
  return entry->sheet;
}

Sheet SheetCache::load(const std::filesystem::path& path) { return load(MapImage{path}); }

}  // namespace tileref
