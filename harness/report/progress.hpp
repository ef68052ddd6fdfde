#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <iostream>
#include <string>

#include "core/text.hpp"
#include "os/files.hpp"

namespace particlebench::bench {

inline constexpr const char* erase_line = "\r\033[K";

// To someone who is watching, by `bench --on`.
inline bool is_relayed() { return !environment("PARTICLEBENCH_EVERY_CELL").empty(); }

// On a terminal, one line that keeps changing; in a log, a line each minute.
class Progress {
 public:
  Progress(std::size_t cells, double estimated_seconds)
      : terminal_(os::stderr_is_terminal()), cells_(cells), estimated_total_(estimated_seconds) {}

  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  ~Progress() {
    if (terminal_) std::cerr << erase_line;
  }

  void begin_cell(const std::string& title, double estimated_seconds) {
    ++cell_;
    title_ = title;
    estimated_done_ += estimated_cell_;
    estimated_cell_ = estimated_seconds;
    if (terminal_ || is_relayed() || cell_ == 1) show(0);
  }

  void advance(double share_of_cell) {
    if (Clock::now() - shown_ > std::chrono::seconds(terminal_ ? 1 : is_relayed() ? 15 : 60))
      show(share_of_cell);
  }

 private:
  using Clock = std::chrono::steady_clock;

  void show(double share_of_cell) {
    shown_ = Clock::now();
    const double done = estimated_done_ + share_of_cell * estimated_cell_;
    const double elapsed = std::chrono::duration<double>(shown_ - start_).count();
    // The estimate is corrected by the pace so far, once there is some.
    const double left = (estimated_total_ - done) * (elapsed + 1) / (done + 1);
    const std::string line = "[" + std::to_string(cell_) + "/" + std::to_string(cells_) +
                             "] about " + human_time(std::max(left, 1.0)) + " left: " + title_;
    std::string shown = line.substr(0, 79);
    while (!is_utf8(shown)) shown.pop_back();
    std::cerr << (terminal_ ? erase_line + shown : line + "\n");
  }

  bool terminal_;
  std::size_t cells_;
  std::size_t cell_ = 0;
  std::string title_;
  double estimated_total_;
  double estimated_done_ = 0;
  double estimated_cell_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_ = start_;
};

}  // namespace particlebench::bench
