// Usage: count_orders HOST:PORT FILTER
#include <iostream>

#include "client/library/paging.h"
#include "gluepot/v1/partition.pb.h"

namespace {

absl::StatusOr<int> CountOrders(const std::string& endpoint, const std::string& filter) {
  ASSIGN_OR_RETURN(const auto client, gluepot::client::Client::Create({.endpoint = endpoint}));
  gluepot::v1::GetPartitionsRequest request;
  request.set_database_name("analytics");
  request.set_table_name("orders");
  request.set_expression(filter);
  ASSIGN_OR_RETURN(const auto all, gluepot::client::ListAll(client, request));
  return all.partitions_size();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const absl::StatusOr<int> count = CountOrders(argv[1], argv[2]);
  if (!count.ok()) {
    std::cerr << gluepot::ExceptionName(count.status()) << "\n";
    return 1;
  }
  std::cout << *count << "\n";
  return 0;
}
