# What this build can translate the shader with. Exports and the Vulkan back end depend on it.
find_program(TILEREF_SPIRV_CROSS spirv-cross)
# A program of ours prints the shader for glslang, so the build must be able to run it.
if(TILEREF_GLSLANG AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  set(TILEREF_CAN_TRANSLATE ON)
endif()
cmake_dependent_option(TILEREF_VULKAN "Build the Vulkan back end" ${PROJECT_IS_TOP_LEVEL}
  "for_gpu;TILEREF_CAN_TRANSLATE;tileref_vulkan_FOUND;TARGET glslang::SPIRV" OFF)
