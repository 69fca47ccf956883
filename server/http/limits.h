// What the transports accept. Each limit is above what a Glue client needs.
#pragma once

#include <chrono>
#include <cstddef>

namespace gluepot::http {

// Holds a batch of 100 partitions that each have a parameter of Glue's largest size, 512,000 bytes.
inline constexpr size_t kMaxBodyBytes = size_t{64} << 20;
inline constexpr size_t kMaxHeaderBytes = size_t{64} << 10;

// A body up to this size is always taken, so that large ones cannot crowd out ordinary calls.
inline constexpr size_t kSmallBodyBytes = size_t{256} << 10;

// The limits that a test could not reach in good time if they were fixed.
struct Limits {
  // Each connection has a thread. The AWS SDKs pool up to 50 connections a client.
  size_t connections = 2000;

  // Of all larger bodies together, from their arrival until they are answered.
  size_t large_body_bytes = size_t{1} << 30;

  // Longer than the AWS SDKs keep an unused connection (90 seconds at most), so that the client closes first.
  std::chrono::milliseconds idle_time = std::chrono::seconds(120);

  // From the first byte to the last, so that trickling does not hold a connection for ever.
  std::chrono::milliseconds request_time = std::chrono::seconds(60);
  std::chrono::milliseconds reply_time = std::chrono::seconds(60);
};

}  // namespace gluepot::http
