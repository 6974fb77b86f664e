cmake_minimum_required(VERSION 3.25)
project(korun VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/modules.cmake)
include(cmake/web.cmake)

add_subdirectory(src)
add_subdirectory(tests/unit EXCLUDE_FROM_ALL)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_subdirectory(tests/fuzz)
endif()
include(cmake/package.cmake)
