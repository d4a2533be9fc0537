file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS io/*.cpp)
add_library(gridlens_io STATIC ${io_sources})
target_link_libraries(gridlens_io
  PUBLIC gridlens_assets gridlens_core nlohmann_json::nlohmann_json PkgConfig::glib
  PRIVATE GIF::GIF PkgConfig::codecs PkgConfig::exiv2 PkgConfig::exr PkgConfig::gio PkgConfig::jpeg
          PkgConfig::lcms PkgConfig::stb PkgConfig::tiff PkgConfig::vips TBB::tbb
          tomlplusplus::tomlplusplus)
precompile(gridlens_io <tbb/parallel_for.h>)

add_library(gridlens_app STATIC
  aids.cpp backends.cpp bench.cpp bench_opening.cpp bench_source.cpp bench_texture.cpp benchmark.cpp check.cpp
  command_line.cpp documents.cpp documents_scenes.cpp exports.cpp flags.cpp gallery.cpp gauges.cpp info.cpp
  interrupts.cpp render_paths.cpp results.cpp standard_error.cpp
  launch.cpp measurements.cpp player.cpp plot.cpp preloader.cpp presenter.cpp progress_bar.cpp render.cpp session.cpp
  state_report.cpp studies.cpp sweep.cpp thumbnailer.cpp trace.cpp view.cpp watcher.cpp worker.cpp
  lab/channel.cpp lab/console.cpp lab/kernel_process.cpp lab/marker.cpp lab/own_kernel.cpp
  lab/workbench.cpp lab/worker_main.cpp)
target_compile_definitions(gridlens_app PRIVATE GRIDLENS_VERSION="${PROJECT_VERSION}")
target_link_libraries(gridlens_app
  PUBLIC gridlens_io gridlens_ui gridlens_cpu gridlens_sim
  PRIVATE CLI11::CLI11 Threads::Threads)
precompile(gridlens_app <future> <nlohmann/json.hpp> <ui/state.hpp>)
optimise_lightly(gridlens_app)

add_executable(gridlens main.cpp)
target_link_libraries(gridlens PRIVATE gridlens_app gridlens_cuda)

add_subdirectory(peers)
