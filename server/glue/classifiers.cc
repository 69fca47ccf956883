#include "server/glue/classifiers.h"

#include <algorithm>

#include "gluepot/v1/fixture.pb.h"
#include "server/catalog/defaults.h"
#include "server/catalog/errors.h"
#include "server/formats/text/cell_types.h"

namespace gluepot::glue {
namespace {

// Calls `visit` with the one of the four kinds that it has.
template <class Visit>
auto VisitKind(v1::Classifier& classifier, Visit visit) {
  if (classifier.has_grok_classifier()) return visit(*classifier.mutable_grok_classifier());
  if (classifier.has_xml_classifier()) return visit(*classifier.mutable_xml_classifier());
  if (classifier.has_json_classifier()) return visit(*classifier.mutable_json_classifier());
  return visit(*classifier.mutable_csv_classifier());
}

std::string NameOfClassifier(const google::protobuf::Message& definition) {
  v1::Classifier classifier = static_cast<const v1::Classifier&>(definition);
  return VisitKind(classifier, [](auto& kind) { return kind.name(); });
}

absl::Status CheckOneKind(const v1::Classifier& classifier) {
  const std::array has = {classifier.has_grok_classifier(), classifier.has_xml_classifier(),
                          classifier.has_json_classifier(), classifier.has_csv_classifier()};
  if (std::ranges::count(has, true) == 1) return absl::OkStatus();
  return GlueError(kInvalidInput,
                   "Give exactly one of GrokClassifier, XMLClassifier, JsonClassifier and CsvClassifier.");
}

absl::Status SettleCsv(v1::CsvClassifier& csv) {
  if (!csv.has_contains_header()) csv.set_contains_header("UNKNOWN");
  if (csv.delimiter().find_first_of("\r\n") == 0 || csv.quote_symbol().find_first_of("\r\n") == 0) {
    return GlueError(kInvalidInput, "Neither the Delimiter nor the QuoteSymbol can be a line break.");
  }
  if ((csv.has_delimiter() ? csv.delimiter() : ",") == (csv.has_quote_symbol() ? csv.quote_symbol() : "\"")) {
    return GlueError(kInvalidInput, "The QuoteSymbol must differ from the Delimiter.");
  }
  const auto unknown = std::ranges::find_if_not(csv.custom_datatypes(), formats::IsCustomDatatype);
  if (unknown == csv.custom_datatypes().end()) return absl::OkStatus();
  return GlueError(kInvalidInput, *unknown + " is not a custom datatype.",
                   "They are BINARY, BOOLEAN, DATE, DECIMAL, DOUBLE, FLOAT, INT, LONG, SHORT, STRING and TIMESTAMP.");
}

absl::Status SettleClassifier(google::protobuf::Message& definition) {
  auto& classifier = static_cast<v1::Classifier&>(definition);
  RETURN_IF_ERROR(CheckOneKind(classifier));
  VisitKind(classifier, [](auto& kind) {
    if (!kind.has_creation_time()) kind.set_creation_time(catalog::Now());
    if (!kind.has_last_updated()) kind.set_last_updated(kind.creation_time());
    if (!kind.has_version()) kind.set_version(1);
  });
  return classifier.has_csv_classifier() ? SettleCsv(*classifier.mutable_csv_classifier()) : absl::OkStatus();
}

}  // namespace

const catalog::ObjectKind kClassifierKind = {
    .letter = storage::Kind::kClassifier,
    .noun = "classifier",
    .arn_type = "classifier",
    .takes_tags = false,
    .fixture_member = v1::FixtureRecord::kClassifierFieldNumber,
    .name_of = NameOfClassifier,
    .not_found = [](absl::string_view name) { return absl::StrCat("Classifier ", name, " not found. not found."); },
    .settle = SettleClassifier,
};

absl::StatusOr<v1::CreateClassifierResponse> CreateClassifier(const catalog::Call& call,
                                                              v1::CreateClassifierRequest& request) {
  Classifier classifier;
  ASSIGN_OR_RETURN(classifier.definition, catalog::InputOf<v1::Classifier>(request));
  RETURN_IF_ERROR(SettleClassifier(classifier.definition));
  const std::string name = NameOfClassifier(classifier.definition);
  ASSIGN_OR_RETURN(catalog::Transaction transaction, call.catalog.WriteCatalog(call.caller));
  ASSIGN_OR_RETURN(const std::optional<Classifier> existing, Classifier::Find(transaction, name));
  if (existing) return GlueError(kAlreadyExists, absl::StrCat("Classifier ", name, " already exists."));
  classifier.Put(transaction);
  RETURN_IF_ERROR(transaction.Commit());
  return v1::CreateClassifierResponse();
}

absl::StatusOr<v1::GetClassifierResponse> GetClassifier(const catalog::Call& call, v1::GetClassifierRequest& request) {
  ASSIGN_OR_RETURN(const catalog::ReadTransaction transaction, call.catalog.Read(call.caller));
  ASSIGN_OR_RETURN(Classifier classifier, Classifier::Require(transaction, request.name()));
  v1::GetClassifierResponse response;
  *response.mutable_classifier() = std::move(classifier.definition);
  return response;
}

absl::StatusOr<catalog::Encoded<v1::GetClassifiersResponse>> GetClassifiers(const catalog::Call& call,
                                                                            v1::GetClassifiersRequest& request) {
  ASSIGN_OR_RETURN(const catalog::ReadTransaction transaction, call.catalog.Read(call.caller));
  catalog::PageBuilder page(v1::GetClassifiersResponse::kClassifiersFieldNumber, catalog::PageSize(request));
  const auto select = [](const Classifier& classifier) -> catalog::Item {
    return catalog::Serialize(classifier.definition);
  };
  ASSIGN_OR_RETURN(const std::string token, Classifier::List(transaction, "", request.next_token(), select, page));
  return page.Finish<v1::GetClassifiersResponse>(token);
}

absl::StatusOr<v1::UpdateClassifierResponse> UpdateClassifier(const catalog::Call& call,
                                                              v1::UpdateClassifierRequest& request) {
  ASSIGN_OR_RETURN(auto given, catalog::InputOf<v1::Classifier>(request));
  RETURN_IF_ERROR(CheckOneKind(given));
  ASSIGN_OR_RETURN(catalog::Transaction transaction, call.catalog.WriteCatalog(call.caller));
  ASSIGN_OR_RETURN(Classifier classifier, Classifier::Require(transaction, NameOfClassifier(given)));
  const google::protobuf::Message& changes =
      *VisitKind(given, [](auto& kind) -> google::protobuf::Message* { return &kind; });
  RETURN_IF_ERROR(VisitKind(classifier.definition, [&](auto& kind) {
    if (kind.GetDescriptor() != changes.GetDescriptor())
      return GlueError(kInvalidInput, absl::StrCat("The classifier ", kind.name(), " is of another kind."));
    catalog::Overlay(changes, kind);
    kind.set_version(kind.version() + 1);
    kind.set_last_updated(catalog::Now());
    return absl::OkStatus();
  }));
  for (const uint32_t emptied : given.csv_classifier().sent_empty()) {
    v1::CsvClassifier& csv = *classifier.definition.mutable_csv_classifier();
    (emptied == v1::CsvClassifier::kHeaderFieldNumber ? csv.mutable_header() : csv.mutable_custom_datatypes())->Clear();
  }
  if (classifier.definition.has_csv_classifier()) classifier.definition.mutable_csv_classifier()->clear_sent_empty();
  RETURN_IF_ERROR(SettleClassifier(classifier.definition));
  classifier.Put(transaction);
  RETURN_IF_ERROR(transaction.Commit());
  return v1::UpdateClassifierResponse();
}

absl::StatusOr<v1::DeleteClassifierResponse> DeleteClassifier(const catalog::Call& call,
                                                              v1::DeleteClassifierRequest& request) {
  ASSIGN_OR_RETURN(catalog::Transaction transaction, call.catalog.WriteCatalog(call.caller));
  RETURN_IF_ERROR(Classifier::Require(transaction, request.name()).status());
  kClassifierKind.Delete(transaction, request.name());
  RETURN_IF_ERROR(transaction.Commit());
  return v1::DeleteClassifierResponse();
}

}  // namespace gluepot::glue
