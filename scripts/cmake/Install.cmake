# What `cmake --install` and CPack lay out. The wheel and the image take the component `programs` alone.

set(programs gluepot-server gluepot)
set_target_properties(${programs} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${programs} DESTINATION bin COMPONENT programs)

if(LINUX)
  foreach(program IN LISTS programs)
    set_target_properties(${program} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/gluepot")
    # Unlike the newer RUNPATH, an RPATH also serves the libraries that bundled libraries need.
    target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
    list(APPEND program_files $<TARGET_FILE:${program}>)
  endforeach()

  gluepot_dependency_files(dependency_files)
  # These two have headers only, so no library file stands for them.
  list(APPEND dependency_files ${CLI11_CONFIG} ${Boost_CONFIG})
  install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/BundleLibraries.cmake
    CODE "gluepot_bundle_libraries([[${program_files}]] [[${dependency_files}]]
      [[${PROJECT_BINARY_DIR}/THIRD-PARTY-NOTICES]])"
    COMPONENT programs)
endif()

# The C++ client, as gluepot::client. Its headers keep their paths, under a folder of their own.
foreach(part IN ITEMS client errors generated grpc_error messages settings)
  set_target_properties(gluepot_${part} PROPERTIES EXPORT_NAME ${part})
  install(TARGETS gluepot_${part} EXPORT gluepot-targets
    ARCHIVE DESTINATION lib COMPONENT library INCLUDES DESTINATION include/gluepot)
endforeach()
install(FILES proto/glue_error.h proto/status_macros.h DESTINATION include/gluepot/proto COMPONENT library)
install(DIRECTORY client/library DESTINATION include/gluepot/client COMPONENT library FILES_MATCHING PATTERN *.h)
install(DIRECTORY ${PROJECT_BINARY_DIR}/generated/gluepot/v1 DESTINATION include/gluepot/gluepot COMPONENT library
  FILES_MATCHING PATTERN *.h)
install(DIRECTORY proto/gluepot/v1 DESTINATION share/gluepot/proto/gluepot COMPONENT library)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(gluepot-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT gluepot-targets NAMESPACE gluepot:: DESTINATION lib/cmake/gluepot COMPONENT library)
install(FILES scripts/cmake/gluepot-config.cmake ${PROJECT_BINARY_DIR}/gluepot-config-version.cmake
  DESTINATION lib/cmake/gluepot COMPONENT library)

string(TOLOWER ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_SYSTEM_NAME)
set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
include(CPack)
