# `cpack` makes one Debian package of all that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The tileref authors")
set(CPACK_PACKAGE_DESCRIPTION "The program, the C and C++ libraries, and their CMake package.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/deb_layout.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

# dpkg-shlibdeps finds what the program and the C library load. The static libraries need the
# development packages for dependencies.cmake as well, but those for a GPU only if it is used.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pkg-config, libfmt-dev, libglm-dev, nlohmann-json3-dev, \
libpugixml-dev, zlib1g-dev, libzstd-dev, libutf8proc-dev, libhwy-dev, libtbb-dev, libspng-dev, \
libstb-dev, libpcre2-dev, libisal-dev, libwebp-dev")
set(suggested "")
if(TILEREF_GL)
  list(APPEND suggested libegl1 libgles2 libepoxy-dev)
endif()
if(TILEREF_VULKAN)
  list(APPEND suggested vulkan-icd libvulkan-dev glslang-dev glslang-tools)
endif()
list(JOIN suggested ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)

include(CPack)
