// Runs one workload, verifies every answer, and prints two lines: "measuring" once warm, then its figures as JSON.
// SIGTERM ends the measuring early.
#include <algorithm>
#include <csignal>
#include <ctime>
#include <fstream>
#include <functional>
#include <iostream>
#include <numeric>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "client/library/synthetic.h"
#include "proto/status_macros.h"
#include "tests/bench/floors.h"
#include "tests/bench/transport.h"
#include "tests/bench/workload.h"

ABSL_FLAG(std::string, workload, "", "index, scan, page, load or replay; or filters, which prints those of index");
ABSL_FLAG(std::string, script, "",
          "For replay: a file with a call on each line, as in Glue.GetTable {...}, taken in turn");
ABSL_FLAG(bool, all_pages, false, "For replay: count all pages of a listing as one call");
ABSL_FLAG(int, port, 0, "The server's port on 127.0.0.1");
ABSL_FLAG(bool, grpc, false, "Speak gRPC rather than Glue's JSON");
ABSL_FLAG(int, pid, 0, "The process whose CPU time to report; 0 for this one");
ABSL_FLAG(std::string, floor, "", "Rather than call a server, read this data folder with bare RocksDB");
ABSL_FLAG(std::string, table, "events", "The table, in the database bench");
ABSL_FLAG(int64_t, partitions, 0, "How many the table holds. Loading from 0 creates the table");
ABSL_FLAG(int64_t, warm_up, 0, "Calls to make before measuring");
ABSL_FLAG(int64_t, calls, 1'000'000'000, "Stop after this many calls");
ABSL_FLAG(double, seconds, 600, "Stop after this long");

namespace gluepot::bench {
namespace {

// Makes the call of this number, verifies the answer, and returns the seconds on the clock.
using Step = std::function<absl::StatusOr<double>(int64_t)>;

volatile std::sig_atomic_t told_to_stop = 0;

absl::StatusOr<double> CpuSeconds() {
#ifdef __APPLE__
  return absl::UnimplementedError("the benchmark needs Linux, for the CPU clock of another process");
#else
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(absl::GetFlag(FLAGS_pid), &clock) != 0 || clock_gettime(clock, &time) != 0) {
    return absl::NotFoundError("--pid is not running");
  }
  return time.tv_sec + time.tv_nsec / 1e9;
#endif
}

absl::Status Measure(const Step& step) {
  int64_t call = 0;
  while (call < absl::GetFlag(FLAGS_warm_up)) RETURN_IF_ERROR(step(call++).status());
  std::cout << "measuring\n" << std::flush;

  std::vector<double> times;
  ASSIGN_OR_RETURN(const double cpu_before, CpuSeconds());
  const Clock::time_point start = Clock::now();
  do {
    ASSIGN_OR_RETURN(const double seconds, step(call++));
    times.push_back(seconds);
  } while (std::ssize(times) < absl::GetFlag(FLAGS_calls) && SecondsSince(start) < absl::GetFlag(FLAGS_seconds) &&
           told_to_stop == 0);
  ASSIGN_OR_RETURN(const double cpu_after, CpuSeconds());

  std::sort(times.begin(), times.end());
  const size_t calls = times.size();
  std::cout << absl::StreamFormat(R"({"calls":%d,"total":%g,"p50":%g,"p99":%g,"max":%g,"cpu":%g})", calls,
                                  std::accumulate(times.begin(), times.end(), 0.0), times[calls / 2],
                                  times[calls * 99 / 100], times.back(), (cpu_after - cpu_before) / calls)
            << "\n";
  return absl::OkStatus();
}

absl::StatusOr<double> Ask(Transport& transport, const std::string& table, const Query& query) {
  double seconds = 0;
  std::string token;
  std::vector<std::string> locations;
  do {
    ASSIGN_OR_RETURN(const Reply reply, transport.Call("Glue.GetPartitions", QueryBody(table, query, token)));
    seconds += reply.seconds;
    ASSIGN_OR_RETURN(token, ReadPage(reply.json, locations));
  } while (!token.empty() && !query.first_page_only);
  RETURN_IF_ERROR(VerifyMatches(query, std::move(locations)));
  return seconds;
}

absl::Status Load(Transport& transport, const std::string& table, int64_t partitions) {
  if (partitions == 0) RETURN_IF_ERROR(transport.Call("Glue.CreateTable", TableBody(table)).status());
  return Measure([&](int64_t call) -> absl::StatusOr<double> {
    const std::string body = BatchBody(table, partitions + call * synthetic::kBatchSize);
    ASSIGN_OR_RETURN(const Reply reply, transport.Call("Glue.BatchCreatePartition", body));
    RETURN_IF_ERROR(VerifyBatch(reply.json));
    return reply.seconds;
  });
}

// Prints how many items the lists of the replies held in all, for the caller to verify.
absl::Status Replay(Transport& transport) {
  std::vector<std::pair<std::string, std::string>> calls;
  std::ifstream script(absl::GetFlag(FLAGS_script));
  for (std::string line; std::getline(script, line);) calls.push_back(absl::StrSplit(line, absl::MaxSplits(' ', 1)));
  if (calls.empty()) return absl::InvalidArgumentError("--script has no calls");
  int64_t items = 0;
  RETURN_IF_ERROR(Measure([&](int64_t call) -> absl::StatusOr<double> {
    const auto& [method, body] = calls[call % calls.size()];
    double seconds = 0;
    std::string token;
    do {
      ASSIGN_OR_RETURN(const Reply reply, transport.Call(method, WithToken(body, token)));
      seconds += reply.seconds;
      ASSIGN_OR_RETURN(token, CountItems(reply.json, items));
    } while (!token.empty() && absl::GetFlag(FLAGS_all_pages));
    return seconds;
  }));
  std::cout << absl::StreamFormat(R"({"items":%d})", items) << "\n";
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Transport>> Connect() {
  if (absl::GetFlag(FLAGS_grpc)) return GrpcTransport(absl::GetFlag(FLAGS_port));
  return JsonTransport(absl::GetFlag(FLAGS_port));
}

absl::Status Run(const std::string& workload, const std::string& table, int64_t partitions) {
  ASSIGN_OR_RETURN(const auto transport, Connect());
  if (workload == "replay") return Replay(*transport);
  if (workload == "load") return Load(*transport, table, partitions);

  ASSIGN_OR_RETURN(const auto queries, QueriesOf(workload == "filters" ? "index" : workload, partitions));
  if (workload == "filters") {
    for (const Query& query : queries) std::cout << query.expression << "\n";
    return absl::OkStatus();
  }
  if (absl::GetFlag(FLAGS_floor).empty()) {
    return Measure([&](int64_t call) { return Ask(*transport, table, queries[call % queries.size()]); });
  }
  ASSIGN_OR_RETURN(const Floors floors, Floors::Open(absl::GetFlag(FLAGS_floor)));
  if (workload == "scan") return Measure([&](int64_t) { return floors.IterateKeys(partitions); });
  return Measure([&](int64_t call) { return floors.MultiGet(queries[call % queries.size()]); });
}

}  // namespace
}  // namespace gluepot::bench

int main(int argc, char** argv) {
  absl::ParseCommandLine(argc, argv);
  std::signal(SIGTERM, [](int) { gluepot::bench::told_to_stop = 1; });
  const absl::Status status =
      gluepot::bench::Run(absl::GetFlag(FLAGS_workload), absl::GetFlag(FLAGS_table), absl::GetFlag(FLAGS_partitions));
  if (!status.ok()) std::cerr << "gluepot-bench: " << status.message() << "\n";
  return status.ok() ? 0 : 1;
}
