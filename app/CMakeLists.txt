file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS io/*.cpp documents/*.cpp)
add_library(gridlens_io STATIC ${io_sources})
target_link_libraries(gridlens_io
  PUBLIC gridlens_assets gridlens_core nlohmann_json::nlohmann_json PkgConfig::glib
  PRIVATE GIF::GIF PkgConfig::codecs PkgConfig::exiv2 PkgConfig::exr PkgConfig::gio PkgConfig::jpeg
          PkgConfig::lcms PkgConfig::stb PkgConfig::tiff PkgConfig::vips TBB::tbb
          tomlplusplus::tomlplusplus)
precompile(gridlens_io <tbb/parallel_for.h>)
# It is compiled file by file, since the fuzzer puts instrumented readers in the place of some.

file(GLOB diagnosis_sources CONFIGURE_DEPENDS lab/diagnosis/*.cpp)
add_library(gridlens_diagnosis STATIC ${diagnosis_sources})
target_link_libraries(gridlens_diagnosis PUBLIC gridlens_core PRIVATE gridlens_cpu)
target_precompile_headers(gridlens_diagnosis REUSE_FROM gridlens_core)
compile_by_folder(gridlens_diagnosis)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^(io/|documents/|lab/diagnosis/|bench/peers/|main.cpp)")
add_library(gridlens_app STATIC ${sources})
target_compile_definitions(gridlens_app PRIVATE GRIDLENS_VERSION="${PROJECT_VERSION}")
target_link_libraries(gridlens_app
  PUBLIC gridlens_diagnosis gridlens_io gridlens_ui gridlens_cpu gridlens_sim
  PRIVATE CLI11::CLI11 Threads::Threads)
precompile(gridlens_app <future> <nlohmann/json.hpp> <app/viewer/viewer_state.hpp>)
optimise_lightly(gridlens_app)
compile_by_folder(gridlens_app)

add_executable(gridlens main.cpp)
target_link_libraries(gridlens PRIVATE gridlens_app gridlens_cuda)

add_subdirectory(bench/peers)
