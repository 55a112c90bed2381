tileref_library(scene
  bins.cpp
  codecs/image_file.cpp
  codecs/png_read.cpp
  codecs/png_write.cpp
  codecs/stb.cpp
  color.cpp
  file/layer_fields.cpp
  file/scene_file.cpp
  image.cpp
  portable_math.cpp
  prepare/cells.cpp
  prepare/footprint.cpp
  prepare/layers.cpp
  prepare/lod.cpp
  prepare/mapping.cpp
  prepare/paint.cpp
  prepare/prepare.cpp
  prepare/projection.cpp
  prepare/quads.cpp
  sheet.cpp
  srgb.cpp
  terrain_art.cpp
  validate.cpp
)
target_link_libraries(tileref_scene
  PUBLIC tileref::tilemap
  PRIVATE fmt::fmt PkgConfig::tileref_codecs)
