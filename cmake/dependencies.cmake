# What the libraries link. The build and the installed package both read this list. The reader sets
# for_tilemap and for_renderer to REQUIRED or QUIET, and for_gpu to ON or OFF.

# Where a game has its own copy of a library, a second one would clash with it.
macro(_tileref_find target)
  if(NOT TARGET ${target})
    find_package(${ARGN})
  endif()
endmacro()

find_package(PkgConfig ${for_tilemap})

_tileref_find(fmt::fmt fmt ${for_tilemap})
_tileref_find(glm::glm glm ${for_tilemap})
_tileref_find(nlohmann_json::nlohmann_json nlohmann_json 3.11 ${for_tilemap})
_tileref_find(pugixml::pugixml pugixml ${for_tilemap})
_tileref_find(ZLIB::ZLIB ZLIB ${for_tilemap})
pkg_check_modules(tileref_zstd ${for_tilemap} IMPORTED_TARGET libzstd)
pkg_check_modules(tileref_regex ${for_tilemap} IMPORTED_TARGET libpcre2-8)
pkg_check_modules(tileref_unicode ${for_tilemap} IMPORTED_TARGET libutf8proc)

_tileref_find(hwy::hwy hwy 1.0.3 ${for_renderer})
_tileref_find(TBB::tbb TBB ${for_renderer})
pkg_check_modules(tileref_codecs ${for_renderer} IMPORTED_TARGET spng stb libisal libwebpdemux libwebp)

find_program(TILEREF_GLSLANG glslangValidator)
if(for_gpu)
  pkg_check_modules(tileref_epoxy QUIET IMPORTED_TARGET epoxy)
  pkg_check_modules(tileref_vulkan QUIET IMPORTED_TARGET vulkan)
  # Debian's glslang package stops the configuration if its programs are not installed beside it.
  if(TILEREF_GLSLANG AND tileref_vulkan_FOUND)
    find_package(Threads QUIET)
    _tileref_find(glslang::SPIRV glslang QUIET)
  endif()
endif()
