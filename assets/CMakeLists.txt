# Builds files into the program: the fonts, the lessons, their recordings, the kernels' source, the lab's
# starters, and the simulator's headers and traced kernels.
file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     lab/*.cu lessons/*.toml recordings/*.json 
     ${PROJECT_SOURCE_DIR}/gpu/filters/*.cu ${PROJECT_SOURCE_DIR}/gpu/filters/*.cuh
     ${PROJECT_SOURCE_DIR}/gpu/backends/sim/cuda/*.hpp ${PROJECT_SOURCE_DIR}/gpu/core/user_kernel/signature.hpp)
list(TRANSFORM names PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
list(APPEND names font mono-font traced-kernels traced-listing)
list(APPEND paths ${GRIDLENS_FONT} ${GRIDLENS_MONO_FONT} ${PROJECT_BINARY_DIR}/gpu/libgridlens_traced.so
     ${PROJECT_BINARY_DIR}/gpu/traced.listing)

foreach(name path IN ZIP_LISTS names paths)
  string(MAKE_C_IDENTIFIER gridlens_${name} symbol)
  string(APPEND definitions "EMBED(${symbol}, \"${path}\")\n")
  string(APPEND entries "      Embedded{\"${name}\", {${symbol}, ${symbol}_size}},\n")
endforeach()
configure_file(embedded.cpp.in embedded.cpp @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
                            PROPERTIES OBJECT_DEPENDS "${paths}")

add_library(gridlens_assets STATIC ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
add_dependencies(gridlens_assets gridlens_traced)
target_link_libraries(gridlens_assets PUBLIC gridlens_options)
# ccache cannot see the files that the assembler takes in.
set_target_properties(gridlens_assets PROPERTIES CXX_COMPILER_LAUNCHER "")
