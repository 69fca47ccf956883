gluepot_library(gluepot_filter filter gluepot_storage)
gluepot_library(gluepot_catalog catalog gluepot_filter gluepot_codec
  PRIVATE PkgConfig::RE2 PkgConfig::UTF8PROC spdlog::spdlog)
gluepot_library(gluepot_api api gluepot_catalog PRIVATE PkgConfig::RE2 spdlog::spdlog)
