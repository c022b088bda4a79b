# libsplitsim, for programs and plugins outside this tree. The splitsim program does not need it.

# Adds `header`, and the project's headers that it includes, to the list that `list_name` names.
function(splitsim_gather_headers list_name header)
  set(headers ${${list_name}})
  if(header IN_LIST headers OR header MATCHES "^splitsim/")
    return()
  endif()
  list(APPEND headers ${header})
  file(STRINGS ${PROJECT_SOURCE_DIR}/${header} includes REGEX "^#include \"")
  list(TRANSFORM includes REPLACE "^#include \"([^\"]*)\".*" "\\1")
  foreach(included IN LISTS includes)
    splitsim_gather_headers(headers ${included})
  endforeach()
  set(${list_name} ${headers} PARENT_SCOPE)
endfunction()

set(splitsim_public_headers)
splitsim_gather_headers(splitsim_public_headers api/splitsim/plugin.h)
set(plugin_digest)
foreach(header IN LISTS splitsim_public_headers)
  file(SHA256 ${PROJECT_SOURCE_DIR}/${header} of_header)
  string(SHA256 plugin_digest "${plugin_digest}${of_header}")
endforeach()
string(SUBSTRING ${plugin_digest} 0 8 plugin_digest)
splitsim_gather_headers(splitsim_public_headers api/splitsim/simulation.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${splitsim_public_headers})

set(splitsim_generated ${PROJECT_BINARY_DIR}/include/generated)
configure_file(api/version.h.in ${splitsim_generated}/splitsim/version.h @ONLY)
target_include_directories(splitsim_cli PUBLIC ${splitsim_generated})

add_library(splitsim_library SHARED api/simulation.cpp)
add_library(splitsim::splitsim ALIAS splitsim_library)
get_property(layers GLOBAL PROPERTY SPLITSIM_LAYERS)
foreach(layer IN LISTS layers)
  target_sources(splitsim_library PRIVATE $<TARGET_OBJECTS:${layer}>)
endforeach()
target_link_libraries(splitsim_library PRIVATE splitsim_cli)
target_link_options(splitsim_library PRIVATE LINKER:-Bsymbolic-functions)
target_compile_features(splitsim_library PUBLIC cxx_std_20)
target_include_directories(splitsim_library PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/api;${splitsim_generated}>"
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include/sim;${PROJECT_BINARY_DIR}/include/policies>")
set_target_properties(splitsim_library PROPERTIES OUTPUT_NAME splitsim EXPORT_NAME splitsim
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
