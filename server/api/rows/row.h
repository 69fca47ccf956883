// Makes a row of the operation table from a handler. Each service's rows are in a file of this folder.
#pragma once

#include <vector>

#include "server/api/backend.h"
#include "server/api/operations.h"

namespace gluepot::api {

std::vector<Operation> GlueRows();
std::vector<Operation> AthenaRows();
std::vector<Operation> LakeFormationRows();
std::vector<Operation> AdminRows();

inline catalog::Reply ToReply(const google::protobuf::Message& response) { return {catalog::Serialize(response)}; }

inline catalog::Reply ToReply(catalog::Reply& reply) { return std::move(reply); }

template <class Response>
catalog::Reply ToReply(catalog::Encoded<Response>& response) {
  return {std::move(response.bytes)};
}

template <class Result, class Request, class... Parts>
Request RequestOf(Result (*handler)(const catalog::Call&, Request&, Parts&...));

// A handler names the parts of the backend that it needs after its request.
template <class Result, class Request, class... Parts>
absl::StatusOr<catalog::Reply> RunHandler(Result (*handler)(const catalog::Call&, Request&, Parts&...),
                                          Backend& backend, const catalog::Call& call,
                                          google::protobuf::Message& request) {
  ASSIGN_OR_RETURN(auto response,
                   handler(call, static_cast<Request&>(request), backend.Get<std::remove_const_t<Parts>>()...));
  return ToReply(response);
}

// A request's name is its RPC's with "Request" added.
Operation MakeOperation(const google::protobuf::Message& request, std::optional<calls::Traits> traits,
                        decltype(Operation::run) run);

template <auto kHandler>
Operation RowOf(const std::optional<calls::Traits>& traits) {
  return MakeOperation(decltype(RequestOf(kHandler))::default_instance(), traits,
                       [](Backend& backend, const catalog::Call& call, google::protobuf::Message& request) {
                         return RunHandler(kHandler, backend, call, request);
                       });
}

template <auto kHandler>
Operation Row(const calls::Traits& traits) {
  return RowOf<kHandler>(traits);
}

}  // namespace gluepot::api
