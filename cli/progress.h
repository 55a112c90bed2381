#pragma once

#include <fmt/core.h>
#include <tileref/base/detail/process.h>

#include <chrono>
#include <mutex>
#include <string_view>

#include "terminal.h"

namespace tileref::cli {

/// A bar on standard error, which appears only on a terminal and only once work has taken a while.
class Progress {
 public:
  ~Progress() { erase(); }

  /// Adds a share of the whole job.
  void advance(double share) {
    const std::lock_guard lock(mutex_);
    done_ += share;
    if (!on_terminal_ || Clock::now() < next_) return;
    next_ = Clock::now() + std::chrono::milliseconds(100);
    constexpr int kWidth = 40;
    draw(fmt::format("\r[{:{}}] {:3.0f}%", std::string(static_cast<int>(done_ * kWidth), '#'),
                     kWidth, done_ * 100));
    shown_ = true;
  }

  /// Prints a line clear of the bar.
  void print(std::FILE* stream, std::string_view line) {
    const std::lock_guard lock(mutex_);
    erase();
    print_line(stream, line);
  }

 private:
  using Clock = std::chrono::steady_clock;

  static void draw(const std::string& text) { std::fputs(text.c_str(), stderr); }

  void erase() {
    if (shown_) draw("\r\x1b[K");
    shown_ = false;
  }

  std::mutex mutex_;
  const bool on_terminal_ = is_terminal(stderr);
  Clock::time_point next_ = Clock::now() + std::chrono::milliseconds(500);
  double done_ = 0;
  bool shown_ = false;
};

}  // namespace tileref::cli
