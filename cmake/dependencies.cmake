# What the libraries link. The build and the installed package both read this list, so a new
# dependency is one line here. The reader sets each `for_...` to REQUIRED or QUIET.
find_package(PkgConfig ${for_tilemap})

find_package(fmt ${for_tilemap})
find_package(glm ${for_tilemap})
find_package(nlohmann_json 3.11 ${for_tilemap})
find_package(pugixml ${for_tilemap})
find_package(ZLIB ${for_tilemap})
pkg_check_modules(tileref_zstd ${for_tilemap} IMPORTED_TARGET libzstd)

find_package(hwy 1.0.3 ${for_renderer})
find_package(TBB ${for_renderer})
pkg_check_modules(tileref_codecs ${for_renderer} IMPORTED_TARGET spng stb libisal)

# For the optional back ends.
pkg_check_modules(tileref_epoxy QUIET IMPORTED_TARGET epoxy)

pkg_check_modules(tileref_vulkan QUIET IMPORTED_TARGET vulkan)
# Debian's glslang package stops the configuration if its programs are not installed beside it.
find_program(TILEREF_GLSLANG glslangValidator)
if(TILEREF_GLSLANG AND tileref_vulkan_FOUND AND NOT TARGET glslang::SPIRV)
  find_package(Threads QUIET)
  find_package(glslang QUIET)
endif()
