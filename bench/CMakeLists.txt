foreach(program heap_loop make_trace route_loop)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE splitsim_options)
endforeach()
