cmake_minimum_required(VERSION 3.22)
project(servers_needed LANGUAGES CXX)

set(SPLITSIM_URL "" CACHE STRING "A git repository to build splitsim from, in place of an installed one")
if(SPLITSIM_URL)
  include(FetchContent)
  FetchContent_Declare(splitsim GIT_REPOSITORY ${SPLITSIM_URL} GIT_TAG HEAD)
  FetchContent_MakeAvailable(splitsim)
elseif(NOT TARGET splitsim::splitsim)
  find_package(splitsim 0.1 REQUIRED)
endif()

add_executable(servers_needed servers_needed.cpp)
target_link_libraries(servers_needed PRIVATE splitsim::splitsim)
