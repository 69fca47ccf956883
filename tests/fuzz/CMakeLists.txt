# Each NAME_fuzz.cc is a libFuzzer target. Its "// Sources:" lines name the files under test, so that scripts/fuzz
# builds no others. NAME.dict, if there is one, lists words of its input; libFuzzer ignores any of over 64 bytes.
# NAME.seeds has whole inputs to start from, one on each line.
option(GLUEPOT_FUZZ "Link the fuzz targets with libFuzzer; needs Clang" OFF)
set(CMAKE_UNITY_BUILD OFF) # Their sources come from several folders.
file(GLOB targets CONFIGURE_DEPENDS *_fuzz.cc)

if(NOT GLUEPOT_FUZZ)
  # Only compiled, so that they keep up with the code.
  add_library(fuzz_targets OBJECT ${targets})
  target_compile_options(fuzz_targets PRIVATE -O0)
  target_link_libraries(fuzz_targets PRIVATE gluepot_settings gluepot_generated gluepot_parquet_messages)
  return()
endif()

# Not under test, and slow to optimise.
target_compile_options(gluepot_generated PRIVATE -O0)
target_compile_options(gluepot_parquet_messages PRIVATE -fsanitize=fuzzer-no-link)

foreach(file IN LISTS targets)
  cmake_path(GET file STEM name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(STRINGS ${file} lines REGEX "^// Sources: ")
  string(REGEX MATCHALL "[^ ;]+\\.cc" patterns "${lines}")
  list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_executable(${name} ${file} ${sources})
  target_compile_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${name} PRIVATE gluepot_errors gluepot_messages simdjson::simdjson PkgConfig::RE2
    PkgConfig::UTF8PROC gluepot_parquet_messages gluepot_rocksdb spdlog::spdlog ZLIB::ZLIB absl::random_random
    absl::synchronization PkgConfig::CODECS Snappy::snappy BZip2::BZip2 Boost::json OpenSSL::Crypto)
endforeach()
