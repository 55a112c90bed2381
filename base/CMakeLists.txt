tileref_library(base)
target_link_libraries(tileref_base
  PUBLIC glm::glm
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::tileref_unicode)
