#include "server/glue/functions.h"

#include <array>

#include "server/catalog/defaults.h"
#include "server/catalog/errors.h"
#include "server/catalog/links.h"
#include "server/catalog/listing.h"
#include "server/glue/name_pattern.h"

namespace gluepot::glue {
namespace {

using storage::Family;
using storage::Kind;

absl::StatusOr<std::string> RequireFunction(const catalog::ReadTransaction& transaction,
                                            const catalog::Database& database, absl::string_view name) {
  ASSIGN_OR_RETURN(auto function, transaction.view().Get(Family::kMeta, FunctionKey(database, name)));
  if (function) return *std::move(function);
  return GlueError(kEntityNotFound, "Cannot find function.",
                   absl::StrCat("The database ", database.name, " has no function ", FoldName(name), "."));
}

absl::Status CheckNameIsFree(const catalog::ReadTransaction& transaction, const catalog::Database& database,
                             absl::string_view name) {
  ASSIGN_OR_RETURN(const auto function, transaction.view().Get(Family::kMeta, FunctionKey(database, name)));
  if (!function) return absl::OkStatus();
  return GlueError(kAlreadyExists, "Function already exists.",
                   absl::StrCat("The database ", database.name, " has a function ", FoldName(name), " already."));
}

// A function that was given no type is a regular one.
bool IsOfType(const v1::UserDefinedFunction& function, const std::string& type) {
  return type.empty() || type == (function.has_function_type() ? function.function_type() : "REGULAR_FUNCTION");
}

// Those of the database `only` or, if that is null, of all.
absl::StatusOr<catalog::Encoded<v1::GetUserDefinedFunctionsResponse>> ListFunctions(
    const catalog::ReadTransaction& transaction, const catalog::Database* only, const NamePattern& pattern,
    const v1::GetUserDefinedFunctionsRequest& request) {
  using Response = v1::GetUserDefinedFunctionsResponse;
  const std::string identity =
      storage::RecordKey(transaction.catalog(), Kind::kFunction,
                         {only == nullptr ? "" : only->name, request.pattern(), request.function_type()});
  ASSIGN_OR_RETURN(catalog::SortedListing listing,
                   catalog::SortedListing::Resume(identity, request.next_token(), catalog::PageSize(request)));
  const auto offer_all = [&](const catalog::Database& database) -> absl::Status {
    const std::string first = storage::EncodeTexts(std::array{database.name});
    const std::optional<storage::KeyRange> keys = listing.KeysOnPage(first);
    if (!keys) return absl::OkStatus();
    storage::Cursor cursor =
        transaction.view().Scan(Family::kMeta, storage::RecordKey(database.owner, Kind::kFunction));
    for (bool found = cursor.Seek(*keys); found; found = cursor.Next()) {
      std::string place = absl::StrCat(first, cursor.key());
      if (listing.IsBeyondPage(place)) break;
      ASSIGN_OR_RETURN(const auto function, catalog::Parse<v1::UserDefinedFunction>(cursor.value()));
      if (pattern.Matches(function.function_name()) && IsOfType(function, request.function_type()))
        listing.Offer(std::move(place), cursor.value());
    }
    return cursor.status();
  };
  RETURN_IF_ERROR(only == nullptr ? catalog::ForEachDatabase(transaction, offer_all) : offer_all(*only));
  return listing.Finish<Response>(Response::kUserDefinedFunctionsFieldNumber);
}

}  // namespace

std::string FunctionKey(const catalog::Database& database, absl::string_view name) {
  return storage::RecordKey(database.owner, Kind::kFunction, {FoldName(name)});
}

absl::Status PutFunction(catalog::Transaction& transaction, const catalog::Database& database,
                         const v1::UserDefinedFunctionInput& input, double create_time) {
  if (!input.has_function_name()) {
    return GlueError(kInvalidInput, "Function name cannot be equal to null or empty",
                     "Set FunctionInput.FunctionName.");
  }
  if (input.governance_mode() == "LAKE_FORMATION") {
    return GlueError(kInvalidInput, "GovernanceMode LAKE_FORMATION is not supported by gluepot.",
                     "gluepot has no Lake Formation. Leave GovernanceMode out.");
  }
  ASSIGN_OR_RETURN(auto function, catalog::Parse<v1::UserDefinedFunction>(catalog::Serialize(input)));
  function.set_function_name(FoldName(input.function_name()));
  function.set_database_name(database.name);
  function.set_catalog_id(transaction.caller().account);
  function.set_create_time(create_time);
  transaction.Put(Family::kMeta, FunctionKey(database, input.function_name()), function);
  return absl::OkStatus();
}

absl::StatusOr<v1::CreateUserDefinedFunctionResponse> CreateUserDefinedFunction(
    const catalog::Call& call, v1::CreateUserDefinedFunctionRequest& request) {
  ASSIGN_OR_RETURN(catalog::LockedDatabase open, catalog::WriteDatabase(call, request.database_name()));
  catalog::Transaction& transaction = open.transaction;
  const catalog::Database& database = open.database;
  RETURN_IF_ERROR(CheckNameIsFree(transaction, database, request.function_input().function_name()));
  RETURN_IF_ERROR(PutFunction(transaction, database, request.function_input(), catalog::Now()));
  RETURN_IF_ERROR(transaction.Commit());
  return v1::CreateUserDefinedFunctionResponse();
}

absl::StatusOr<catalog::Encoded<v1::GetUserDefinedFunctionResponse>> GetUserDefinedFunction(
    const catalog::Call& call, v1::GetUserDefinedFunctionRequest& request) {
  ASSIGN_OR_RETURN(const catalog::OpenDatabase open, catalog::ReadDatabase(call, request.database_name()));
  ASSIGN_OR_RETURN(const std::string function,
                   RequireFunction(open.transaction, open.database, request.function_name()));
  catalog::Encoded<v1::GetUserDefinedFunctionResponse> response;
  response.Add(v1::GetUserDefinedFunctionResponse::kUserDefinedFunctionFieldNumber, function);
  return response;
}

absl::StatusOr<catalog::Encoded<v1::GetUserDefinedFunctionsResponse>> GetUserDefinedFunctions(
    const catalog::Call& call, v1::GetUserDefinedFunctionsRequest& request) {
  ASSIGN_OR_RETURN(const NamePattern pattern, NamePattern::FromRegex(request.pattern()));
  if (request.has_database_name()) {
    ASSIGN_OR_RETURN(const catalog::OpenDatabase open, catalog::ReadDatabase(call, request.database_name()));
    return ListFunctions(open.transaction, &open.database, pattern, request);
  }
  ASSIGN_OR_RETURN(const catalog::ReadTransaction transaction, call.catalog.Read(call.caller));
  return ListFunctions(transaction, nullptr, pattern, request);
}

absl::StatusOr<v1::UpdateUserDefinedFunctionResponse> UpdateUserDefinedFunction(
    const catalog::Call& call, v1::UpdateUserDefinedFunctionRequest& request) {
  ASSIGN_OR_RETURN(catalog::LockedDatabase open, catalog::WriteDatabase(call, request.database_name()));
  catalog::Transaction& transaction = open.transaction;
  const catalog::Database& database = open.database;
  ASSIGN_OR_RETURN(const std::string old_bytes, RequireFunction(transaction, database, request.function_name()));
  ASSIGN_OR_RETURN(const auto old, catalog::Parse<v1::UserDefinedFunction>(old_bytes));
  v1::UserDefinedFunctionInput& input = *request.mutable_function_input();
  if (!input.has_function_name()) input.set_function_name(old.function_name());
  if (FoldName(input.function_name()) != old.function_name()) {
    RETURN_IF_ERROR(CheckNameIsFree(transaction, database, input.function_name()));
    transaction.batch().Delete(Family::kMeta, FunctionKey(database, old.function_name()));
  }
  RETURN_IF_ERROR(PutFunction(transaction, database, input, old.create_time()));
  RETURN_IF_ERROR(transaction.Commit());
  return v1::UpdateUserDefinedFunctionResponse();
}

absl::StatusOr<v1::DeleteUserDefinedFunctionResponse> DeleteUserDefinedFunction(
    const catalog::Call& call, v1::DeleteUserDefinedFunctionRequest& request) {
  ASSIGN_OR_RETURN(catalog::LockedDatabase open, catalog::WriteDatabase(call, request.database_name()));
  catalog::Transaction& transaction = open.transaction;
  const catalog::Database& database = open.database;
  RETURN_IF_ERROR(RequireFunction(transaction, database, request.function_name()).status());
  transaction.batch().Delete(Family::kMeta, FunctionKey(database, request.function_name()));
  RETURN_IF_ERROR(transaction.Commit());
  return v1::DeleteUserDefinedFunctionResponse();
}

}  // namespace gluepot::glue
