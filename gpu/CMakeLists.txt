include(filters/list.cmake)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.cpp analysis/*.cpp)
add_library(gridlens_core STATIC ${core_sources} filters/list.cpp ${filter_descriptions})
target_include_directories(gridlens_core PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(gridlens_core PUBLIC gridlens_options Boost::headers fmt::fmt PRIVATE gridlens_assets TBB::tbb)
precompile(gridlens_core <tbb/parallel_for.h>)
compile_by_folder(gridlens_core)

file(GLOB cpu_sources CONFIGURE_DEPENDS backends/cpu/*.cpp)
add_library(gridlens_cpu STATIC ${cpu_sources} ${filter_cpu_kernels})
target_link_libraries(gridlens_cpu PUBLIC gridlens_core PkgConfig::hwy PRIVATE TBB::tbb)
# Highway compiles each kernel once for each instruction set. These are left out: the later
# variants of AVX-512 add nothing that they use, SSSE3 without SSE4 is too rare to be worth its
# compiling, and the float kernels suit no scalable vectors.
target_compile_definitions(gridlens_cpu PUBLIC
  "HWY_DISABLED_TARGETS=((HWY_AVX3-1)|HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
target_precompile_headers(gridlens_cpu REUSE_FROM gridlens_core)

# What makes compiled CUDA call the simulator at each access and each basic block. GCC is also kept
# from splitting a pixel's load, and from moving code out of the source's order.
set(watching_GNU -fsanitize=thread -fsanitize-coverage=trace-pc --param=tsan-distinguish-volatile=1
    --param=tsan-instrument-func-entry-exit=0 -fno-tree-sra -fno-thread-jumps -fno-tree-dominator-opts
    -fno-tree-ch -fno-reorder-blocks -fno-defer-pop -fexpensive-optimizations -Wno-tsan)
set(watching_Clang -fsanitize=thread -fsanitize-coverage=trace-pc,no-prune -fno-sanitize-thread-func-entry-exit
    -fno-optimize-sibling-calls -gdwarf-aranges "SHELL:-mllvm -tsan-distinguish-volatile"
    "SHELL:-mllvm -tsan-instrument-read-before-write")
foreach(compiler GNU Clang)
  string(REPLACE "SHELL:" "" flags "${watching_${compiler}}")
  string(REPLACE ";" " " flags "${flags}")
  set_property(SOURCE backends/sim/compiler/compiler.cpp APPEND PROPERTY COMPILE_DEFINITIONS
               "GRIDLENS_WATCHING_${compiler}=\"${flags}\"")
endforeach()

# The teaching kernels as the simulator traces them. It is built into the program with the assets.
add_library(gridlens_traced MODULE backends/sim/traced_kernels.cpp)
target_link_libraries(gridlens_traced PRIVATE gridlens_options)
target_include_directories(gridlens_traced PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(gridlens_traced PRIVATE -O1 -g1 -ffile-prefix-map=${PROJECT_SOURCE_DIR}=.
                       ${watching_${CMAKE_CXX_COMPILER_ID}})
# Its operations are counted in its disassembly, where an inlined rounding would look like a sum.
target_compile_options(gridlens_traced PRIVATE -fno-builtin-rintf -fno-builtin-ceilf)
add_custom_command(TARGET gridlens_traced POST_BUILD BYPRODUCTS traced.listing
  COMMAND ${CMAKE_OBJDUMP} -d --no-show-raw-insn $<TARGET_FILE_NAME:gridlens_traced> > traced.listing)

file(GLOB_RECURSE sim_sources CONFIGURE_DEPENDS backends/sim/*.cpp)
list(FILTER sim_sources EXCLUDE REGEX "/traced_kernels.cpp$")
add_library(gridlens_sim STATIC ${sim_sources})
target_link_libraries(gridlens_sim
  PUBLIC gridlens_core
  PRIVATE gridlens_assets gridlens_cpu Boost::context PkgConfig::dwarf PkgConfig::glib TBB::tbb
          ${CMAKE_DL_LIBS})
target_link_options(gridlens_sim INTERFACE LINKER:--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/backends/sim/exports.list)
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
foreach(architecture IN LISTS named_gpus)
  set(table ${CMAKE_CURRENT_BINARY_DIR}/registers_${architecture}.inc)
  add_custom_command(
    OUTPUT ${table}
    COMMAND ${CMAKE_COMMAND} -DNVCC=${CMAKE_CUDA_COMPILER} -DARCHITECTURE=${architecture}
            -DROOT=${PROJECT_SOURCE_DIR} -DGENERATED=${CMAKE_CURRENT_BINARY_DIR} -DOUTPUT=${table}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/backends/cuda/registers.cmake
    DEPENDS ${filter_teaching_kernels} filters/common/teaching_support.cuh
            core/pixels/arithmetic.hpp backends/cuda/launch_teaching.cu backends/cuda/registers.cmake
    VERBATIM)
  list(APPEND register_tables ${table})
  string(APPEND includes "#include \"registers_${architecture}.inc\"\n")
endforeach()
file(CONFIGURE OUTPUT registers.inc CONTENT "${includes}")
add_custom_target(gridlens_registers DEPENDS ${register_tables})
add_dependencies(generated gridlens_registers)

file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS backends/cuda/*.cpp backends/cuda/*.cu)
list(FILTER cuda_sources EXCLUDE REGEX "/no_cuda.cpp$")
add_library(gridlens_cuda STATIC ${cuda_sources} ${filter_cuda_kernels})
# Tuned kernels share arithmetic with the CPU, and must give the same bits: they fuse a multiply and
# an add only where they say so. A spilled register is a warning, and so fails a strict build.
set_source_files_properties(${filter_cuda_kernels} PROPERTIES COMPILE_OPTIONS "--fmad=false;-Xptxas=--warn-on-spills")
if(GRIDLENS_WERROR AND NOT GRIDLENS_ALL_GPUS)
  # These are close to their limits, which are others on the cards that students own.
  set_property(SOURCE filters/blur/tuned.cu filters/gaussian/tuned.cu APPEND PROPERTY COMPILE_OPTIONS
               -gencode=arch=compute_75,code=sm_75 "-gencode=arch=compute_86,code=[sm_86,sm_89]")
endif()
set_source_files_properties(backends/cuda/user_kernel/library.cpp PROPERTIES
                            COMPILE_DEFINITIONS GRIDLENS_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
add_dependencies(gridlens_cuda gridlens_registers)
set_target_properties(gridlens_cuda PROPERTIES CUDA_RUNTIME_LIBRARY Static)
target_compile_options(gridlens_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--threads=0>")
target_link_libraries(gridlens_cuda PUBLIC gridlens_core CUDA::cudart_static PRIVATE gridlens_assets)

