add_library(gridlens_io STATIC
  io/balloons.cpp io/bmp.cpp io/fields.cpp io/files.cpp io/pictures.cpp io/pnm.cpp
  io/recordings.cpp io/samples.cpp io/scenes.cpp io/vips_codecs.cpp)
target_link_libraries(gridlens_io
  PUBLIC gridlens_assets gridlens_core nlohmann_json::nlohmann_json
  PRIVATE PkgConfig::vips PkgConfig::stb TBB::tbb tomlplusplus::tomlplusplus)

add_library(gridlens_app STATIC
  backends.cpp bench.cpp bench_texture.cpp benchmark.cpp command_line.cpp documents.cpp info.cpp
  launch.cpp measurements.cpp plot.cpp presenter.cpp render.cpp session.cpp state_report.cpp
  studies.cpp sweep.cpp trace.cpp view.cpp worker.cpp)
target_compile_definitions(gridlens_app PRIVATE GRIDLENS_VERSION="${PROJECT_VERSION}")
target_link_libraries(gridlens_app
  PUBLIC gridlens_io gridlens_ui gridlens_cpu gridlens_cuda gridlens_sim
  PRIVATE CLI11::CLI11 Threads::Threads)

add_executable(gridlens main.cpp)
target_link_libraries(gridlens PRIVATE gridlens_app)

add_subdirectory(peers)
