// The schema of a Parquet file, from its footer alone.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/lake/object_store.h"

namespace gluepot::lake {

struct FileColumn {
  bool operator==(const FileColumn&) const = default;

  std::string name;  // As the file spells it.
  std::string type;  // As Glue spells it, such as array<struct<sku:string,price:decimal(10,2)>>, but see AsStored.
  bool nullable = true;
};

struct ParquetFooter {
  std::vector<FileColumn> columns;
  int64_t rows = 0;
};

// `size` is the file's, as it was listed. A file that is unreadable, of another format, cut off or damaged, or that
// has a type which Glue lacks, is an InvalidInputException that names it and says which.
absl::StatusOr<ParquetFooter> ReadParquetFooter(const ObjectStore& store, absl::string_view file, int64_t size);

}  // namespace gluepot::lake
