#include "server/formats/parquet/parquet_writer.h"

#include <thrift/protocol/TCompactProtocol.h>
#include <thrift/transport/TBufferTransports.h>

#include <memory>

#include "parquet_types.h"

namespace gluepot::formats {
namespace {

// The format's own numbers.
namespace written {
constexpr char kMagic[] = "PAR1";
constexpr int kVersion = 1;
constexpr int kInt64 = 2;
constexpr int kByteArray = 6;
constexpr int kRequired = 0;
constexpr int kUtf8 = 0;
constexpr int kDecimal = 5;
constexpr int kDataPage = 0;
constexpr int kPlain = 0;
constexpr int kRunLength = 3;
constexpr int kUncompressed = 0;
}  // namespace written

struct PlainColumn {
  parquet::SchemaElement element;
  size_t count = 0;
  std::string bytes;
};

void AppendLittleEndian(uint64_t number, int width, std::string& bytes) {
  for (int i = 0; i < width; ++i) bytes += static_cast<char>(number >> (8 * i));
}

PlainColumn EncodePlain(const std::vector<int64_t>& numbers) {
  PlainColumn column;
  column.element.__set_physical_type(written::kInt64);
  column.count = numbers.size();
  for (const int64_t number : numbers) AppendLittleEndian(number, 8, column.bytes);
  return column;
}

PlainColumn EncodePlain(const DecimalValues& decimals) {
  PlainColumn column = EncodePlain(decimals.unscaled);
  column.element.__set_converted_type(written::kDecimal);
  column.element.__set_precision(decimals.precision);
  column.element.__set_scale(decimals.scale);
  return column;
}

PlainColumn EncodePlain(const std::vector<std::string>& texts) {
  PlainColumn column;
  column.element.__set_physical_type(written::kByteArray);
  column.element.__set_converted_type(written::kUtf8);
  column.count = texts.size();
  for (const std::string& text : texts) {
    AppendLittleEndian(text.size(), 4, column.bytes);
    column.bytes += text;
  }
  return column;
}

template <typename Message>
std::string InCompactProtocol(const Message& message) {
  const auto buffer = std::make_shared<apache::thrift::transport::TMemoryBuffer>();
  apache::thrift::protocol::TCompactProtocol protocol(buffer);
  message.write(&protocol);
  return buffer->getBufferAsString();
}

// A required column at the top of the schema has no levels, so its page holds only the values.
parquet::WrittenChunk AppendChunk(const PlainColumn& column, std::string& file) {
  parquet::WrittenPageHeader header;
  header.page_type = written::kDataPage;
  header.uncompressed_bytes = header.compressed_bytes = static_cast<int32_t>(column.bytes.size());
  header.values.count = static_cast<int32_t>(column.count);
  header.values.encoding = written::kPlain;
  header.values.definition_level_encoding = header.values.repetition_level_encoding = written::kRunLength;
  const size_t offset = file.size();
  file += InCompactProtocol(header);
  file += column.bytes;

  parquet::WrittenChunk chunk;
  chunk.facts.physical_type = column.element.physical_type;
  chunk.facts.encodings = {written::kPlain};
  chunk.facts.path = {column.element.name};
  chunk.facts.codec = written::kUncompressed;
  chunk.facts.values = header.values.count;
  chunk.facts.uncompressed_bytes = chunk.facts.compressed_bytes = static_cast<int64_t>(file.size() - offset);
  chunk.facts.first_page_offset = static_cast<int64_t>(offset);
  return chunk;
}

}  // namespace

std::string WriteParquet(const std::vector<ColumnToWrite>& columns) {
  parquet::WrittenFooter footer;
  footer.version = written::kVersion;
  footer.created_by = "gluepot";
  parquet::SchemaElement& root = footer.schema.emplace_back();
  root.name = "schema";
  root.__set_child_count(static_cast<int32_t>(columns.size()));

  std::string file = written::kMagic;
  parquet::WrittenGroup& group = footer.row_groups.emplace_back();
  for (const ColumnToWrite& given : columns) {
    PlainColumn column = std::visit([](const auto& values) { return EncodePlain(values); }, given.values);
    column.element.name = given.name;
    column.element.__set_repetition(written::kRequired);
    footer.schema.push_back(column.element);
    group.chunks.push_back(AppendChunk(column, file));
    group.uncompressed_bytes += group.chunks.back().facts.uncompressed_bytes;
    footer.rows = group.rows = static_cast<int64_t>(column.count);
  }

  const std::string footer_bytes = InCompactProtocol(footer);
  file += footer_bytes;
  AppendLittleEndian(footer_bytes.size(), 4, file);
  file += written::kMagic;
  return file;
}

}  // namespace gluepot::formats
