// Ties each request message to its response and its gRPC method, without including any message's header.
#pragma once

#include "gluepot/v1/rpc_list.h"

namespace gluepot::client {

template <typename Request>
struct Rpc;

template <typename Request>
using ResponseTo = typename Rpc<Request>::Response;

}  // namespace gluepot::client

#define GLUEPOT_DECLARE_RPC(service, name)                               \
  namespace gluepot::v1 {                                                \
  class name##Request;                                                   \
  class name##Response;                                                  \
  }                                                                      \
  template <>                                                            \
  struct gluepot::client::Rpc<gluepot::v1::name##Request> {              \
    using Response = gluepot::v1::name##Response;                        \
    static constexpr char kMethod[] = "/gluepot.v1." #service "/" #name; \
  };
GLUEPOT_FOR_EACH_RPC(GLUEPOT_DECLARE_RPC)
#undef GLUEPOT_DECLARE_RPC
