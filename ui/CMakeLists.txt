add_library(gridlens_ui STATIC
  canvas.cpp file_dialog.cpp filters_panel.cpp grid_overlay.cpp kernel_panel.cpp layout.cpp menu.cpp
  picture_shader.cpp status_bar.cpp texture.cpp theme.cpp timing_overlay.cpp transform.cpp
  widgets.cpp window.cpp)
target_include_directories(gridlens_ui SYSTEM PRIVATE ${imgui_INCLUDEDIR}/backends)
target_link_libraries(gridlens_ui PUBLIC gridlens_core
                      PRIVATE gridlens_assets PkgConfig::imgui glfw glad ${CMAKE_DL_LIBS})
