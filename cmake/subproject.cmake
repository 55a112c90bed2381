# For tileref inside another project's build. Each setting holds for our folders alone.
option(TILEREF_INSTALL "Build all of tileref, and install it with the project" OFF)
if(NOT TILEREF_INSTALL)
  # Only what the project links is built, and our install rules are ignored.
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()

# Unoptimised, the renderer is too slow to use. The project's own flags come later, and win.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  string(PREPEND CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS_RELEASE} ")
endif()

# The project's warnings are for its own code. CMake 3.25 can keep them from our headers too.
add_compile_options(-w)
set_property(DIRECTORY PROPERTY SYSTEM ON)

# Our files reuse their private names.
set(CMAKE_UNITY_BUILD OFF)
