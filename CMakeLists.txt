cmake_minimum_required(VERSION 3.25)
project(dipper VERSION 0.1.0 LANGUAGES CXX)

option(DIPPER_DISPLAY "Build the real rig, which needs SDL2 and OpenGL" ON)
option(DIPPER_TESTS "Build the tests and the benchmark" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Designated initialisers leave out the members that keep their defaults.
add_compile_options(
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor
  -Wold-style-cast -Woverloaded-virtual -Wno-missing-field-initializers -Werror
  -fopenmp-simd -fno-math-errno $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>
  # GCC 12 warns falsely of overlap in std::string (its bug 105329).
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
add_compile_definitions(DIPPER_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})

find_package(PkgConfig REQUIRED)
find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_library(NLOPT_LIBRARY nlopt_cxx REQUIRED)
find_package(SQLite3 3.37 REQUIRED)
find_package(TBB REQUIRED)
find_package(yaml-cpp REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
pkg_check_modules(CORE REQUIRED IMPORTED_TARGET fftw3f glib-2.0 icu-uc libpng)
pkg_check_modules(PANGO REQUIRED IMPORTED_TARGET pangocairo)
pkg_check_modules(HTTP REQUIRED IMPORTED_TARGET cpp-httplib)

# A folder is a library of all its sources; the arguments are what it links to.
function(dipper_folder name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  if(DIPPER_DISPLAY)
    list(FILTER sources EXCLUDE REGEX "/runner/no_display.cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "/runner/sdl/")
  endif()
  list(FILTER sources EXCLUDE REGEX "/app/main.cpp$")
  add_library(dipper_${name} STATIC ${sources})
  target_link_libraries(dipper_${name} ${ARGN})
endfunction()

include(cmake/embed.cmake)
include_directories(${PROJECT_BINARY_DIR}/embedded)
file(GLOB library CONFIGURE_DEPENDS protocols/library/*.yaml)
dipper_embed(library.inc ${library})
dipper_embed(schema.inc ${PROJECT_SOURCE_DIR}/db/schema.sql)
file(GLOB pages CONFIGURE_DEPENDS analysis/report/*.css analysis/report/*.js)
dipper_embed(style.inc ${pages})

dipper_folder(core PUBLIC fmt::fmt PRIVATE Boost::headers TBB::tbb yaml-cpp PkgConfig::CORE ${CSV_LIBRARY})
set_source_files_properties(core/random.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
dipper_folder(stimuli PUBLIC dipper_core PRIVATE Boost::headers Eigen3::Eigen PkgConfig::PANGO)
dipper_folder(protocols PUBLIC dipper_stimuli)
dipper_folder(runner PUBLIC dipper_protocols PRIVATE Eigen3::Eigen)
dipper_folder(db PUBLIC dipper_core PRIVATE SQLite::SQLite3 nlohmann_json::nlohmann_json)
dipper_folder(analysis PUBLIC dipper_protocols 
  PRIVATE Boost::headers Eigen3::Eigen nlohmann_json::nlohmann_json ${NLOPT_LIBRARY} PkgConfig::PANGO)
dipper_folder(app PUBLIC dipper_analysis dipper_db dipper_runner
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::HTTP)

include(cmake/display.cmake)

add_executable(dipper app/main.cpp)
target_link_libraries(dipper dipper_app CLI11::CLI11)

include(cmake/package.cmake)

if(DIPPER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
