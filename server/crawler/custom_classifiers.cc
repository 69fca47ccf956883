#include "server/crawler/custom_classifiers.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "proto/support/utf8.h"
#include "server/formats/text/csv.h"
#include "server/formats/text/json.h"
#include "server/glue/classifiers.h"

namespace gluepot::crawler {
namespace {

absl::Status CannotApply(const std::string& name, absl::string_view why) {
  return absl::UnimplementedError(absl::StrCat("gluepot cannot apply the classifier ", name, ": ", why, "."));
}

absl::StatusOr<formats::Classifier> AsReader(const v1::CsvClassifier& csv) {
  if (csv.delimiter().size() > 1 || csv.quote_symbol().size() > 1)
    return CannotApply(csv.name(), "its Delimiter or QuoteSymbol is not ASCII");
  formats::CsvOptions options{.delimiter = csv.has_delimiter() ? csv.delimiter().front() : ',',
                              .quote = csv.has_quote_symbol() ? csv.quote_symbol().front() : '"',
                              .names = {csv.header().begin(), csv.header().end()},
                              .trims = !csv.disable_value_trimming(),
                              .allows_one_column = csv.allow_single_column(),
                              .allows_one_row = csv.contains_header() != "UNKNOWN",
                              .uses_open_csv = csv.serde() == "OpenCSVSerDe"};
  if (csv.contains_header() != "UNKNOWN") options.has_header = csv.contains_header() == "PRESENT";
  if (csv.custom_datatype_configured())
    options.types.assign(csv.custom_datatypes().begin(), csv.custom_datatypes().end());
  return [options](formats::Source& source) { return formats::SummarizeCsv(source, options); };
}

absl::StatusOr<formats::Classifier> AsReader(const v1::JsonClassifier& json) {
  const std::optional<formats::JsonPath> path = formats::ParseJsonPath(json.json_path());
  if (!path) return CannotApply(json.name(), "its JsonPath has more than $, .name, ['name'], [2] and [*]");
  return [path = *path](formats::Source& source) { return formats::SummarizeJson(source, path); };
}

absl::StatusOr<formats::Classifier> AsReader(const v1::Classifier& classifier, const std::string& name) {
  if (classifier.has_csv_classifier()) return AsReader(classifier.csv_classifier());
  if (classifier.has_json_classifier()) return AsReader(classifier.json_classifier());
  return [name, is_xml = classifier.has_xml_classifier()](formats::Source& source) -> formats::Summarized {
    ASSIGN_OR_RETURN(const formats::Sample* const sample, source.ReadSample());
    const absl::string_view text = absl::StripLeadingAsciiWhitespace(absl::StripPrefix(sample->bytes, kByteOrderMark));
    if (is_xml && !absl::StartsWith(text, "<")) return std::nullopt;
    return CannotApply(name, absl::StrCat(source.file(), " needs it, and only CSV and JSON classifiers are applied"));
  };
}

}  // namespace

absl::StatusOr<std::vector<formats::Classifier>> ClassifiersOf(const catalog::Call& call, const v1::Crawler& crawler) {
  ASSIGN_OR_RETURN(const catalog::ReadTransaction transaction, call.catalog.Read(call.caller));
  std::vector<formats::Classifier> readers;
  for (const std::string& name : crawler.classifiers()) {
    ASSIGN_OR_RETURN(const glue::Classifier classifier, glue::Classifier::Require(transaction, name));
    ASSIGN_OR_RETURN(readers.emplace_back(), AsReader(classifier.definition, name));
  }
  return readers;
}

}  // namespace gluepot::crawler
