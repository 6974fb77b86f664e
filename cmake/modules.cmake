add_library(korun_options INTERFACE)
target_include_directories(korun_options INTERFACE ${CMAKE_SOURCE_DIR}/src ${CMAKE_BINARY_DIR}/embedded)
target_compile_options(korun_options INTERFACE -Wall -Wextra -Wshadow -Werror -Wno-missing-field-initializers
  # g++ 12 reports the first two falsely inside std::string and std::optional when optimising. With its default heap,
  # it spends a seventh of its time collecting garbage.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized --param=ggc-min-heapsize=1000000 -fpch-preprocess>)
target_link_libraries(korun_options INTERFACE fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)

# The library headers that nearly every file includes, compiled once.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(korun_precompiled OBJECT ${CMAKE_BINARY_DIR}/precompiled.cpp)
target_link_libraries(korun_precompiled PRIVATE korun_options)
target_precompile_headers(korun_precompiled PRIVATE <algorithm> <chrono> <condition_variable> <expected> <filesystem>
  <functional> <future> <map> <mutex> <optional> <ranges> <set> <thread> <unordered_map> <variant> <fmt/format.h>
  <nlohmann/json.hpp>)

# Makes a text file a string literal: #include "<path below src>.inc".
function(korun_embed path)
  file(READ ${path} text)
  file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/embedded/${path}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
endfunction()

# Makes the files of a folder a list of {"NAME", "TEXT"},: #include "<path below src>.inc".
function(korun_embed_folder folder)
  file(GLOB files CONFIGURE_DEPENDS LIST_DIRECTORIES false ${folder}/*)
  set(list "")
  foreach(file ${files})
    cmake_path(GET file FILENAME name)
    file(READ ${file} text)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    string(APPEND list "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/embedded/${folder}.inc CONTENT "@list@" @ONLY)
endfunction()

# Makes a folder of src/ the library korun_<its name>. It has the subfolders that are not modules already, and embeds
# every file that is not C++. USES names earlier modules, and LIBRARIES outside ones. HOT optimises it further.
function(korun_module folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HOT" "" "USES;LIBRARIES;EXCEPT")
  cmake_path(GET folder FILENAME name)
  set(target korun_${name})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*)
  get_property(taken GLOBAL PROPERTY KORUN_FILES)
  list(REMOVE_ITEM files ${taken} faces/cli/main.cpp)
  foreach(inner ${arg_EXCEPT})
    list(FILTER files EXCLUDE REGEX "^${folder}/${inner}/")
  endforeach()
  set_property(GLOBAL APPEND PROPERTY KORUN_FILES ${files})

  set(code "")
  set(allowed "")
  foreach(file ${files})
    cmake_path(GET file PARENT_PATH parent)
    list(APPEND allowed ${parent})
    if(file MATCHES "\\.[ch]pp$")
      list(APPEND code ${file})
    else()
      korun_embed(${file})
    endif()
  endforeach()
  list(TRANSFORM arg_USES PREPEND korun_)
  foreach(used ${arg_USES})
    if(NOT TARGET ${used})
      message(FATAL_ERROR "src/${folder} may use only the modules before it, and ${used} is not one")
    endif()
    get_target_property(further ${used} KORUN_ALLOWED)
    list(APPEND allowed ${further})
  endforeach()
  list(REMOVE_DUPLICATES allowed)

  add_library(${target} STATIC ${code})
  set_property(TARGET ${target} PROPERTY KORUN_ALLOWED ${allowed})
  set_property(GLOBAL APPEND PROPERTY KORUN_MODULES ${target})
  set_property(GLOBAL APPEND PROPERTY KORUN_LIBRARIES ${arg_LIBRARIES})
  target_link_libraries(${target} PUBLIC korun_options ${arg_USES} PRIVATE ${arg_LIBRARIES})
  # g++ 12 crashes on a header that was precompiled at another level.
  if(arg_HOT AND KORUN_HOT_FLAGS)
    target_compile_options(${target} PRIVATE ${KORUN_HOT_FLAGS})
  else()
    target_precompile_headers(${target} REUSE_FROM korun_precompiled)
  endif()

  # A target of its own: as a source of the library, it would make that wait until the modules below are linked.
  add_custom_command(OUTPUT ${name}.checked DEPENDS ${code} CMakeLists.txt COMMENT "Checking the includes of ${folder}"
    COMMAND ${CMAKE_COMMAND} "-DFILES=${code}" "-DALLOWED=${allowed}" -DSTAMP=${CMAKE_CURRENT_BINARY_DIR}/${name}.checked
      -P ${CMAKE_SOURCE_DIR}/cmake/check_layers.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
  add_custom_target(layers_of_${name} ALL DEPENDS ${name}.checked)
endfunction()
