// A definition is judged without a lock. It is stored only if what it was judged against still stands.
#include "absl/strings/match.h"
#include "server/catalog/errors.h"
#include "server/glue/registry/ids.h"
#include "server/glue/registry/versions.h"

namespace gluepot::glue {
namespace {

// Only the logs show this one.
constexpr Exception kIncompatibleSchema{"IncompatibleSchema", absl::StatusCode::kFailedPrecondition};

using RivalVisitor = absl::FunctionRef<absl::StatusOr<bool>(int64_t, absl::string_view)>;

// The versions that a new one is judged against: the last AVAILABLE one and, in an _ALL mode, those from the
// checkpoint.
absl::Status ForEachRival(const catalog::ReadTransaction& transaction, const v1::GetSchemaResponse& schema,
                          RivalVisitor visit) {
  if (schema.compatibility() == "NONE") return absl::OkStatus();
  const bool judges_all = absl::EndsWith(schema.compatibility(), "_ALL");
  bool is_last = true;
  const auto visit_rival = [&](int64_t number, absl::string_view definition) -> absl::StatusOr<bool> {
    if (!std::exchange(is_last, false) && number < schema.schema_checkpoint()) return false;
    ASSIGN_OR_RETURN(const bool goes_on, visit(number, definition));
    return goes_on && judges_all;
  };
  return ForEachAvailable(transaction, SchemaPath(schema), visit_rival);
}

// All that a verdict depends on.
struct Grounds {
  static absl::StatusOr<Grounds> Of(const catalog::ReadTransaction& transaction, const StoredSchema& schema) {
    ASSIGN_OR_RETURN(const auto latest, StoredVersion::Latest(transaction, SchemaPath(schema.definition)));
    Grounds grounds{catalog::Serialize(schema.definition), latest ? latest->version.schema_version_id() : "",
                    NextVersionNumber(schema, latest)};
    RETURN_IF_ERROR(ForEachRival(transaction, schema.definition, [&](int64_t number, absl::string_view) {
      grounds.rivals.push_back(number);
      return true;
    }));
    return grounds;
  }

  bool operator==(const Grounds&) const = default;

