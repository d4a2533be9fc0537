file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(gridlens_ui STATIC ${sources})
target_include_directories(gridlens_ui SYSTEM PRIVATE ${imgui_INCLUDEDIR}/backends)
target_link_libraries(gridlens_ui
  PUBLIC gridlens_core
  PRIVATE gridlens_assets PkgConfig::glib PkgConfig::imgui PkgConfig::letters PkgConfig::stb glfw glad
          ${CMAKE_DL_LIBS})
precompile(gridlens_ui <imgui.h> <ui/state/state.hpp>)
optimise_lightly(gridlens_ui)
