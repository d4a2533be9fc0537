file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.cpp analysis/*.cpp)
add_library(gridlens_core STATIC ${core_sources})
target_link_libraries(gridlens_core PUBLIC gridlens_options Boost::headers fmt::fmt PRIVATE gridlens_assets TBB::tbb)
precompile(gridlens_core <tbb/parallel_for.h>)

add_library(gridlens_cpu STATIC
  backends/cpu/bc1.cpp backends/cpu/blur.cpp backends/cpu/convert.cpp backends/cpu/cpu_backend.cpp backends/cpu/float_blur.cpp backends/cpu/floats.cpp backends/cpu/histogram.cpp
  backends/cpu/point.cpp backends/cpu/pool.cpp backends/cpu/principal_axis.cpp backends/cpu/runner.cpp)
target_link_libraries(gridlens_cpu PUBLIC gridlens_core PkgConfig::hwy PRIVATE TBB::tbb)
# Highway compiles each kernel once for each instruction set. These are left out: the later
# variants of AVX-512 add nothing that they use, and the float kernels suit no scalable vectors.
target_compile_definitions(gridlens_cpu PUBLIC
  "HWY_DISABLED_TARGETS=((HWY_AVX3-1)|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
target_precompile_headers(gridlens_cpu REUSE_FROM gridlens_core)

add_library(gridlens_sim STATIC
  backends/sim/kernels.cpp backends/sim/sim_backend.cpp backends/sim/threads.cpp backends/sim/tracing.cpp
  backends/sim/user_kernel/core.cpp backends/sim/user_kernel/host.cpp backends/sim/user_kernel/module.cpp backends/sim/user_kernel/watch.cpp)
target_link_libraries(gridlens_sim
  PUBLIC gridlens_core
  PRIVATE gridlens_assets gridlens_cpu Boost::context PkgConfig::glib TBB::tbb ${CMAKE_DL_LIBS})
precompile(gridlens_sim <tbb/parallel_for.h>)

# A program links gridlens_cuda. The tests also link one with this in its place.
add_library(gridlens_no_cuda STATIC backends/cuda/no_cuda.cpp backends/cuda/user_kernel/guards.cpp)
target_link_libraries(gridlens_no_cuda PUBLIC gridlens_core PRIVATE ${CMAKE_DL_LIBS})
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
            -P ${CMAKE_CURRENT_SOURCE_DIR}/backends/cuda/registers.cmake
    DEPENDS ${teaching_kernels} core/pixels/arithmetic.hpp backends/cuda/launch_teaching.cu backends/cuda/registers.cmake
            backends/cuda/teaching_memory.cuh
    VERBATIM)
  list(APPEND register_tables ${table})
  string(APPEND includes "#include \"registers_${architecture}.inc\"\n")
endforeach()
file(CONFIGURE OUTPUT registers.inc CONTENT "${includes}")
add_custom_target(gridlens_registers DEPENDS ${register_tables})
add_dependencies(generated gridlens_registers)

add_library(gridlens_cuda STATIC
  backends/cuda/cuda_backend.cpp backends/cuda/devices.cpp backends/cuda/handles.cpp backends/cuda/interop.cpp backends/cuda/kernel_use.cpp
  backends/cuda/user_kernel/library.cpp backends/cuda/user_kernel/loaded_kernel.cpp backends/cuda/user_kernel/nvrtc.cpp backends/cuda/user_kernel/host.cpp
  backends/cuda/recorder.cpp backends/cuda/user_kernel/guards.cpp backends/cuda/source_texture.cpp backends/cuda/histogram.cu backends/cuda/launch_general.cu
  backends/cuda/launch_blur.cu backends/cuda/launch_slice.cu backends/cuda/launch_teaching.cu backends/cuda/launch_tuned.cu)
# The general kernels share their arithmetic with the CPU, and must give the same bits.
set_source_files_properties(backends/cuda/launch_general.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
set_source_files_properties(backends/cuda/user_kernel/library.cpp PROPERTIES
                            COMPILE_DEFINITIONS GRIDLENS_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
add_dependencies(gridlens_cuda gridlens_registers)
target_include_directories(gridlens_cuda PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(gridlens_cuda PROPERTIES CUDA_RUNTIME_LIBRARY Static)
target_compile_options(gridlens_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--threads=0>")
target_link_libraries(gridlens_cuda PUBLIC gridlens_core CUDA::cudart_static)

