cmake_minimum_required(VERSION 3.22)
project(splitsim VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "Simulator of HBase region splitting")

option(SPLITSIM_TESTS "Build the tests and benchmarks" OFF)
option(SPLITSIM_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)
option(SPLITSIM_MPI "Build the library that spreads runs over Open MPI" OFF)
option(SPLITSIM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

option(SPLITSIM_INSTALL "Make the rules for installing" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The program and the shared library are linked from the same objects.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The model's small functions call one another across files.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)

find_package(Boost REQUIRED COMPONENTS program_options)
find_package(cereal REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(jemalloc IMPORTED_TARGET jemalloc)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

add_library(splitsim_options INTERFACE)
target_link_libraries(splitsim_options INTERFACE fmt::fmt Threads::Threads)
# Without contraction, results do not depend on whether the processor fuses multiply and add.
target_compile_options(splitsim_options INTERFACE
  -Wall -Wextra -Wshadow -Wfloat-conversion -Wno-missing-field-initializers
  -ffp-contract=off -fno-math-errno -fno-trapping-math -fno-semantic-interposition
  $<$<BOOL:${SPLITSIM_WARNINGS_AS_ERRORS}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC raises these in correct uses of std::string and std::optional.
  set(false_alarms -Wno-restrict -Wno-array-bounds -Wno-stringop-overflow -Wno-stringop-overread -Wno-maybe-uninitialized)
  target_compile_options(splitsim_options INTERFACE ${false_alarms})
  target_link_options(splitsim_options INTERFACE ${false_alarms})
endif()
if(SPLITSIM_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(splitsim_options INTERFACE ${sanitizers} -D_GLIBCXX_ASSERTIONS)
  target_link_options(splitsim_options INTERFACE ${sanitizers})
endif()

include(cmake/layer.cmake)
splitsim_layer(sim PRIVATE Boost::headers)
# A vector load of two fields just after a store to one of them stalls the processor.
target_compile_options(splitsim_sim PRIVATE -fno-tree-slp-vectorize)
splitsim_layer(input USES sim PRIVATE PkgConfig::toml PkgConfig::zstd pugixml::pugixml ZLIB::ZLIB
  nlohmann_json::nlohmann_json)
splitsim_layer(policies USES sim input PRIVATE Boost::headers)
splitsim_layer(workloads USES sim input)
splitsim_layer(analysis USES sim PRIVATE Boost::headers HDF5::HDF5 nlohmann_json::nlohmann_json
  pugixml::pugixml Eigen3::Eigen)
splitsim_layer(cli USES sim input policies workloads analysis PRIVATE Boost::program_options cereal::cereal
  ${CMAKE_DL_LIBS})

include(cmake/embed.cmake)
find_file(SPLITSIM_DYGRAPHS dygraph.min.js PATHS /usr/share/javascript/dygraphs REQUIRED
  DOC "The chart library dygraphs 2, which report.html embeds")
file(GLOB templates CONFIGURE_DEPENDS analysis/output/templates/*)
splitsim_embed(splitsim_analysis ${SPLITSIM_DYGRAPHS} ${templates})

add_executable(splitsim cli/main.cpp)
add_executable(splitsim::program ALIAS splitsim)
target_link_libraries(splitsim PRIVATE splitsim_cli)
# Large clusters run up to a tenth faster with it. The sanitizers bring their own allocator.
if(jemalloc_FOUND AND NOT SPLITSIM_SANITIZE)
  target_link_libraries(splitsim PRIVATE PkgConfig::jemalloc)
endif()

if(SPLITSIM_MPI)
  include(cmake/mpi.cmake)
endif()

include(cmake/library.cmake)
if(SPLITSIM_INSTALL)
  include(cmake/install.cmake)
endif()

if(SPLITSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
  add_subdirectory(fuzz)
  add_subdirectory(examples/library)
  add_subdirectory(examples/policy)
endif()
