add_library(gridlens_ui STATIC
  actions.cpp canvas.cpp code.cpp colour_plot.cpp compare_tab.cpp comparison.cpp draft.cpp
  error_view.cpp file_dialog.cpp file_list.cpp filters_panel.cpp fonts.cpp grid_overlay.cpp grid_view.cpp
  histogram_overlay.cpp inspector.cpp kernel_panel.cpp keyboard.cpp keys_sheet.cpp
  lab_editor.cpp lab_findings.cpp lab_tab.cpp launch_tab.cpp
  layer_bar.cpp layout.cpp lesson_bar.cpp memory_tab.cpp menu.cpp numbers_panel.cpp numbers_tab.cpp
  occupancy_tab.cpp picture_shader.cpp replay_overlay.cpp replay_tab.cpp sheet.cpp source_tab.cpp
  state.cpp status_bar.cpp strip.cpp sweep_tab.cpp text.cpp texture.cpp theme.cpp thread_card.cpp
  thumbnails.cpp timing_overlay.cpp transform.cpp values_overlay.cpp warps_tab.cpp widgets.cpp
  window.cpp)
target_include_directories(gridlens_ui SYSTEM PRIVATE ${imgui_INCLUDEDIR}/backends)
target_link_libraries(gridlens_ui
  PUBLIC gridlens_lab
  PRIVATE gridlens_assets PkgConfig::glib PkgConfig::imgui PkgConfig::letters PkgConfig::stb glfw glad
          ${CMAKE_DL_LIBS})
precompile(gridlens_ui <imgui.h> <ui/state.hpp>)
optimise_lightly(gridlens_ui)
