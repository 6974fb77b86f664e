# Two units that hold all of our code, for clang-tidy alone: it spends most of its time in the libraries' headers, once
# for each unit. tui comes last, as ncurses defines macros with everyday names.
get_property(modules GLOBAL PROPERTY KORUN_MODULES)
list(REMOVE_ITEM modules korun_tui)
list(TRANSFORM modules REPLACE ".+" "src/CMakeFiles/\\0.dir" OUTPUT_VARIABLE folders)
list(FIND modules korun_ops middle)
list(SUBLIST folders 0 ${middle} lower)
list(SUBLIST folders ${middle} -1 upper)
list(APPEND upper CMakeFiles/bench_syntax.dir tests/unit/CMakeFiles/unit_tests.dir src/CMakeFiles/korun_tui.dir)

foreach(half lower upper)
  list(TRANSFORM ${half} REPLACE ".+" "#include \"../\\0/Unity/unity_0_cxx.cxx\"\n")
  string(JOIN "" includes ${${half}})
  file(CONFIGURE OUTPUT tidy/${half}.cpp CONTENT "@includes@" @ONLY)
endforeach()
add_library(tidy OBJECT EXCLUDE_FROM_ALL ${CMAKE_BINARY_DIR}/tidy/lower.cpp ${CMAKE_BINARY_DIR}/tidy/upper.cpp)
set_target_properties(tidy PROPERTIES UNITY_BUILD OFF)
get_property(libraries GLOBAL PROPERTY KORUN_LIBRARIES)
target_link_libraries(tidy PRIVATE korun_options ${libraries})