  std::string schema;
  std::string latest_id;
  int64_t next_number = 0;
  std::vector<int64_t> rivals;
};

absl::StatusOr<schemas::Obstacle> ObstacleBetween(const schemas::Schema& reader, const schemas::Schema& writer,
                                                  absl::string_view who_reads_what) {
  const absl::StatusOr<schemas::Obstacle> obstacle = reader.ObstacleToReading(writer);
  if (!obstacle.ok()) {
    return GlueError(kInvalidInput, absl::StrCat("gluepot cannot judge this definition: ", obstacle.status().message()),
                     "Simplify it, or set the schema's Compatibility to NONE.");
  }
  if (!*obstacle) return std::nullopt;
  return absl::StrCat(who_reads_what, ". ", **obstacle, ".");
}

absl::StatusOr<schemas::Obstacle> Judge(const catalog::Call& call, const catalog::ReadTransaction& transaction,
                                        const v1::GetSchemaResponse& schema, const schemas::Schema& candidate) {
  const std::string& mode = schema.compatibility();
  schemas::Obstacle obstacle;
  const auto judge = [&](int64_t number, absl::string_view definition) -> absl::StatusOr<bool> {
    if (call.caller_gone()) return catalog::CallerGone();
    ASSIGN_OR_RETURN(const auto rival, ReadSchemaText(schema.data_format(), std::string(definition)));
    if (!absl::StartsWith(mode, "FORWARD")) {
      ASSIGN_OR_RETURN(obstacle,
                       ObstacleBetween(candidate, *rival,
                                       absl::StrCat("Under ", mode, " it must read what version ", number, " writes")));
    }
    if (!obstacle && !absl::StartsWith(mode, "BACKWARD")) {
      ASSIGN_OR_RETURN(obstacle,
                       ObstacleBetween(*rival, candidate,
                                       absl::StrCat("Under ", mode, " version ", number, " must read what it writes")));
    }
    return !obstacle;
  };
  RETURN_IF_ERROR(ForEachRival(transaction, schema, judge));
  return obstacle;
}

absl::Status CheckRoomForVersion(const v1::SchemaId& id, const v1::GetSchemaResponse& schema, const Grounds& grounds) {
  if (schema.compatibility() == "DISABLED" && !grounds.latest_id.empty()) {
    return GlueError(kInvalidInput,
                     absl::StrCat("Compatibility DISABLED does not allow versioning. SchemaId: SchemaId(schemaArn=",
                                  OrNull(id.schema_arn()), ", schemaName=", OrNull(id.schema_name()),
                                  ", registryName=", OrNull(id.registry_name()), ")"));
  }
  if (grounds.next_number <= kMaxSchemaVersion) return absl::OkStatus();
  return GlueError(kResourceNumberLimitExceeded, absl::StrCat("A schema's version numbers end at ", kMaxSchemaVersion));
}

// Gives nothing if the schema changed meanwhile.
StoredVersion::Found TryToRegister(const catalog::Call& call, const v1::RegisterSchemaVersionRequest& request) {
  StoredVersion stored;
  Grounds grounds;
  {
    ASSIGN_OR_RETURN(const catalog::ReadTransaction transaction, call.catalog.Read(call.caller));
    ASSIGN_OR_RETURN(const StoredSchema owner, RequireSchema(call, transaction, request.schema_id()));
    const v1::GetSchemaResponse& schema = owner.definition;
    ASSIGN_OR_RETURN(const auto candidate, ReadSchemaText(schema.data_format(), request.schema_definition()));
    ASSIGN_OR_RETURN(auto known, StoredVersion::ByDefinition(transaction, schema, *candidate));
    if (known) return known;
    RETURN_IF_ERROR(CheckSchemaIsValid(schema.data_format(), *candidate));
    ASSIGN_OR_RETURN(grounds, Grounds::Of(transaction, owner));
    RETURN_IF_ERROR(CheckRoomForVersion(request.schema_id(), schema, grounds));
    ASSIGN_OR_RETURN(const schemas::Obstacle obstacle, Judge(call, transaction, schema, *candidate));
    stored = StoredVersion::New(schema, grounds.next_number, DigestOf(*candidate));
    if (obstacle) {
      stored.version.set_status(kFailure);
      stored.version.set_incompatibility(*obstacle);
    }
  }
  ASSIGN_OR_RETURN(catalog::Transaction transaction, WriteRegistry(call));
  ASSIGN_OR_RETURN(const StoredSchema owner, RequireSchema(call, transaction, request.schema_id()));
  ASSIGN_OR_RETURN(const Grounds now, Grounds::Of(transaction, owner));
  if (now != grounds) return std::nullopt;
  stored.Add(transaction, request.schema_definition());
  RETURN_IF_ERROR(transaction.Commit());
  return stored;
}

}  // namespace

absl::StatusOr<catalog::Reply> RegisterSchemaVersion(const catalog::Call& call,
                                                     v1::RegisterSchemaVersionRequest& request) {
  std::optional<StoredVersion> stored;
  while (!stored) {
    if (call.caller_gone()) return catalog::CallerGone();
    ASSIGN_OR_RETURN(stored, TryToRegister(call, request));
  }
  const v1::SchemaVersion& version = stored->version;
  v1::RegisterSchemaVersionResponse response;
  response.set_schema_version_id(version.schema_version_id());
  response.set_version_number(version.version_number());
  response.set_status(version.status());
  catalog::Reply reply{catalog::Serialize(response)};
  if (version.status() == kFailure) {
    reply.setback = GlueError(kIncompatibleSchema,
                              absl::StrCat("The call succeeded, but version ", version.version_number(), " of ",
                                           SchemaPath(version), " has the status FAILURE."),
                              version.incompatibility());
  }
  return reply;
}

}  // namespace gluepot::glue
