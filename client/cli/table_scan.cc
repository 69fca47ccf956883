#include "client/cli/table_scan.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/explanation.h"

namespace gluepot::cli {
namespace {

constexpr size_t kLabelWidth = 14;

bool KeepsAllPartitions(const v1::TableScan& scan) {
  if (!scan.unpruned() || scan.undecided()) return false;
  if (!scan.has_file_plan()) return scan.has_partitions() && scan.partitions() == scan.metadata().total();
  return std::ranges::all_of(scan.file_plan().specs(),
                             [](const v1::SpecPlan& spec) { return spec.files_after_partitions() == spec.files(); });
}

// A term's `prunes` says only that Athena tests partitions by it, and not that any fails.
std::string EffectOf(const v1::QueryTerm& term, const v1::TableScan& scan) {
  if (!term.has_prunes()) return "Cannot tell";
  if (!term.prunes()) return "Does not prune";
  return KeepsAllPartitions(scan) ? "Keeps all" : "Prunes";
}

void AddStages(const v1::FilePlan& plan, TextTable& text) {
  text.AddRow({"  Format", absl::StrCat(plan.format(), plan.has_version() ? ", at version " : "", plan.version())});
  for (const v1::SpecPlan& spec : plan.specs()) {
    const std::string fields = spec.partitioning().empty() ? "no partitions" : absl::StrJoin(spec.partitioning(), ", ");
    text.AddRow({absl::StrCat("  Spec ", spec.id()), absl::StrCat(fields, spec.current() ? "" : " (earlier)")});
    if (spec.has_manifests())
      text.AddRow({"    Manifests", Share(spec.files_after_manifests(), spec.files(), "files")});
    text.AddRow({"    Partitions", Share(spec.files_after_partitions(), spec.files(), "files")});
    text.AddRow({"    Bounds", Share(spec.files_after_bounds(), spec.files(), "files")});
  }
  if (plan.delete_files().files() == 0) return;
  text.AddRow(
      {"  Deletes", absl::StrCat(plan.delete_files().files(), " files, of ", plan.delete_files().bytes(), " bytes")});
}

}  // namespace

std::string NameOf(const v1::TableScan& scan) {
  return absl::StrCat(scan.database_name(), ".", scan.table_name(), scan.has_alias() ? " AS " : "", scan.alias());
}

void PrintScan(const v1::TableScan& scan) {
  TextTable text;
  text.AddRow({"Table", NameOf(scan)});
  text.Widen({kLabelWidth});
  for (const v1::QueryTerm& term : scan.terms()) {
    text.AddRow({EffectOf(term, scan), term.text()});
    if (!term.through().empty())
      text.AddRow({"", absl::StrCat("  Through ", absl::StrJoin(term.through(), ", "), ".")});
    if (term.has_reason()) text.AddRow({"", "  " + term.reason()});
  }
  const v1::ExplainPartitionsResponse& metadata = scan.metadata();
  if (scan.has_metadata()) {
    text.Print();
    PrintLine(metadata.access() == "PROJECTION" ? "Athena projects the partitions:" : "Glue scans the metadata:");
    text.AddRow({"  Filter", metadata.filter().empty() ? "none" : metadata.filter()});
    text.AddRow({"  Matched", absl::StrCat(metadata.matched(), " partitions")});
    AddGlueRows("  On Glue", metadata, text);
  }
  text.Print();
  PrintLine("Athena scans the files:");
  const std::optional<int64_t> total = metadata.has_total() ? std::optional(metadata.total()) : std::nullopt;
  if (scan.has_partitions()) text.AddRow({"  Selected", Share(scan.partitions(), total, "partitions")});
  if (scan.has_file_plan()) {
    AddStages(scan.file_plan(), text);
  } else if (!scan.has_partitions()) {
    text.AddRow({"  Selected", scan.unpruned() ? "not known" : "the whole table, which has no partition keys"});
  }
  text.AddRow({"  Columns", scan.columns().empty() ? "none" : absl::StrJoin(scan.columns(), ", ")});
  if (scan.has_files()) {
    text.AddRow({"  Files", absl::StrCat(scan.files().files(), ", of ", scan.files().bytes(), " bytes")});
    AddRows("", scan.paths(), text);
    text.AddRow({"  Scanned", absl::StrCat(scan.upper_bound_reasons().empty() ? "" : "at most ",
                                           scan.data_scanned_in_bytes(), " bytes")});
  }
  AddRows("  Upper bound", scan.upper_bound_reasons(), text);
  for (const std::string& warning : scan.warnings()) text.AddRow({"Warning", warning});
  text.Print();
  PrintLine("");
}

}  // namespace gluepot::cli
