cmake_minimum_required(VERSION 3.25)
project(gridlens VERSION 0.1.0 LANGUAGES C CXX)

option(GRIDLENS_CUDA "Build the CUDA back end, where nvcc is found" ON)
option(GRIDLENS_ALL_GPUS "Machine code for every GPU, and not only for this computer's" OFF)
option(GRIDLENS_TESTS "Build the tests" ON)
option(GRIDLENS_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(third_party/quick_builds.cmake)
include(third_party/cuda.cmake)
include(third_party/libraries.cmake)

# What every target of ours is compiled with. The standard is a plain flag because CMake 3.25 would
# apply CXX_STANDARD to nvcc too, and cannot. Grey is defined without fused multiply-adds.
add_library(gridlens_options INTERFACE)
target_include_directories(gridlens_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(gridlens_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-std=c++20;-ffp-contract=off;-fno-math-errno;-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--expt-relaxed-constexpr;-Xcompiler=-Wall,-Wextra>")
if(GRIDLENS_WERROR)
  target_compile_options(gridlens_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Werror>" "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
endif()

# For code that touches no pixels, where -O3 would only cost time to compile.
function(optimise_lightly target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

add_subdirectory(assets)
add_subdirectory(gpu)
add_subdirectory(ui)
add_subdirectory(app)

include(assets/install.cmake)

if(GRIDLENS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
