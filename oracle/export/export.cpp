#include <fmt/format.h>
#include <tileref/oracle/export.h>
#include <tileref/raster/rasterizer.h>

#include <span>

#include "oracle/export/translations.h"
#include "oracle/export/wgsl.h"
#include "oracle/heap.h"
#include "oracle/heap_shader.h"
#include "scene/codecs/codecs.h"
#include "tilemap/files.h"

namespace tileref {
namespace {

constexpr int kExportVersion = 1;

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
std::string_view bytes_of(std::span<Element> elements) {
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

std::string manifest(const Prepared& prepared, const Heap& heap) {
  Lines shaders;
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
  "records": {{{}}}
}}
)",
                     kExportVersion, region.width, region.height, region.x, region.y,
                     prepared.color_space == ColorSpace::linear ? "linear" : "gamma",
                     heap.words.size(), heap.longest_list, kQuadsPerPass, fmt::join(shaders, ", "),
                     indented(index.tables()), index.bins(), indented(index.mips()),
                     indented(index.records()));
}

}  // namespace

void write_export(const Prepared& prepared, const std::filesystem::path& folder) {
  Image frame(prepared.region.width, prepared.region.height);
  Rasterizer().draw(prepared, frame);
  Heap heap;
  heap.fill(prepared);
  const std::string index = manifest(prepared, heap);
  Image picture = frame;
  to_straight_alpha(picture, prepared.color_space);
  const std::string png = encode_png(picture);

  std::vector<FileContents> files = {{folder / "heap.bin", bytes_of(std::span(heap.words))},
                                     {folder / "expected.rgba", bytes_of(frame.pixels())},
                                     {folder / "expected.png", png}};
  const auto& shaders = shader_files();
  for (const ShaderFile& file : shaders) {
    if (!file.bytes.empty()) files.push_back({folder / file.name, file.bytes});
  }
  files.push_back({folder / "export.json", index});
  make_folder(folder);
  write_files(files);
}

std::vector<std::string> missing_export_shaders() {
  std::vector<std::string> names;
  for (const ShaderFile& file : shader_files()) {
    if (file.bytes.empty()) names.push_back(file.name);
  }
  return names;
}

}  // namespace tileref
