# The library that splitsim loads under mpirun. It lies beside the program, or once installed in a
# folder of its own.
include(GNUInstallDirs)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_library(splitsim_mpi MODULE mpi/open_mpi.cpp)
target_include_directories(splitsim_mpi PRIVATE ${PROJECT_BINARY_DIR}/include/cli)
target_link_libraries(splitsim_mpi PRIVATE splitsim_options MPI::MPI_CXX)
set_target_properties(splitsim_mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(splitsim splitsim_mpi)

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
  OUTPUT_VARIABLE libraries)
set_property(TARGET splitsim APPEND PROPERTY BUILD_RPATH $ORIGIN)
set_property(TARGET splitsim APPEND PROPERTY INSTALL_RPATH $ORIGIN/${libraries}/splitsim)
if(SPLITSIM_INSTALL)
  install(TARGETS splitsim_mpi DESTINATION ${CMAKE_INSTALL_LIBDIR}/splitsim)
endif()
