# What `cmake --install` installs, and the Debian package that `cpack` makes of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/splitsim)
set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/splitsim)
set(staged ${PROJECT_BINARY_DIR}/staged)

set_target_properties(splitsim PROPERTIES EXPORT_NAME program)
install(TARGETS splitsim splitsim_library EXPORT splitsim
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${header_folder})
# The library is shared and its headers include only the standard's, so users need find nothing else.
install(EXPORT splitsim NAMESPACE splitsim:: FILE splitsimConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(${staged}/splitsimConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${staged}/splitsimConfigVersion.cmake DESTINATION ${package_folder})

install(FILES ${splitsim_generated}/splitsim/version.h DESTINATION ${header_folder})
foreach(header IN LISTS splitsim_public_headers)
  cmake_path(GET header PARENT_PATH folder)
  string(REPLACE api/splitsim . folder ${folder})
  install(FILES ${header} DESTINATION ${header_folder}/${folder})
endforeach()

add_custom_command(OUTPUT ${staged}/splitsim.1.gz ${staged}/completion.bash
  COMMAND splitsim --manual-page > ${staged}/splitsim.1
  COMMAND gzip -9 --no-name --force ${staged}/splitsim.1
  COMMAND splitsim --bash-completion > ${staged}/completion.bash
  DEPENDS splitsim VERBATIM)
add_custom_target(splitsim_manual ALL DEPENDS ${staged}/splitsim.1.gz ${staged}/completion.bash)
install(FILES ${staged}/splitsim.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${staged}/completion.bash RENAME splitsim
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# Together as in the checkout, so that their links hold.
install(DIRECTORY docs examples scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/splitsim
  USE_SOURCE_PERMISSIONS PATTERN build EXCLUDE)
install(PROGRAMS scripts/collect-exports DESTINATION ${CMAKE_INSTALL_DATADIR}/splitsim/scripts)
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/splitsim)
install(FILES LICENSE RENAME copyright DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/splitsim)

# These are compiled into the program, so their notices go with it.
foreach(package libcereal-dev libeigen3-dev libjs-dygraphs nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright OPTIONAL RENAME copyright.${package}
    DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/splitsim)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The splitsim project")
  set(CPACK_PACKAGE_DESCRIPTION
    "Predicts a cluster's regions, splits, split storms and hotspots from its tables
and writes. Includes example scenarios, and the C++ library with its headers.")
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/deb)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION database)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, wamerican-insane")
  include(CPack)
endif()
