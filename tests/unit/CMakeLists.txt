find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
get_property(modules GLOBAL PROPERTY KORUN_MODULES)
add_executable(unit_tests ${sources})
target_link_libraries(unit_tests PRIVATE ${modules} GTest::gmock GTest::gtest_main rapidcheck)
# Test code gains nothing from optimisation, and compiles several times faster without.
target_compile_options(unit_tests PRIVATE -O0)
