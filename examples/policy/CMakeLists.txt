cmake_minimum_required(VERSION 3.22)
project(scatter LANGUAGES CXX)

if(NOT TARGET splitsim::splitsim)
  find_package(splitsim 0.1 REQUIRED)
endif()

add_library(scatter MODULE scatter.cpp)
target_link_libraries(scatter PRIVATE splitsim::splitsim)
