#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace gluepot::cli {

// One line on standard error that is redrawn as work goes on, and erased at the end. Silent unless that is a terminal.
class Progress {
 public:
  // `unit` is what is counted, such as "partitions". Without a total there is no bar, only the count and the rate.
  explicit Progress(std::string unit, std::optional<int64_t> total = std::nullopt);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void Advance(int64_t count);
  // Shows the count and `news`, before a step that cannot be counted.
  void Announce(const std::string& news) const;

 private:
  using Clock = std::chrono::steady_clock;

  std::string Line(Clock::time_point now) const;

  std::string unit_;
  std::optional<int64_t> total_;
  bool visible_;
  int64_t done_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_ = start_;
};

}  // namespace gluepot::cli
