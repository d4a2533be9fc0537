add_library(gridlens_ui STATIC
  canvas.cpp code.cpp compare_tab.cpp file_dialog.cpp filters_panel.cpp grid_overlay.cpp
  grid_view.cpp inspector.cpp kernel_panel.cpp launch_tab.cpp layout.cpp lesson_bar.cpp
  memory_tab.cpp menu.cpp occupancy_tab.cpp picture_shader.cpp replay_overlay.cpp replay_tab.cpp
  source_tab.cpp state.cpp status_bar.cpp sweep_tab.cpp texture.cpp theme.cpp thread_card.cpp
  timing_overlay.cpp transform.cpp warps_tab.cpp widgets.cpp window.cpp)
target_include_directories(gridlens_ui SYSTEM PRIVATE ${imgui_INCLUDEDIR}/backends)
target_link_libraries(gridlens_ui PUBLIC gridlens_core
                      PRIVATE gridlens_assets PkgConfig::imgui glfw glad ${CMAKE_DL_LIBS})
