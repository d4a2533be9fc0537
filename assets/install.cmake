# `cmake --install` and the Debian package. The fonts and the lessons are inside the program.
include(GNUInstallDirs)

install(TARGETS gridlens)
install(FILES assets/gridlens.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES assets/gridlens.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
# So that "Open With" lists it. A package, which is staged in DESTDIR, has dpkg's trigger for that.
install(CODE "
  if(NOT DEFINED ENV{DESTDIR} AND NOT CMAKE_INSTALL_PREFIX MATCHES _CPack_Packages)
    execute_process(COMMAND update-desktop-database
                    \"\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_DATADIR}/applications\")
  endif()")

# The lab's compiler. `make install` takes it along when it would otherwise go with the build
# folder, and the bundle always does.
if(GRIDLENS_HAS_CUDA)
  set(major ${CUDAToolkit_VERSION_MAJOR})
  cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${CUDAToolkit_LIBRARY_DIR} in_build_folder)
  if(NOT in_build_folder)
    set(only_if_asked EXCLUDE_FROM_ALL)
  endif()
  foreach(name libnvrtc.so.${major} libnvJitLink.so.${major}
               libnvrtc-builtins.so.${major}.${CUDAToolkit_VERSION_MINOR})
    file(REAL_PATH ${CUDAToolkit_LIBRARY_DIR}/${name} library)
    install(FILES ${library} RENAME ${name} DESTINATION lib/gridlens
            COMPONENT nvrtc OPTIONAL ${only_if_asked})
  endforeach()
  set_target_properties(gridlens PROPERTIES INSTALL_RPATH $ORIGIN/../lib/gridlens)
endif()

install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN figures EXCLUDE)
# Copies of the lessons, to write one's own from.
install(DIRECTORY assets/lessons DESTINATION ${CMAKE_INSTALL_DATADIR}/gridlens)
foreach(font inter dejavu-core)
  install(FILES /usr/share/doc/fonts-${font}/copyright TYPE DOC RENAME copyright.fonts-${font} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The gridlens developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Image viewer with live GPU filters")
set(CPACK_PACKAGE_DESCRIPTION
    "Blurs, greys and transposes pictures with CUDA or, without an NVIDIA card,
on the CPU. Overlays and lessons show the grid and blocks of each launch.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is opened or run later, and so is not found among the program's libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, shared-mime-info, xclip")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "g++, libgl1-mesa-dri, fonts-dejavu-core, fonts-noto-cjk | fonts-droid-fallback")
include(CPack)
