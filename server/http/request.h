#pragma once

#include <string>

namespace gluepot::http {

// The parts of an HTTP request that we act on. A header that was not sent is empty.
struct Request {
  std::string method;
  std::string path;  // Without the query.
  std::string body;

  std::string amz_target;
  std::string authorization;
  std::string host;
  std::string observer;  // X-Gluepot-Observer.
  std::string origin;
  std::string user_agent;
};

}  // namespace gluepot::http
