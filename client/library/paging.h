// Follows NextToken through any listing operation.
#pragma once

#include <utility>

#include "absl/status/statusor.h"
#include "client/library/client.h"
#include "proto/status_macros.h"

namespace gluepot::client {

// Reads a listing one page at a time. A short or empty page is not the end: only HasNext says so.
template <typename Request>
class Pager {
 public:
  Pager(Client client, Request request) : client_(std::move(client)), request_(std::move(request)) {}

  bool HasNext() const { return has_next_; }

  // After an error, the next call asks for the same page again.
  absl::StatusOr<ResponseTo<Request>> Next() {
    ASSIGN_OR_RETURN(ResponseTo<Request> page, client_.Call(request_));
    has_next_ = !page.next_token().empty();
    request_.set_next_token(page.next_token());
    return page;
  }

 private:
  Client client_;
  Request request_;
  bool has_next_ = true;
};

// The whole listing as one response.
template <typename Request>
absl::StatusOr<ResponseTo<Request>> ListAll(const Client& client, Request request) {
  ResponseTo<Request> all;
  for (Pager pager(client, std::move(request)); pager.HasNext();) {
    ASSIGN_OR_RETURN(const ResponseTo<Request> page, pager.Next());
    all.MergeFrom(page);
  }
  all.clear_next_token();
  return all;
}

}  // namespace gluepot::client
