#include "server/api/import.h"

#include <spdlog/spdlog.h>

#include <set>

#include "absl/strings/str_join.h"
#include "proto/codec/fixture_files.h"
#include "proto/codec/json.h"
#include "proto/printable.h"
#include "server/catalog/errors.h"
#include "server/catalog/import.h"
#include "server/validation/validation.h"

namespace gluepot::api {
namespace {

// `record` is scratch space.
absl::StatusOr<catalog::StagedRecord> Prepare(const v1::PlacedRecord& placed, v1::FixtureRecord& record,
                                              std::vector<std::string>& skipped) {
  ASSIGN_OR_RETURN(const std::string wire,
                   codec::RecordToWire(*v1::FixtureRecord::descriptor(), placed.json(), skipped));
  RETURN_IF_ERROR(catalog::ParseInto(wire, record));
  RETURN_IF_ERROR(validation::Validate(record, wire));
  return catalog::PrepareRecord(placed.place(), record);
}

void Log(const v1::FinishImportResponse& report, const std::set<std::string>& skipped) {
  if (!skipped.empty()) {
    spdlog::info("--import skipped members that gluepot does not know: {}", Printable(absl::StrJoin(skipped, ", ")));
  }
  for (const std::string& name : report.implied_databases()) {
    spdlog::info("--import created the database {}, which no file defines", Printable(name));
  }
  if (report.kept() == 0) return;
  spdlog::warn(
      "--import added {} object(s), and passed over {} that exist or whose table does; "
      "`gluepot import --replace` overwrites them",
      report.added(), report.kept());
}

}  // namespace

absl::StatusOr<v1::StageImportResponse> StageImport(const catalog::Call& call, v1::StageImportRequest& request) {
  std::vector<catalog::StagedRecord> records;
  std::vector<std::string> skipped;
  v1::FixtureRecord scratch;
  for (const v1::PlacedRecord& placed : request.records()) {
    absl::StatusOr<catalog::StagedRecord> record = Prepare(placed, scratch, skipped);
    if (!record.ok()) return catalog::AtPlace(placed.place(), record.status());
    records.push_back(*std::move(record));
  }
  v1::StageImportResponse response;
  ASSIGN_OR_RETURN(*response.mutable_import_id(), catalog::StageRecords(call, request.import_id(), records));
  response.mutable_skipped_members()->Add(skipped.begin(), skipped.end());
  return response;
}

absl::Status ImportFiles(catalog::Catalog& catalog, const std::vector<std::string>& paths,
                         absl::FunctionRef<bool()> interrupted) {
  const catalog::Caller caller;
  std::optional<catalog::ScanReport> scan;
  const catalog::Call call{catalog, caller, interrupted, scan};
  v1::FinishImportRequest finish;
  finish.set_if_exists("KEEP");
  std::set<std::string> skipped;
  // After an error the server stops, and its next start drops what was staged.
  RETURN_IF_ERROR(codec::ReadFixtureFiles(paths, [&](v1::StageImportRequest& request) -> absl::Status {
    ASSIGN_OR_RETURN(const auto response, interrupted() ? catalog::CallerGone() : StageImport(call, request));
    request.set_import_id(response.import_id());
    finish.set_import_id(response.import_id());
    skipped.insert(response.skipped_members().begin(), response.skipped_members().end());
    return absl::OkStatus();
  }));
  ASSIGN_OR_RETURN(const auto report, catalog::FinishImport(call, finish));
  Log(report, skipped);
  return absl::OkStatus();
}

}  // namespace gluepot::api
