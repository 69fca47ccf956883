# The properties in which an imported target names library files.
set(gluepot_library_properties
  IMPORTED_LOCATION IMPORTED_LOCATION_NONE IMPORTED_LOCATION_RELEASE IMPORTED_LOCATION_RELWITHDEBINFO
  INTERFACE_LINK_LIBRARIES)

# Points each library that was found at the static archive beside it, if there is one. Loading some sixty shared
# libraries would be a third of the server's start. The gRPC port has no TLS, so gRPC's archives without it serve.
function(gluepot_prefer_static_dependencies)
  # These three must all be static or all shared, or a program would have two copies of one.
  get_target_property(protobuf protobuf::libprotobuf LOCATION)
  get_filename_component(folder ${protobuf} DIRECTORY)
  foreach(name IN ITEMS grpc++_unsecure protobuf absl_base)
    if(NOT EXISTS ${folder}/lib${name}.a)
      return()
    endif()
  endforeach()

  get_directory_property(targets IMPORTED_TARGETS)
  foreach(target IN LISTS targets)
    foreach(property IN LISTS gluepot_library_properties)
      get_target_property(items ${target} ${property})
      if(NOT items)
        continue()
      endif()
      set(chosen "")
      foreach(item IN LISTS items)
        string(REGEX REPLACE "\\.so[.0-9]*$" ".a" archive "${item}")
        string(REGEX REPLACE "/(libgrpc(\\+\\+)?)\\.a$" "/\\1_unsecure.a" archive "${archive}")
        if(EXISTS "${archive}")
          list(APPEND chosen "${archive}")
        else()
          list(APPEND chosen "${item}")
        endif()
      endforeach()
      set_property(TARGET ${target} PROPERTY ${property} "${chosen}")
    endforeach()
  endforeach()
  # An archive does not name what it needs, and Debian 13's libcrypto compresses.
  target_link_libraries(OpenSSL::Crypto INTERFACE $<LINK_ONLY:ZLIB::ZLIB> $<LINK_ONLY:PkgConfig::CODECS>)
  add_link_options(LINKER:--as-needed)
endfunction()

# Sets OUT to the files of all libraries that were found.
function(gluepot_dependency_files out)
  get_directory_property(targets IMPORTED_TARGETS)
  foreach(target IN LISTS targets)
    foreach(property IN LISTS gluepot_library_properties)
      get_target_property(items ${target} ${property})
      list(APPEND files ${items})
    endforeach()
  endforeach()
  list(FILTER files INCLUDE REGEX "^/.*\\.(a|so[.0-9]*)$")
  set(${out} ${files} PARENT_SCOPE)
endfunction()
