file(GLOB_RECURSE protos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.proto)
set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

# The names that every generated file defines for itself, which must differ for several to be compiled at once. A later
# Protobuf may have more, so its files are compiled one by one. Its config gives 7.36 as 36.
set(private_names schemas file_default_instances file_message_globals file_reflection_data _static_init2_)
set(first_unknown_protobuf 36)

# Messages only. Both services are driven from their descriptors, so no gRPC stubs are generated.
foreach(proto IN LISTS protos)
  string(REGEX REPLACE "\\.proto$" ".pb" stem ${generated}/${proto})
  add_custom_command(
    OUTPUT ${stem}.cc ${stem}.h
    COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${generated} ${proto}
    DEPENDS ${proto})
  list(APPEND message_sources ${stem}.cc)

  # The messages that work by reflection are not worth optimising fully.
  file(STRINGS ${proto} is_cold REGEX "optimize_for = CODE_SIZE")
  set(batch hot)
  if(is_cold)
    set(batch cold)
  endif()
  string(MAKE_C_IDENTIFIER ${proto} id)
  list(TRANSFORM private_names REPLACE ".+" "#define \\0 \\0${id}\n" OUTPUT_VARIABLE rename)
  list(TRANSFORM private_names REPLACE ".+" "#undef \\0\n" OUTPUT_VARIABLE restore)
  string(APPEND ${batch}_text "#include \"${stem}.h\"\n" ${rename} "#include \"${stem}.cc\"\n" ${restore})
endforeach()
if(CMAKE_UNITY_BUILD AND Protobuf_VERSION VERSION_LESS first_unknown_protobuf)
  set_source_files_properties(${message_sources} PROPERTIES HEADER_FILE_ONLY ON)
  foreach(batch hot cold)
    file(CONFIGURE OUTPUT ${generated}/${batch}_messages.cc CONTENT "${${batch}_text}")
    list(APPEND message_sources ${generated}/${batch}_messages.cc)
  endforeach()
  set_source_files_properties(${generated}/cold_messages.cc PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
endif()
add_library(gluepot_generated STATIC ${message_sources})
target_include_directories(gluepot_generated SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
target_link_libraries(gluepot_generated PUBLIC protobuf::libprotobuf)
set_target_properties(gluepot_generated PROPERTIES UNITY_BUILD OFF)
# Services are found by name, so no symbol would keep the linker from dropping their descriptors.
add_library(gluepot_messages INTERFACE)
target_link_libraries(gluepot_messages INTERFACE $<LINK_LIBRARY:WHOLE_ARCHIVE,$<TARGET_NAME:gluepot_generated>>)

gluepot_library(gluepot_errors support PRIVATE $<BUILD_INTERFACE:absl::random_random> PkgConfig::UTF8PROC $<BUILD_INTERFACE:simdjson::simdjson>)
target_sources(gluepot_errors PRIVATE glue_error.cc)
# Objects of their own, which the C++ library's users never link, so that they need no further library.
set_source_files_properties(support/utf8.cc support/uuid.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
gluepot_library(gluepot_codec codec gluepot_errors gluepot_messages PRIVATE simdjson::simdjson)
gluepot_library(gluepot_fixture_files fixture_files gluepot_codec ZLIB::ZLIB)
gluepot_library(gluepot_grpc_error grpc_error gluepot_errors gluepot_messages gRPC::grpc++)
