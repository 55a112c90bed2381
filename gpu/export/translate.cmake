# A script that the build runs. It writes translations.cpp in the current folder, from what the
# program PRINT prints. GLSLANG and SPIRV_CROSS name the translators, where there are any.
function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(source "#include \"export/translations.h\"\n")
function(define name file)
  set(bytes "")
  if(EXISTS ${CMAKE_CURRENT_BINARY_DIR}/${file})
    file(READ ${file} hex HEX)
    string(REGEX REPLACE ".." "\\\\x\\0" bytes ${hex})
  endif()
  set(source "${source}
std::string_view tileref::${name}_translation() {
  static const char kBytes[] = \"${bytes}\";
  return {kBytes, sizeof kBytes - 1};
}
" PARENT_SCOPE)
endfunction()

file(REMOVE tile.spv tile.hlsl tile.metal)
if(GLSLANG)
  run(${PRINT} OUTPUT_FILE tile.comp)
  run(${GLSLANG} --quiet --target-env vulkan1.0 -o tile.spv tile.comp)
  if(SPIRV_CROSS)
    run(${SPIRV_CROSS} tile.spv --hlsl --shader-model 50 --output tile.hlsl)
    run(${SPIRV_CROSS} tile.spv --msl --msl-version 20000 --msl-decoration-binding
        --output tile.metal)
  endif()
endif()
define(spirv tile.spv)
define(hlsl tile.hlsl)
define(msl tile.metal)
file(WRITE translations.cpp "${source}")
