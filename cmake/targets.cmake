include(GNUInstallDirs)

# The flags for all of our own code. None of them reaches a consumer.
function(tileref_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  # Pixels must not depend on whether the compiler fuses or reorders floating-point arithmetic.
  target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno)
  target_compile_definitions(${target} PRIVATE TILEREF_ASSERTS=$<BOOL:${TILEREF_TESTS}>)
  if(PROJECT_IS_TOP_LEVEL)
    # Option structs are filled by name, with the rest left at their defaults.
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${TILEREF_WERROR}>:-Werror>)
  endif()
endfunction()

# The library tileref::<name>, from the sources given or else from all under the calling folder. It
# sees its own folder, and of others only what is under the include/ of a library that it links.
function(tileref_library name)
  set(target tileref_${name})
  set(sources ${ARGN})
  if(NOT sources)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  endif()
  add_library(${target} STATIC ${sources})
  set_property(GLOBAL APPEND PROPERTY tileref_libraries ${name})
  add_library(tileref::${name} ALIAS ${target})
  tileref_compile_options(${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  # Nor may a consumer's flags reach our arithmetic: the linker would pick their copy of a glm
  # function that we call, and link-time optimisation would inline ours into their code.
  target_compile_definitions(${target} PRIVATE GLM_FORCE_INLINE=)
  target_compile_options(${target} PRIVATE -fno-lto)
  # g++ 12's induction variable pass rewrites some valid addresses as offsets from null. Later passes
  # take those for traps, judge the function to have no effect, and drop calls to it.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-delete-null-pointer-checks>)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE fmt::fmt)
  install(TARGETS ${target} EXPORT tileref)
  install(DIRECTORY include/ TYPE INCLUDE PATTERN detail EXCLUDE)
endfunction()

# Stops if a library links one that was added after it. CMake itself allows such cycles.
function(tileref_check_layers)
  get_property(later GLOBAL PROPERTY tileref_libraries)
  while(later)
    list(POP_FRONT later name)
    get_target_property(links tileref_${name} LINK_LIBRARIES)
    foreach(other IN LISTS later)
      if(links MATCHES "tileref(::|_)${other}(;|>|$)")
        message(FATAL_ERROR "${name} links ${other}, a later layer: see docs/architecture.md")
      endif()
    endforeach()
  endwhile()
endfunction()

# A program. Like a library, it sees only its own folder and what it links.
function(tileref_program target)
  add_executable(${target} ${ARGN})
  tileref_compile_options(${target})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

# Code that several programs share. It is not installed.
function(tileref_helper_library target)
  add_library(${target} STATIC ${ARGN})
  tileref_compile_options(${target})
  target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

# Lets the target #include "<file name>.inc" to get that file's text as a string literal.
function(tileref_embed target)
  foreach(path IN LISTS ARGN)
    file(READ ${PROJECT_SOURCE_DIR}/${path} text)
    get_filename_component(name ${path} NAME)
    file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${path})
  endforeach()
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
