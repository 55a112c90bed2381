# The package that find_package(tileref) reads. Each target installs itself.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tileref)
write_basic_package_version_file(tileref-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT tileref NAMESPACE tileref:: FILE tileref-targets.cmake DESTINATION ${package_folder})
install(FILES
  cmake/dependencies.cmake
  cmake/sprites.cmake
  cmake/tileref-config.cmake
  ${PROJECT_BINARY_DIR}/tileref-config-version.cmake
  DESTINATION ${package_folder})
install(FILES CHANGELOG.md LICENSE TYPE DOC)
