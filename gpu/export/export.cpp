#include <fmt/format.h>
#include <tileref/base/detail/json.h>
#include <tileref/base/detail/marks.h>
#include <tileref/gpu/detail/export_files.h>
#include <tileref/gpu/export.h>
#include <tileref/raster/rasterizer.h>
#include <tileref/scene/detail/codecs.h>
#include <zlib.h>

#include <fstream>
#include <span>

#include "export/translations.h"
#include "export/wgsl.h"
#include "heap.h"
#include "heap_shader.h"

namespace tileref {
namespace {

namespace fs = std::filesystem;

constexpr int kExportVersion = 1;
constexpr const char* kIndexName = "export.json";

constexpr std::string_view kWgslHost =
#include "compute.wgsl.inc"
    ;

struct ShaderFile {
  std::string name, bytes;
};

const std::vector<ShaderFile>& shader_files() {
  static const std::string es =
      "#version 300 es\nprecision highp float;\nprecision highp int;\n"
      "precision highp usampler2D;\n\n";
  static const std::vector<ShaderFile> files = {
      {"tile.vert", es + vertex_shader_source()},
      {"tile.frag", es + fragment_shader_source()},
      {"tile.comp", compute_shader_source()},
      {"tile.spv", std::string(spirv_translation())},
      {"tile.hlsl", std::string(hlsl_translation())},
      {"tile.metal", std::string(msl_translation())},
      {"tile.wgsl",
       std::string(kWgslHost) + glsl_to_wgsl("uvec4 heap_at(int index); " + heap_shader_source())}};
  return files;
}

template <class Element>
std::string bytes_of(std::span<Element> elements) {
  return {reinterpret_cast<const char*>(elements.data()), elements.size_bytes()};
}

using Lines = std::vector<std::string>;

std::string indented(const Lines& lines) {
  return lines.empty() ? "" : fmt::format("\n    {}\n  ", fmt::join(lines, ",\n    "));
}

// Where things are in heap.bin. The header is read by the names that heap.glsl gives its words.
class HeapIndex {
 public:
  HeapIndex(const Prepared& prepared, const Heap& heap) : prepared_(prepared), heap_(heap) {}

  Lines tables() const {
    return {table("quads", "Quad", prepared_.quads.size()),
            table("paints", "Paint", prepared_.paints.size()),
            table("cells", "Cell", prepared_.cells.size()),
            table("outlines", "Outline", prepared_.outlines.size()),
            table("projections", "Projection", prepared_.projections.size())};
  }

  std::string bins() const {
    const std::uint32_t side = 1U << header("bin_bits");
    return fmt::format(R"({{"start": {}, "side": {}, "columns": {}, "rows": {}}})", header("bins"),
                       side, header("bin_columns"), (prepared_.region.height + side - 1) / side);
  }

  Lines mips() const {
    Lines lines;
    for (std::size_t i = 0; i < prepared_.levels.size(); ++i) {
      if (const MipLevel* level = prepared_.levels[i]) {
        lines.push_back(fmt::format(R"({{"level": {}, "start": {}, "size": [{}, {}]}})", i,
                                    heap_.words[header("levels") + i], level->width,
                                    level->height));
      }
    }
    return lines;
  }

  Lines records() const {
    Lines lines;
    for (const RecordLayout& record : layouts_) {
      Lines words;
      for (const auto& [path, type] : record.words)
        words.push_back(fmt::format(R"("{} {}")", type, path));
      lines.push_back(fmt::format(R"("{}": [{}])", record.name, fmt::join(words, ", ")));
    }
    return lines;
  }

 private:
  const std::vector<RecordLayout::Word>& words_of(std::string_view record) const {
    return std::ranges::find(layouts_, record, &RecordLayout::name)->words;
  }

  std::uint32_t header(std::string_view field) const {
    const auto& words = words_of("Header");
    return heap_.words[std::ranges::find(words, field, &RecordLayout::Word::path) - words.begin()];
  }

  std::string table(std::string_view name, std::string_view record, std::size_t count) const {
    return fmt::format(R"("{}": {{"record": "{}", "start": {}, "stride": {}, "count": {}}})", name,
                       record, 4 * header(name), (words_of(record).size() + 3) / 4 * 4, count);
  }

