find_package(GTest REQUIRED)
find_package(X11 REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
if(NOT GRIDLENS_HAS_CUDA)
  list(FILTER sources EXCLUDE REGEX "/(gpu_memory|occupancy_calculator)_test.cpp$")
endif()
add_executable(gridlens_tests ${sources})
target_link_libraries(gridlens_tests
  PRIVATE gridlens_app gridlens_cuda PkgConfig::exr PkgConfig::stb PkgConfig::tiff PkgConfig::vips X11::X11
          GTest::gmock GTest::gtest_main)
target_compile_definitions(gridlens_tests PRIVATE GRIDLENS_SOURCE="${PROJECT_SOURCE_DIR}")
precompile(gridlens_tests <random> <boost/container/static_vector.hpp> <gmock/gmock.h> <nlohmann/json.hpp>)
optimise_lightly(gridlens_tests)
compile_by_folder(gridlens_tests)
# fuzz/run builds it with clang. Here it is only kept compiling.
add_library(gridlens_fuzz OBJECT fuzz/readers.cpp)
target_link_libraries(gridlens_fuzz PRIVATE gridlens_core)

# The program as a build without nvcc makes it, and a library for it to take for NVIDIA's driver.
add_executable(gridlens-no-cuda ../app/main.cpp)
target_link_libraries(gridlens-no-cuda PRIVATE gridlens_app gridlens_no_cuda)
file(CONFIGURE OUTPUT mock_driver.c CONTENT "int mock_driver;\n")
add_library(mock_driver MODULE ${CMAKE_CURRENT_BINARY_DIR}/mock_driver.c)
set_target_properties(mock_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/mock-driver)

add_dependencies(gridlens_tests gridlens gridlens-no-cuda mock_driver)
gtest_discover_tests(gridlens_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
