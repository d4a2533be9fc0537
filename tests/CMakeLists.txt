find_package(GTest REQUIRED)
find_package(X11 REQUIRED)
include(GoogleTest)

add_executable(gridlens_tests
  backend_test.cpp browsing_test.cpp classroom_test.cpp colour_line_test.cpp colour_tag_test.cpp
  commands_test.cpp depth_test.cpp diagnosis_test.cpp documents_test.cpp draft_test.cpp floats_test.cpp
  formats_test.cpp guards_test.cpp lab_causes_test.cpp lab_faults_test.cpp lab_window_test.cpp launches_test.cpp
  measuring_test.cpp numbers_test.cpp parameters_test.cpp pictures_test.cpp plan_test.cpp
  preferences_test.cpp reference_test.cpp resources_test.cpp sampling_test.cpp trace_test.cpp
  transform_test.cpp viewing_test.cpp window_test.cpp
  animations.cpp desktop.cpp general.cpp process.cpp support.cpp viewer.cpp)
target_link_libraries(gridlens_tests
  PRIVATE gridlens_app PkgConfig::stb PkgConfig::tiff PkgConfig::vips X11::X11 GTest::gmock GTest::gtest_main)
if(GRIDLENS_HAS_CUDA)
  target_sources(gridlens_tests PRIVATE gpu_memory_test.cpp occupancy_calculator_test.cpp)
endif()
# fuzz/run builds it with clang. Here it is only kept compiling.
add_library(gridlens_fuzz OBJECT fuzz/readers.cpp)
target_link_libraries(gridlens_fuzz PRIVATE gridlens_core)
add_dependencies(gridlens_tests gridlens)
gtest_discover_tests(gridlens_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
