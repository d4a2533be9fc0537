# `make bench` builds this twin of gridlens, with whichever peers are installed.
add_executable(gridlens-peers EXCLUDE_FROM_ALL main.cpp stb_dxt.cpp)
target_link_libraries(gridlens-peers PRIVATE gridlens_app gridlens_cuda PkgConfig::stb TBB::tbb)

if(GRIDLENS_HAS_CUDA)
  # NPP comes with a full toolkit; -DNPP_ROOT=FOLDER finds a separate one.
  find_path(NPP_INCLUDE npp.h HINTS ${NPP_ROOT}/include ${CUDAToolkit_INCLUDE_DIRS})
endif()
if(NPP_INCLUDE)
  message(STATUS "gridlens: the benchmark's peers include NPP")
  target_sources(gridlens-peers PRIVATE npp.cpp)
  target_include_directories(gridlens-peers SYSTEM PRIVATE ${NPP_INCLUDE})
  foreach(part IN ITEMS nppicc nppidei nppif nppig nppc)
    find_library(NPP_${part} ${part} REQUIRED HINTS ${NPP_ROOT}/lib ${CUDAToolkit_LIBRARY_DIR})
    target_link_libraries(gridlens-peers PRIVATE ${NPP_${part}})
  endforeach()
endif()
