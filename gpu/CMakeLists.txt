add_library(gridlens_core STATIC
  core/backend.cpp core/errors.cpp core/float64.cpp
  core/image.cpp core/ladders.cpp core/launch.cpp core/occupancy.cpp
  core/parameters.cpp core/parse.cpp core/plan.cpp core/reference.cpp core/replay.cpp
  core/shapes.cpp core/sweep.cpp core/trace.cpp core/warps.cpp)
target_link_libraries(gridlens_core PUBLIC gridlens_options Boost::headers fmt::fmt PRIVATE TBB::tbb)

add_library(gridlens_cpu STATIC
  cpu/bc1.cpp cpu/blur.cpp cpu/convert.cpp cpu/cpu_backend.cpp cpu/float_blur.cpp cpu/floats.cpp cpu/histogram.cpp
  cpu/point.cpp cpu/pool.cpp cpu/principal_axis.cpp cpu/runner.cpp)
target_link_libraries(gridlens_cpu PUBLIC gridlens_core PkgConfig::hwy PRIVATE TBB::tbb)

add_library(gridlens_lab STATIC
  lab/diagnosis.cpp lab/evidence.cpp lab/exercises.cpp lab/grey_causes.cpp lab/grey_fit.cpp
  lab/grid_causes.cpp lab/guards.cpp lab/index_causes.cpp lab/source.cpp lab/unwritten.cpp
  lab/window_causes.cpp lab/window_mean.cpp)
target_link_libraries(gridlens_lab PUBLIC gridlens_core PRIVATE gridlens_assets gridlens_cpu)

add_library(gridlens_sim STATIC
  sim/kernels.cpp sim/sim_backend.cpp sim/threads.cpp sim/tracing.cpp
  sim/own/core.cpp sim/own/host.cpp sim/own/module.cpp sim/own/watch.cpp)
target_link_libraries(gridlens_sim
  PUBLIC gridlens_lab
  PRIVATE gridlens_assets gridlens_cpu Boost::context PkgConfig::glib TBB::tbb ${CMAKE_DL_LIBS})

if(GRIDLENS_HAS_CUDA)
  set(registers ${CMAKE_CURRENT_BINARY_DIR}/registers.inc)
  file(GLOB teaching_kernels CONFIGURE_DEPENDS kernels/*.cuh)
  add_custom_command(
    OUTPUT ${registers}
    COMMAND ${CMAKE_COMMAND} -DNVCC=${CMAKE_CUDA_COMPILER} -DROOT=${PROJECT_SOURCE_DIR}
            -DOUTPUT=${registers} -P ${CMAKE_CURRENT_SOURCE_DIR}/cuda/registers.cmake
    DEPENDS ${teaching_kernels} core/arithmetic.hpp cuda/launch_teaching.cu cuda/registers.cmake
            cuda/teaching_memory.cuh
    VERBATIM)
  add_custom_target(gridlens_registers DEPENDS ${registers})
  add_dependencies(generated gridlens_registers)

  add_library(gridlens_cuda STATIC
    cuda/cuda_backend.cpp cuda/devices.cpp cuda/handles.cpp cuda/interop.cpp cuda/kernel_use.cpp
    cuda/nvrtc.cpp cuda/own_host.cpp
    cuda/recorder.cpp cuda/source_texture.cpp cuda/histogram.cu cuda/launch_general.cu
    cuda/launch_blur.cu cuda/launch_slice.cu cuda/launch_teaching.cu cuda/launch_tuned.cu)
  # The general kernels share their arithmetic with the CPU, and must give the same bits.
  set_source_files_properties(cuda/launch_general.cu PROPERTIES
                              COMPILE_OPTIONS --fmad=false)
  set_source_files_properties(cuda/nvrtc.cpp PROPERTIES
                              COMPILE_DEFINITIONS GRIDLENS_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
  add_dependencies(gridlens_cuda gridlens_registers)
  target_include_directories(gridlens_cuda PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  set_target_properties(gridlens_cuda PROPERTIES CUDA_RUNTIME_LIBRARY Static)
  target_compile_options(gridlens_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--threads=0>")
  target_link_libraries(gridlens_cuda PUBLIC CUDA::cudart_static)
else()
  add_library(gridlens_cuda STATIC cuda/no_cuda.cpp)
endif()
target_link_libraries(gridlens_cuda PUBLIC gridlens_lab)
