gluepot_library(gluepot_storage . gluepot_errors PRIVATE RocksDB::rocksdb-shared)