  const Prepared& prepared_;
  const Heap& heap_;
  std::vector<RecordLayout> layouts_ = record_layouts();
};

std::uint32_t checksum_of(std::string_view bytes, std::uint32_t so_far = 0) {
  return crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

// In pieces, as a frame may be longer than read_file allows.
std::uint32_t checksum_of_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::array<char, 1 << 16> piece;
  std::uint32_t sum = 0;
  while (const std::size_t count = file.read(piece.data(), piece.size()).gcount())
    sum = checksum_of({piece.data(), count}, sum);
  return sum;
}

// Whether the index beside the file says that tileref wrote it, as it is now.
bool is_in_earlier_export(const fs::path& path) try {
  const fs::path index_path = path.parent_path() / kIndexName;
  if (!has_mark(index_path, kExportIndexMark)) return false;
  if (path == index_path) return true;
  const JsonFile index(index_path);
  const std::string name = path.filename().string();
  if (const auto sums = index.root().find("crc32"))
    return sums->at(name).number() == checksum_of_file(path);
  // An index from release 0.1 has no checksums, and lists only the shaders. It was written last.
  if (last_write_time(path) > last_write_time(index_path) + std::chrono::seconds(2)) return false;
  const JsonField shaders = index.root().at("shaders");
  for (std::size_t i = 0; i < shaders.size(); ++i) {
    if (shaders[i].string() == name) return true;
  }
  return std::ranges::count(shader_files(), name, &ShaderFile::name) == 0;
} catch (const std::runtime_error&) {
  return false;
}

std::string manifest(const Prepared& prepared, const Heap& heap, std::span<const FixedFile> files) {
  Lines shaders, checksums;
  for (const FixedFile& file : files) {
    checksums.push_back(
        fmt::format(R"("{}": {})", file.path.filename().string(), checksum_of(file.bytes)));
  }
  for (const ShaderFile& file : shader_files()) {
    if (!file.bytes.empty()) shaders.push_back('"' + file.name + '"');
  }
  const Region& region = prepared.region;
  const HeapIndex index(prepared, heap);
  return fmt::format(R"({{
  "format": "tileref-export",
  "version": {},
  "size": [{}, {}],
  "origin": [{}, {}],
  "color_space": "{}",
  "heap_words": {},
  "longest_list": {},
  "quads_per_pass": {},
  "shaders": [{}],
  "tables": {{{}}},
  "bins": {},
  "mips": [{}],
  "records": {{{}}},
  "crc32": {{{}}}
}}
)",
                     kExportVersion, region.width, region.height, region.x, region.y,
                     prepared.color_space == ColorSpace::linear ? "linear" : "gamma",
                     heap.words.size(), heap.longest_list, kQuadsPerPass, fmt::join(shaders, ", "),
                     indented(index.tables()), index.bins(), indented(index.mips()),
                     indented(index.records()), indented(checksums));
}

}  // namespace

std::vector<FixedFile> export_files(const Prepared& prepared, const fs::path& folder) {
  std::vector<FixedFile> files;
  const auto add = [&](const std::string& name, std::string bytes) {
    const fs::path path = folder / name;
    files.push_back({path, std::move(bytes), [path] { return is_in_earlier_export(path); }});
  };
  Image frame(prepared.region.width, prepared.region.height);
  Rasterizer().draw(prepared, frame);
  Heap heap;
  heap.fill(prepared);
  add("heap.bin", bytes_of(std::span(heap.words)));
  add("expected.rgba", bytes_of(frame.pixels()));
  to_straight_alpha(frame, prepared.color_space);
  add("expected.png", encode_png(frame));
  for (const ShaderFile& file : shader_files()) {
    if (!file.bytes.empty()) add(file.name, file.bytes);
  }
  add(kIndexName, manifest(prepared, heap, files));
  return files;
}

void write_export(const Prepared& prepared, const fs::path& folder) {
  const std::vector<FixedFile> files = export_files(prepared, folder);
  OutputGuard guard;
  admit_files(files, "the export", guard);
  write_together(files);
}

std::vector<std::string> missing_export_shaders() {
  std::vector<std::string> names;
  for (const ShaderFile& file : shader_files()) {
    if (file.bytes.empty()) names.push_back(file.name);
  }
  return names;
}

}  // namespace tileref
