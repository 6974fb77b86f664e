add_executable(fuzz parsers.cpp)
target_link_libraries(fuzz PRIVATE korun_ide korun_knowledge korun_observe korun_rpc korun_tickets)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
