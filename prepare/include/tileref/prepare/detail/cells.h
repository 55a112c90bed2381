// Private: the Cell records of a sheet's frames.
#pragma once

#include <tileref/prepare/prepare.h>

#include <array>
#include <glm/ext/vector_double2.hpp>

namespace tileref {

/// How a material cuts its sheet into frames and reads them.
struct SheetLayout {
  SheetLayout() = default;
  explicit SheetLayout(const Material& material);

  const Image* image = nullptr;  // stands for the sheet in comparisons
  glm::dvec2 corner{}, cell{};   // in texels of mip 0
  int frames_x = 0, variants = 0;
  double spacing = 0, inset = 0;
  Edge edge{};
  Filter filter{};
  Alpha alpha{};

  /// From one cell's corner to the next.
  glm::dvec2 pitch() const { return cell + spacing; }

  bool operator==(const SheetLayout&) const = default;
};

/// What one quad needs of a layout.
struct CellRequest {
  int frame_base = 0;
  int first_level = 0, level_count = 0;
  glm::ivec2 stretch_shift{};  // the quad's places are 2^shift times finer than a tile's
  bool transpose = false;

  bool operator==(const CellRequest&) const = default;
};

/// Appends to Prepared::cells. Quads that ask for the same cells mostly share them.
class CellTable {
 public:
  explicit CellTable(Prepared& prepared) : prepared_(prepared) {}

  /// The index of the first cell.
  int find(const Sheet& sheet, const SheetLayout& layout, const CellRequest& request);

 private:
  struct Recent {
    SheetLayout layout;
    CellRequest request;
    int cells = 0;
  };

  int first_level_of(const Sheet& sheet, TexelForm form);
  const MipLevel& level_of(const Sheet& sheet, TexelForm form, int first_level, int mip);

  Prepared& prepared_;
  std::array<Recent, 256> recent_;
};

}  // namespace tileref
