# tileref_add_sprites(<name> <folder> [NAMESPACE <namespace>] [IDS <file>] [ATLAS <file>]
#                     [PADDING <pixels>])
#
# Runs `tileref sprites` whenever an image of the folder is added, removed or changed. A target
# that links <name> can #include "<name>.h". The folder and IDS are relative to the current source
# folder, and ATLAS (by default <name>.png) to the current build folder.
function(tileref_add_sprites name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "NAMESPACE;IDS;ATLAS;PADDING" "")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "tileref_add_sprites: unknown or incomplete arguments: "
      "${arg_UNPARSED_ARGUMENTS} ${arg_KEYWORDS_MISSING_VALUES}")
  endif()
  if(NOT TARGET tileref::tileref)
    message(FATAL_ERROR
      "tileref_add_sprites needs the tileref program, which needs CLI11 and TILEREF_RENDERER=ON")
  endif()
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  if(NOT IS_DIRECTORY "${folder}")
    message(FATAL_ERROR "tileref_add_sprites: ${folder} is not a folder")
  endif()
  if(NOT DEFINED arg_IDS)
    cmake_path(APPEND folder sprite_ids.json OUTPUT_VARIABLE arg_IDS)
  endif()
  if(NOT DEFINED arg_ATLAS)
    set(arg_ATLAS ${name}.png)
  endif()
  cmake_path(ABSOLUTE_PATH arg_IDS NORMALIZE)
  cmake_path(ABSOLUTE_PATH arg_ATLAS BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/${name}.sprites")
  set(options --ids "${arg_IDS}" --atlas "${arg_ATLAS}" --header "${generated}/${name}.h")
  if(DEFINED arg_NAMESPACE)
    list(APPEND options --namespace ${arg_NAMESPACE})
  endif()
  if(DEFINED arg_PADDING)
    list(APPEND options --padding ${arg_PADDING})
  endif()

  # The ids are an input and never an output, or `clean` would delete them.
  string(REGEX REPLACE "([[*?])" "[\\1]" ids_pattern "${arg_IDS}")
  string(REGEX REPLACE "([[*?])" "[\\1]" folder_pattern "${folder}")
  set(patterns [pP][nN][gG] [jJ][pP][gG] [jJ][pP][eE][gG] [bB][mM][pP] [tT][gG][aA] [gG][iI][fF]
    [wW][eE][bB][pP])
  list(TRANSFORM patterns PREPEND "${folder_pattern}/*.")
  file(GLOB_RECURSE images CONFIGURE_DEPENDS ${patterns})
  file(GLOB ids CONFIGURE_DEPENDS "${ids_pattern}")
  list(REMOVE_ITEM images "${arg_ATLAS}")
  # Removing an image, or adding an old one, makes no input newer; but it changes this list.
  file(CONFIGURE OUTPUT "${generated}/images.txt" CONTENT "@images@\n" @ONLY)

  # The stamp lets the header keep its date when only pixels change, so that nothing recompiles.
  add_custom_command(
    OUTPUT "${generated}/stamp"
    BYPRODUCTS "${generated}/${name}.h" "${arg_ATLAS}"
    COMMAND tileref::tileref sprites "${folder}" ${options}
    COMMAND "${CMAKE_COMMAND}" -E touch "${generated}/stamp"
    DEPENDS tileref::tileref "${generated}/images.txt" ${images} ${ids}
    COMMENT "Packing the sprites of ${name}"
    VERBATIM)
  add_custom_target(${name}_pack ALL DEPENDS "${generated}/stamp")
  add_library(${name} INTERFACE)
  add_dependencies(${name} ${name}_pack)
  target_include_directories(${name} INTERFACE "${generated}")
  target_compile_features(${name} INTERFACE cxx_std_17)
endfunction()
