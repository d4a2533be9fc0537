add_library(gridlens_core STATIC
  core/backend.cpp core/errors.cpp core/float64.cpp
  core/image.cpp core/ladders.cpp core/launch.cpp core/occupancy.cpp
  core/parameters.cpp core/parse.cpp core/plan.cpp core/reference.cpp core/replay.cpp
  core/shapes.cpp core/sweep.cpp core/temporary.cpp core/trace.cpp core/warps.cpp)
target_link_libraries(gridlens_core PUBLIC gridlens_options Boost::headers fmt::fmt PRIVATE TBB::tbb)
precompile(gridlens_core <tbb/parallel_for.h>)

add_library(gridlens_cpu STATIC
  cpu/bc1.cpp cpu/blur.cpp cpu/convert.cpp cpu/cpu_backend.cpp cpu/float_blur.cpp cpu/floats.cpp cpu/histogram.cpp
  cpu/point.cpp cpu/pool.cpp cpu/principal_axis.cpp cpu/runner.cpp)
target_link_libraries(gridlens_cpu PUBLIC gridlens_core PkgConfig::hwy PRIVATE TBB::tbb)
# Highway compiles each kernel once for each instruction set. These are left out: the later
# variants of AVX-512 add nothing that they use, and the float kernels suit no scalable vectors.
target_compile_definitions(gridlens_cpu PUBLIC
  "HWY_DISABLED_TARGETS=((HWY_AVX3-1)|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
target_precompile_headers(gridlens_cpu REUSE_FROM gridlens_core)

add_library(gridlens_lab STATIC
  lab/diagnosis.cpp lab/evidence.cpp lab/exercises.cpp lab/grey_causes.cpp lab/grey_fit.cpp
  lab/grid_causes.cpp lab/guards.cpp lab/index_causes.cpp lab/source.cpp lab/unwritten.cpp
  lab/window_causes.cpp lab/window_mean.cpp)
target_link_libraries(gridlens_lab PUBLIC gridlens_core PRIVATE gridlens_assets gridlens_cpu)
target_precompile_headers(gridlens_lab REUSE_FROM gridlens_core)

add_library(gridlens_sim STATIC
  sim/kernels.cpp sim/sim_backend.cpp sim/threads.cpp sim/tracing.cpp
  sim/own/core.cpp sim/own/host.cpp sim/own/module.cpp sim/own/watch.cpp)
target_link_libraries(gridlens_sim
  PUBLIC gridlens_lab
  PRIVATE gridlens_assets gridlens_cpu Boost::context PkgConfig::glib TBB::tbb ${CMAKE_DL_LIBS})
precompile(gridlens_sim <tbb/parallel_for.h>)

# A program links gridlens_cuda. The tests also link one with this in its place.
add_library(gridlens_no_cuda STATIC cuda/no_cuda.cpp)
target_link_libraries(gridlens_no_cuda PUBLIC gridlens_lab PRIVATE ${CMAKE_DL_LIBS})
if(NOT GRIDLENS_HAS_CUDA)
  add_library(gridlens_cuda ALIAS gridlens_no_cuda)
  return()
endif()

# The teaching kernels' registers on each named GPU, for the occupancy of a card that is not here.
set(named_gpus 75 80 86 89 90 120)
keep_known_architectures(named_gpus)
file(GLOB teaching_kernels CONFIGURE_DEPENDS kernels/*.cuh)
foreach(architecture IN LISTS named_gpus)
  set(table ${CMAKE_CURRENT_BINARY_DIR}/registers_${architecture}.inc)
  add_custom_command(
    OUTPUT ${table}
    COMMAND ${CMAKE_COMMAND} -DNVCC=${CMAKE_CUDA_COMPILER} -DARCHITECTURE=${architecture}
            -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${table}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/cuda/registers.cmake
    DEPENDS ${teaching_kernels} core/arithmetic.hpp cuda/launch_teaching.cu cuda/registers.cmake
            cuda/teaching_memory.cuh
    VERBATIM)
  list(APPEND register_tables ${table})
  string(APPEND includes "#include \"registers_${architecture}.inc\"\n")
endforeach()
file(CONFIGURE OUTPUT registers.inc CONTENT "${includes}")
add_custom_target(gridlens_registers DEPENDS ${register_tables})
add_dependencies(generated gridlens_registers)

add_library(gridlens_cuda STATIC
  cuda/cuda_backend.cpp cuda/devices.cpp cuda/handles.cpp cuda/interop.cpp cuda/kernel_use.cpp
  cuda/library.cpp cuda/loaded_kernel.cpp cuda/nvrtc.cpp cuda/own_host.cpp
  cuda/recorder.cpp cuda/source_texture.cpp cuda/histogram.cu cuda/launch_general.cu
  cuda/launch_blur.cu cuda/launch_slice.cu cuda/launch_teaching.cu cuda/launch_tuned.cu)
# The general kernels share their arithmetic with the CPU, and must give the same bits.
set_source_files_properties(cuda/launch_general.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
set_source_files_properties(cuda/library.cpp PROPERTIES
                            COMPILE_DEFINITIONS GRIDLENS_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
add_dependencies(gridlens_cuda gridlens_registers)
target_include_directories(gridlens_cuda PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(gridlens_cuda PROPERTIES CUDA_RUNTIME_LIBRARY Static)
target_compile_options(gridlens_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--threads=0>")
target_link_libraries(gridlens_cuda PUBLIC gridlens_lab CUDA::cudart_static)

