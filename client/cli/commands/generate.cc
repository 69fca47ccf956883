#include <algorithm>
#include <string>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "client/cli/commands.h"
#include "client/cli/output.h"
#include "client/cli/progress.h"
#include "client/library/synthetic.h"
#include "gluepot/v1/database.pb.h"
#include "gluepot/v1/partition.pb.h"

namespace gluepot::cli {
namespace {

constexpr Argument kPartitions{"--partitions", Argument::Kind::kRequired, "How many partitions to make", "N"};

absl::StatusOr<int64_t> CountOf(const Invocation& invocation) {
  const std::string& text = invocation.Text(kPartitions);
  if (int64_t count = 0; absl::SimpleAtoi(text, &count) && count >= 0 && count <= synthetic::kMaxPartitions) {
    return count;
  }
  return GlueError(kUsageError, absl::StrCat("--partitions must be a whole number from 0 to ",
                                             synthetic::kMaxPartitions, ", in digits alone, not '", text, "'"));
}

absl::Status CreateTable(const client::Client& client, const TableName& name) {
  v1::CreateDatabaseRequest database;
  database.mutable_database_input()->set_name(name.database);
  if (const absl::Status status = client.Call(database).status(); !absl::IsAlreadyExists(status)) {
    RETURN_IF_ERROR(status);
  }
  absl::Status status = client.Call(synthetic::TableRequest(name.database, name.table)).status();
  if (!absl::IsAlreadyExists(status)) return status;
  return GlueError(kCommandFailed, absl::StrCat("Table ", name.database, ".", name.table, " already exists."),
                   "It was left as it is. Choose another name, or delete it first.");
}

absl::Status AddPartitions(const client::Client& client, const TableName& name, int64_t count) {
  // One request serves all batches, since building its descriptors costs more than the call.
  auto request = RequestFor<v1::BatchCreatePartitionRequest>(name);
  auto& inputs = *request.mutable_partition_input_list();
  while (inputs.size() < synthetic::kBatchSize)
    *inputs.Add()->mutable_storage_descriptor() = synthetic::DescriptorAt("");

  Progress progress("partitions", count);
  for (int64_t next = 0; next < count;) {
    while (inputs.size() > count - next) inputs.RemoveLast();
    for (v1::PartitionInput& input : inputs) {
      const synthetic::Partition partition = synthetic::PartitionAt(next++);
      input.clear_values();
      for (const std::string& value : {partition.dt, partition.region, partition.hour}) input.add_values(value);
      input.mutable_storage_descriptor()->set_location(partition.Location());
    }
    ASSIGN_OR_RETURN(const auto response, client.Call(request));
    if (!response.errors().empty()) {
      return GlueError(kCommandFailed, "A partition was refused: " + response.errors(0).error_detail().error_message());
    }
    progress.Advance(inputs.size());
  }
  return absl::OkStatus();
}

absl::Status Generate(const Invocation& invocation) {
  ASSIGN_OR_RETURN(const TableName name, TableOf(invocation));
  ASSIGN_OR_RETURN(const int64_t count, CountOf(invocation));
  RETURN_IF_ERROR(CreateTable(invocation.client, name));
  RETURN_IF_ERROR(AddPartitions(invocation.client, name, count));
  PrintLine(invocation.json ? absl::StrCat("{\"Partitions\":", count, "}")
                            : absl::StrCat("Created ", name.database, ".", name.table, " with ", count,
                                           count == 1 ? " partition." : " partitions."));
  return absl::OkStatus();
}

}  // namespace

Command GenerateCommand() {
  return {
      .name = "generate",
      .summary = "Create a table of made-up partitions, for load tests",
      .examples = {"gluepot generate bench.events --partitions 100000"},
      .arguments = {kTableArgument, kPartitions},
      .run = Generate,
  };
}

}  // namespace gluepot::cli
