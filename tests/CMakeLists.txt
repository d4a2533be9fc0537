find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(gridlens_tests
  backend_test.cpp support.cpp)
target_link_libraries(gridlens_tests PRIVATE gridlens_cpu gridlens_cuda GTest::gmock GTest::gtest_main)
gtest_discover_tests(gridlens_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
