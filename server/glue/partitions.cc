#include "server/glue/partitions.h"

#include "server/catalog/defaults.h"
#include "server/catalog/errors.h"
#include "server/catalog/links.h"
#include "server/partitions/partition_writer.h"
#include "server/partitions/shared_parts.h"

namespace gluepot::glue {
namespace {

// Each lists an item's refusal in `response`, and returns any other error.
template <class Response>
absl::Status Report(const absl::Status& status, const partitions::PartitionValues& values, Response& response) {
  if (!catalog::IsItemError(status)) return status;
  v1::PartitionError& error = *response.add_errors();
  *error.mutable_partition_values() = values;
  catalog::DescribeError(status, *error.mutable_error_detail());
  return absl::OkStatus();
}

absl::Status Report(const absl::Status& status, const partitions::PartitionValues& values,
                    v1::BatchUpdatePartitionResponse& response) {
  if (!catalog::IsItemError(status)) return status;
  v1::BatchUpdatePartitionFailureEntry& error = *response.add_errors();
  *error.mutable_partition_value_list() = values;
  catalog::DescribeError(status, *error.mutable_error_detail());
  return absl::OkStatus();
}

}  // namespace

std::string TakeColumns(v1::PartitionInput& input) {
  if (!input.has_storage_descriptor()) return "";
  auto& columns = *input.mutable_storage_descriptor()->mutable_columns();
  catalog::FoldColumnNames(columns);
  std::string fields;
  for (const v1::Column& column : columns)
    codec::AppendLengthDelimited(v1::StorageDescriptor::kColumnsFieldNumber, catalog::Serialize(column), fields);
  columns.Clear();
  return fields;
}

absl::StatusOr<v1::CreatePartitionResponse> CreatePartition(const catalog::Call& call,
                                                            v1::CreatePartitionRequest& request,
                                                            partitions::WriteQueues& writes) {
  RETURN_IF_ERROR(writes.Write(call, catalog::TableOf(request), [&](partitions::PartitionWriter& writer) {
    return writer.Add(*request.mutable_partition_input());
  }));
  return v1::CreatePartitionResponse();
}

absl::StatusOr<v1::UpdatePartitionResponse> UpdatePartition(const catalog::Call& call,
                                                            v1::UpdatePartitionRequest& request,
                                                            partitions::WriteQueues& writes) {
  RETURN_IF_ERROR(writes.Write(call, catalog::TableOf(request), [&](partitions::PartitionWriter& writer) {
    return writer.Replace(request.partition_value_list(), *request.mutable_partition_input());
  }));
  return v1::UpdatePartitionResponse();
}

absl::Status EditPartition(const catalog::Call& call, const catalog::TableName& name,
                           const partitions::PartitionValues& values,
                           absl::FunctionRef<absl::Status(v1::PartitionInput&)> edit) {
  ASSIGN_OR_RETURN(const std::string id, partitions::EncodeValues(values));
  ASSIGN_OR_RETURN(catalog::LockedTable open, catalog::WriteTable(call, name));
  auto& [transaction, table] = open;
  ASSIGN_OR_RETURN(const auto row, transaction.view().Get(storage::Family::kRows, table.RowKey(id)));
  if (!row) return catalog::PartitionNotFound(partitions::NamedPartitionNotFound(values), table.name, id);
  partitions::RowReader reader(transaction.view(), table);
  ASSIGN_OR_RETURN(const absl::string_view bytes, reader.Encoded(*row));
  ASSIGN_OR_RETURN(const auto partition, catalog::Parse<v1::Partition>(bytes));
  ASSIGN_OR_RETURN(auto input, catalog::InputOf<v1::PartitionInput>(partition));
  RETURN_IF_ERROR(edit(input));
  partitions::PartitionWriter writer(transaction, table);
  RETURN_IF_ERROR(writer.Replace(values, input));
  return writer.Commit();
}

absl::StatusOr<v1::DeletePartitionResponse> DeletePartition(const catalog::Call& call,
                                                            v1::DeletePartitionRequest& request,
                                                            partitions::WriteQueues& writes) {
  RETURN_IF_ERROR(writes.Write(call, catalog::TableOf(request), [&](partitions::PartitionWriter& writer) {
    return writer.Remove(request.partition_values(), catalog::kCannotFindPartition);
  }));
  return v1::DeletePartitionResponse();
}

absl::StatusOr<v1::BatchCreatePartitionResponse> BatchCreatePartition(const catalog::Call& call,
                                                                      v1::BatchCreatePartitionRequest& request,
                                                                      partitions::WriteQueues& writes) {
  v1::BatchCreatePartitionResponse response;
  RETURN_IF_ERROR(writes.Write(call, catalog::TableOf(request), [&](partitions::PartitionWriter& writer) {
    auto& inputs = *request.mutable_partition_input_list();
    for (const v1::PartitionInput& input : inputs)
      RETURN_IF_ERROR(writer.CheckShape(input.values()));  // On Glue this fails the whole call.
    std::string columns;
    for (int i = 0; i < inputs.size(); ++i) {
      if (i >= std::ssize(call.repeats_columns) || !call.repeats_columns[i]) columns = TakeColumns(inputs[i]);
      RETURN_IF_ERROR(Report(writer.Add(inputs[i], columns), inputs[i].values(), response));
    }
    return absl::OkStatus();
  }));
  return response;
}

absl::StatusOr<v1::BatchUpdatePartitionResponse> BatchUpdatePartition(const catalog::Call& call,
                                                                      v1::BatchUpdatePartitionRequest& request,
                                                                      partitions::WriteQueues& writes) {
  v1::BatchUpdatePartitionResponse response;
  RETURN_IF_ERROR(writes.Write(call, catalog::TableOf(request), [&](partitions::PartitionWriter& writer) {
    for (v1::BatchUpdatePartitionRequestEntry& entry : *request.mutable_entries()) {
      const partitions::PartitionValues& values = entry.partition_value_list();
      RETURN_IF_ERROR(Report(writer.Replace(values, *entry.mutable_partition_input()), values, response));
    }
    return absl::OkStatus();
  }));
  return response;
}

absl::StatusOr<v1::BatchDeletePartitionResponse> BatchDeletePartition(const catalog::Call& call,
                                                                      v1::BatchDeletePartitionRequest& request,
                                                                      partitions::WriteQueues& writes) {
  v1::BatchDeletePartitionResponse response;
  RETURN_IF_ERROR(writes.Write(call, catalog::TableOf(request), [&](partitions::PartitionWriter& writer) {
    for (const v1::PartitionValueList& partition : request.partitions_to_delete()) {
      RETURN_IF_ERROR(Report(writer.Remove(partition.values(), "Partition not found"), partition.values(), response));
    }
    return absl::OkStatus();
  }));
  return response;
}

}  // namespace gluepot::glue
