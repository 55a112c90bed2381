tileref_library(tilemap
  files.cpp
  formats/json.cpp
)
target_link_libraries(tileref_tilemap PUBLIC glm::glm PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
