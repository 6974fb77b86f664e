add_executable(fuzz parsers.cpp)
target_link_libraries(fuzz PRIVATE korun_lanes korun_observe)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
