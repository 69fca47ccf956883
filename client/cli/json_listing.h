#pragma once

#include <limits>
#include <string>

#include "client/cli/json_output.h"
#include "client/cli/output.h"
#include "client/library/client.h"
#include "proto/codec/wire.h"

namespace gluepot::cli {

// Prints up to `limit` items of a listing as one JSON document, a page at a time and without building their messages.
template <typename Request>
absl::Status PrintListingAsJson(const client::Client& client, Request request, int items_field,
                                int64_t limit = std::numeric_limits<int64_t>::max()) {
  using Response = client::ResponseTo<Request>;
  JsonList list{std::string(Response::descriptor()->FindFieldByNumber(items_field)->json_name())};
  std::string items;
  do {
    ASSIGN_OR_RETURN(const std::string page,
                     client.CallEncoded(client::Rpc<Request>::kMethod, request.SerializeAsString()));
    request.clear_next_token();
    items.clear();
    const bool is_whole = codec::ForEachField(page, [&](const codec::WireField& field, absl::string_view bytes) {
      if (field.number == Response::kNextTokenFieldNumber) request.set_next_token(std::string(field.bytes));
      if (field.number == items_field && limit-- > 0) items.append(bytes.data(), bytes.size());
    });
    if (!is_whole) return absl::DataLossError("The server's reply is malformed.");
    RETURN_IF_ERROR(list.AddPage(*Response::descriptor(), items));
    RETURN_IF_ERROR(FlushOutput());
  } while (!request.next_token().empty() && limit > 0);
  list.Close();
  return absl::OkStatus();
}

}  // namespace gluepot::cli
