# Each NAME_fuzzer.cpp is a target. They link only with the flags that fuzz/run gives, and are here
# in other builds for the linter's sake.
file(GLOB harnesses CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(harness ${harnesses})
  get_filename_component(name ${harness} NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL ${harness} harness.cpp)
  target_link_libraries(${name} PRIVATE splitsim_cli)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer -Wl,--wrap=fopen)
endforeach()
