find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
set(SPLITSIM_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with pytest and h5py")

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(unit_tests ${sources})
target_include_directories(unit_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(unit_tests PRIVATE VECTORS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/vectors")
# Optimising the tests takes far longer than it saves. The code under test stays as configured.
target_compile_options(unit_tests PRIVATE -O0 -fno-lto)
target_precompile_headers(unit_tests PRIVATE <gtest/gtest.h> <gmock/gmock.h>
  ${PROJECT_SOURCE_DIR}/cmake/precompiled.h)
# The shared library gives the code, which saves optimising it all again; the layers give headers.
target_link_libraries(unit_tests PRIVATE splitsim_library splitsim_cli GTest::gmock GTest::gtest_main
  rapidcheck ${CSV_LIBRARY})

add_test(NAME unit COMMAND unit_tests --gtest_brief=1 --gtest_filter=-*Property.*)
add_test(NAME properties COMMAND unit_tests --gtest_brief=1 --gtest_filter=*Property.*)

file(GLOB command_line_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(path IN LISTS command_line_tests)
  cmake_path(GET path STEM name)
  add_test(NAME ${name} COMMAND ${SPLITSIM_PYTHON} -B -m pytest --quiet ${path}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "SPLITSIM=$<TARGET_FILE:splitsim>;SPLITSIM_PLUGIN=$<TARGET_FILE:scatter>")
endforeach()

add_test(NAME installed COMMAND ${SPLITSIM_PYTHON} -B -m pytest --quiet tests/installed
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(installed PROPERTIES LABELS slow ENVIRONMENT SPLITSIM_BUILD=${PROJECT_BINARY_DIR})

add_test(NAME recordings
  COMMAND ${SPLITSIM_PYTHON} -B ${PROJECT_SOURCE_DIR}/validation/score.py $<TARGET_FILE:splitsim>)
set_tests_properties(recordings PROPERTIES LABELS slow)

# With the include paths that the layer's own sources get, `header` must not be found.
function(test_layer_cannot_see layer header)
  set(name layering_${layer})
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "#include \"sim/base/time.h\"\n#include \"${header}\"\n")
  if(NOT EXISTS ${PROJECT_SOURCE_DIR}/${header})
    message(FATAL_ERROR "${name} needs a header that exists")
  endif()
  add_test(NAME ${name} COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only ${source}
      "-I$<JOIN:$<TARGET_PROPERTY:splitsim_${layer},INCLUDE_DIRECTORIES>,;-I>")
  set_tests_properties(${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "${header}(: No such file|' file not found)")
endfunction()
test_layer_cannot_see(sim input/limits.h)
test_layer_cannot_see(input policies/presplit.h)
test_layer_cannot_see(policies workloads/rate.h)
test_layer_cannot_see(workloads analysis/storms.h)
test_layer_cannot_see(analysis policies/presplit.h)
