find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)
include(${doctest_DIR}/doctest.cmake)

# The code under test is optimised in its libraries. Tests compile twice as fast without.
add_compile_options(-O0)

function(dipper_test_sources variable)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  if(NOT DIPPER_DISPLAY)
    list(FILTER sources EXCLUDE REGEX "/[a-z_]*(display|xvfb)[a-z_]*.cpp$")
  endif()
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

dipper_test_sources(sources support/*.cpp)
add_library(dipper_support STATIC ${sources})
target_link_libraries(dipper_support PUBLIC dipper_app PRIVATE nlohmann_json::nlohmann_json)
set_property(SOURCE support/folder.cpp support/process.cpp PROPERTY COMPILE_DEFINITIONS
  DIPPER_PROGRAM="$<TARGET_FILE:dipper>" DIPPER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
if(DIPPER_DISPLAY)
  target_link_libraries(dipper_support PUBLIC X11::X11 X11::Xtst)
endif()

dipper_test_sources(sources main.cpp core/*.cpp stimuli/*.cpp protocols/*.cpp runner/*.cpp
  analysis/*.cpp analysis/*/*.cpp db/*.cpp end_to_end/*.cpp examples/*.cpp)
add_executable(dipper_tests ${sources})
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(dipper_tests dipper_support doctest::doctest rapidcheck Boost::headers
  Eigen3::Eigen PkgConfig::HTTP)
add_executable(virtual_run programs/virtual_run.cpp)
target_link_libraries(virtual_run dipper_support)
add_dependencies(dipper_tests dipper dipper_manual virtual_run)
set(DIPPER_TEST_SECONDS 300 CACHE STRING "How long one test may take")
# A name with a semicolon becomes two that match no test, which must not count as passing.
doctest_discover_tests(dipper_tests PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 "
  SKIP_REGULAR_EXPRESSION "SKIPPED: " ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT ${DIPPER_TEST_SECONDS})

# scripts/harden links this with libFuzzer. Compiling it here keeps it sound, and lints it.
add_library(dipper_fuzz OBJECT fuzz/parsers.cpp)

dipper_test_sources(sources benchmarks/*.cpp)
add_executable(dipper_bench ${sources})
target_link_libraries(dipper_bench dipper_support)
add_dependencies(dipper_bench dipper)
