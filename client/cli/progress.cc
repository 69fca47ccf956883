#include "client/cli/progress.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "absl/strings/str_format.h"

namespace gluepot::cli {
namespace {

constexpr int kBarWidth = 20;
constexpr std::chrono::milliseconds kDrawInterval(100);

// A line that wrapped could not be redrawn, so it is cut to the terminal's width.
void Draw(std::string line) {
  if (winsize size{}; ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    line.resize(std::min<size_t>(line.size(), size.ws_col - 1));
  }
  absl::FPrintF(stderr, "\r%s\x1b[K", line);
}

}  // namespace

Progress::Progress(std::string unit, std::optional<int64_t> total)
    : unit_(std::move(unit)), total_(total), visible_(isatty(STDERR_FILENO) == 1) {}

Progress::~Progress() {
  if (visible_) Draw("");
}

void Progress::Advance(int64_t count) {
  done_ += count;
  const Clock::time_point now = Clock::now();
  if (!visible_ || done_ == 0 || now < next_draw_) return;
  next_draw_ = now + kDrawInterval;
  Draw(Line(now));
}

void Progress::Announce(const std::string& news) const {
  if (visible_) Draw(absl::StrFormat("%d %s %s", done_, unit_, news));
}

std::string Progress::Line(Clock::time_point now) const {
  const double rate = done_ / std::chrono::duration<double>(now - start_).count();
  if (!total_) return absl::StrFormat("%d %s, %.0f/s", done_, unit_, rate);
  const int64_t total = std::max(*total_, done_);
  return absl::StrFormat("[%-*s] %d of %d %s, %.0f/s, %.0f s left", kBarWidth,
                         std::string(kBarWidth * done_ / total, '#'), done_, total, unit_, rate,
                         (total - done_) / rate);
}

}  // namespace gluepot::cli
