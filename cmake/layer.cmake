# One folder as a library. It sees only its own headers and those of the layers that it USES, so an
# include that goes against the architecture does not compile.
function(splitsim_layer name)
  cmake_parse_arguments(LAYER "" "" "USES;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(splitsim_${name} STATIC ${sources})
  set_property(GLOBAL APPEND PROPERTY SPLITSIM_LAYERS splitsim_${name})

  set(include_root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${name} ${include_root}/${name} SYMBOLIC)
  target_include_directories(splitsim_${name} PUBLIC ${include_root})

  list(TRANSFORM LAYER_USES PREPEND splitsim_)
  target_link_libraries(splitsim_${name} PUBLIC splitsim_options ${LAYER_USES} PRIVATE ${LAYER_PRIVATE})
  
  target_precompile_headers(splitsim_${name} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.h)
endfunction()
