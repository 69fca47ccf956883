# find_package(gluepot) defines gluepot::client. It needs the gRPC, Protobuf and Abseil that it was built with.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(absl CONFIG)
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_dependency(Protobuf MODULE)
endif()
find_dependency(gRPC CONFIG)
find_dependency(PkgConfig)
pkg_check_modules(UTF8PROC REQUIRED QUIET IMPORTED_TARGET libutf8proc)

include(${CMAKE_CURRENT_LIST_DIR}/gluepot-targets.cmake)
