file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(gridlens_ui STATIC ${sources})

# The filters that have a file of their own here.
file(STRINGS ${PROJECT_SOURCE_DIR}/gpu/filters/list names REGEX "^[a-z]")
foreach(name IN LISTS names)
  if(${CMAKE_CURRENT_SOURCE_DIR}/filters/${name}.cpp IN_LIST sources)
    string(APPEND views "GRIDLENS_FILTER(${name})\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT filter_views.inc CONTENT "${views}")

target_include_directories(gridlens_ui PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(gridlens_ui SYSTEM PRIVATE ${imgui_INCLUDEDIR}/backends)
target_link_libraries(gridlens_ui
  PUBLIC gridlens_core
  PRIVATE gridlens_assets PkgConfig::glib PkgConfig::imgui PkgConfig::letters PkgConfig::stb glfw glad
          ${CMAKE_DL_LIBS})
precompile(gridlens_ui <imgui.h> <ui/state/state.hpp>)
optimise_lightly(gridlens_ui)
compile_by_folder(gridlens_ui)
# Each filter's file has the same names as the next one's.
list(FILTER sources INCLUDE REGEX /ui/filters/)
set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
