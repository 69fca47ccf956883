# The benchmark's client. It is built with the tests, so that it keeps up with the code, but only scripts/bench runs it.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(gluepot-bench ${sources})
target_link_libraries(gluepot-bench PRIVATE gluepot_client gluepot_codec gluepot_storage absl::flags absl::flags_parse
  gluepot_rocksdb simdjson::simdjson)
