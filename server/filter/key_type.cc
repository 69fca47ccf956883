#include "server/filter/key_type.h"

#include "absl/strings/ascii.h"

namespace gluepot::filter {

KeyType ClassifyType(absl::string_view declared_type) {
  const std::string name =
      absl::AsciiStrToLower(absl::StripAsciiWhitespace(declared_type.substr(0, declared_type.find('('))));
  if (name == "string" || name == "char" || name == "varchar") return KeyType::kText;
  if (name == "tinyint" || name == "smallint" || name == "int" || name == "bigint" || name == "long") {
    return KeyType::kInteger;
  }
  if (name == "decimal") return KeyType::kDecimal;
  if (name == "date") return KeyType::kDate;
  if (name == "timestamp") return KeyType::kTimestamp;
  return KeyType::kUnsupported;
}

bool IsIndexable(KeyType type) { return type == KeyType::kText || type == KeyType::kInteger || type == KeyType::kDate; }

}  // namespace gluepot::filter
