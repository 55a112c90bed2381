#include <tileref/prepare/detail/cells.h>

#include <tileref/base/detail/assert.h>
#include <tileref/base/detail/portable_math.h>
#include <tileref/scene/detail/frames.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace tileref {
namespace {

constexpr std::size_t kMaxCells = std::size_t{1} << 23;

// Along the sheet's x (0) or y (1), for the cell with that column or row.
records::CellAxis cell_axis(const SheetLayout& layout, const MipLevel& level, int direction,
                            int index, int stretch_shift) {
  constexpr double kTexel = 65536;
  constexpr double kExact = 1e-9;  // keeps float noise from crossing a texel's edge
  constexpr int kRounding = 2;     // half of what weight_mask drops
  const int border = layout.edge == Edge::repeat ? 1 : 0;
  const int size = direction == 0 ? level.width : level.height;
  const double scale =
      1.0 * (size - 2 * border) / (direction == 0 ? layout.image->width() : layout.image->height());
  const double length = layout.cell[direction] * scale;
  const double start =
      layout.corner[direction] * scale + index * (layout.pitch()[direction] * scale) + border;

  std::int64_t first = 0, last = size - 1;
  if (layout.edge == Edge::cell) {
    first = std::min(ceil_to_int(start - kExact), last);
    last = std::clamp(floor_to_int(start + length + kExact) - 1, first, last);
  }
  TILEREF_ASSERT(first >= 0 && last < size);  // samplers read without a further check
  const double origin = start + layout.inset * length - (layout.filter == Filter::linear ? 0.5 : 0);
  const std::int64_t span = round_to_int(length * (1 - 2 * layout.inset) * kTexel);
  return {.origin = static_cast<int>(round_to_int(origin * kTexel)) + kRounding,
          .span = static_cast<int>(span),
          .stretch = static_cast<std::uint32_t>(span >> stretch_shift),
          .first = static_cast<int>(first << 16),
          .last = static_cast<int>(last << 16),
          .stride = direction == 0 ? 1 : level.width};
}

}  // namespace

SheetLayout::SheetLayout(const Material& material)
    : image(&material.base_color_texture.image()),
      frames_x(material.frames_x),
      variants(material.variants),
      spacing(material.spacing),
      inset(material.inset),
      edge(material.edge),
      filter(material.filter),
      alpha(material.filter_alpha) {
  const SourceRect part = source_of(material);
  if (edge == Edge::repeat && image->pixels().size() == 1) edge = Edge::sheet;  // it is the same
  corner = glm::dvec2(part.x, part.y) + material.margin;
  cell = frame_size(material);
}

int CellTable::find(const Sheet& sheet, const SheetLayout& layout, const CellRequest& request) {
  const auto scatter = static_cast<std::uint32_t>(
      layout.image->width() * 7 + layout.variants * 13 + request.first_level * 29 +
      request.level_count * 53 + request.transpose * 101 + layout.corner.x + layout.corner.y * 17);
  Recent& recent = recent_[(request.frame_base + scatter) % recent_.size()];
  if (recent.request == request && recent.layout == layout) return recent.cells;

  std::vector<records::Cell>& cells = prepared_.cells;
  if (cells.size() + layout.variants * request.level_count > kMaxCells)
    throw Error("variants: the scene uses over 8 million frames");
  recent = {layout, request, static_cast<int>(cells.size())};
  const TexelForm form{layout.alpha, layout.edge == Edge::repeat};
  const int sheet_levels = first_level_of(sheet, form);
  const int along_u = request.transpose ? 1 : 0, along_v = 1 - along_u;
  for (int mip = request.first_level; mip < request.first_level + request.level_count; ++mip) {
    const MipLevel& level = level_of(sheet, form, sheet_levels, mip);
    for (int frame = request.frame_base; frame < request.frame_base + layout.variants; ++frame) {
      const glm::ivec2 at(frame % layout.frames_x, frame / layout.frames_x);
      cells.push_back({cell_axis(layout, level, along_u, at[along_u], request.stretch_shift.x),
                       cell_axis(layout, level, along_v, at[along_v], request.stretch_shift.y),
                       sheet_levels + mip});
    }
  }
  return recent.cells;
}

const MipLevel& CellTable::level_of(const Sheet& sheet, TexelForm form, int first_level, int mip) {
  TILEREF_ASSERT(mip >= 0 && mip < sheet.level_count());
  const MipLevel*& level = prepared_.levels[first_level + mip];
  if (!level) level = &sheet.level(mip, prepared_.color_space, form);
  return *level;
}

int CellTable::first_level_of(const Sheet& sheet, TexelForm form) {
  auto& sheets = prepared_.sheets;
  const auto key_of = [](const Prepared::SheetLevels& known) {
    return std::tie(known.sheet, known.form);
  };
  auto entry =
      std::ranges::lower_bound(sheets, std::tie(sheet, std::as_const(form)), std::less(), key_of);
  if (entry == sheets.end() || entry->sheet != sheet || entry->form != form) {
    entry = sheets.insert(entry, {sheet, static_cast<int>(prepared_.levels.size()), form});
    prepared_.levels.resize(prepared_.levels.size() + sheet.level_count());
  }
  return entry->first_level;
}

}  // namespace tileref
