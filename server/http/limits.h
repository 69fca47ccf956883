// What the transports accept. Each limit is above what a Glue client needs.
#pragma once

#include <chrono>
#include <cstddef>

namespace gluepot::http {

// Holds a batch of 100 partitions that each have a parameter of Glue's largest size, 512,000 bytes.
inline constexpr size_t kMaxBodyBytes = size_t{64} << 20;
inline constexpr size_t kMaxHeaderBytes = size_t{64} << 10;

// Each connection has a thread. The AWS SDKs pool up to 50 connections a client.
inline constexpr size_t kMaxConnections = 2000;

// Longer than the AWS SDKs keep an unused connection (90 seconds at most), so that the client closes first.
inline constexpr std::chrono::seconds kMaxIdleTime{120};

// From the first byte to the last, so that trickling does not hold a connection for ever.
inline constexpr std::chrono::seconds kMaxRequestTime{60};
inline constexpr std::chrono::seconds kMaxReplyTime{60};

}  // namespace gluepot::http
