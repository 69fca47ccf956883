// Writes small Parquet files: one row group, one page for each column, plain encoding, no compression and no nulls.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace gluepot::formats {

struct DecimalValues {
  int precision = 0;  // At most 18.
  int scale = 0;
  std::vector<int64_t> unscaled;
};

struct ColumnToWrite {
  std::string name;
  std::variant<std::vector<int64_t>, DecimalValues, std::vector<std::string>> values;  // Text is UTF-8.
};

// The bytes of the file. All columns must have the same number of values, and each must be under 2 GiB.
std::string WriteParquet(const std::vector<ColumnToWrite>& columns);

}  // namespace gluepot::formats
