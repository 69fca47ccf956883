gluepot_library(gluepot_storage . gluepot_errors PRIVATE absl::random_random absl::synchronization gluepot_rocksdb)
