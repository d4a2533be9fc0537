add_library(gridlens_core STATIC
  core/backend.cpp core/image.cpp core/launch.cpp core/parameters.cpp core/parse.cpp core/plan.cpp
  core/reference.cpp core/shapes.cpp)
target_link_libraries(gridlens_core PUBLIC gridlens_options fmt::fmt)

add_library(gridlens_cpu STATIC cpu/blur.cpp cpu/cpu_backend.cpp cpu/point.cpp cpu/pool.cpp)
target_link_libraries(gridlens_cpu PUBLIC gridlens_core PkgConfig::hwy PRIVATE TBB::tbb)

if(GRIDLENS_HAS_CUDA)
  add_library(gridlens_cuda STATIC
    cuda/cuda_backend.cpp cuda/devices.cpp cuda/handles.cpp cuda/interop.cpp
    cuda/launch_blur.cu cuda/launch_naive.cu cuda/launch_tuned.cu)
  set_target_properties(gridlens_cuda PROPERTIES CUDA_RUNTIME_LIBRARY Static)
  target_compile_options(gridlens_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--threads=0>")
  target_link_libraries(gridlens_cuda PUBLIC CUDA::cudart_static)
else()
  add_library(gridlens_cuda STATIC cuda/no_cuda.cpp)
endif()
target_link_libraries(gridlens_cuda PUBLIC gridlens_core)
