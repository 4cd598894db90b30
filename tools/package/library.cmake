# Installs the core, its codec, the endpoint's header, and their CMake package.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set_target_properties(wsfuzz_core PROPERTIES EXPORT_NAME core)
set_target_properties(wsfuzz_endpoint_interface PROPERTIES EXPORT_NAME endpoint)
install(TARGETS wsfuzz_core wsfuzz_endpoint_interface EXPORT wsfuzz
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY core/include/ fuzz/endpoints/include/ TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/wsfuzz)
set(version_file ${PROJECT_BINARY_DIR}/wsfuzzConfigVersion.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMinorVersion)
install(FILES ${version_file} ${CMAKE_CURRENT_LIST_DIR}/wsfuzzConfig.cmake
              fuzz/endpoints/wsfuzz_adapter.cmake
              fuzz/endpoints/wsfuzz_instrument.cmake
        DESTINATION ${package_folder})
install(EXPORT wsfuzz NAMESPACE wsfuzz:: FILE wsfuzzTargets.cmake
        DESTINATION ${package_folder})

# In a file of its own, so that a project without zlib can still find the rest.
if(TARGET wsfuzz_zlib)
  set_target_properties(wsfuzz_zlib PROPERTIES EXPORT_NAME zlib)
  install(TARGETS wsfuzz_zlib EXPORT wsfuzz_zlib)
  install(EXPORT wsfuzz_zlib NAMESPACE wsfuzz:: FILE wsfuzzZlibTargets.cmake
          DESTINATION ${package_folder})
endif()
