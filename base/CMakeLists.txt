find_path(TILEREF_RAPIDJSON_INCLUDE_DIR rapidjson/document.h REQUIRED)

tileref_library(base)
target_include_directories(tileref_base SYSTEM PRIVATE ${TILEREF_RAPIDJSON_INCLUDE_DIR})
target_link_libraries(tileref_base
  PUBLIC glm::glm
  PRIVATE PkgConfig::tileref_unicode)
