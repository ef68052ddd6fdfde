#pragma once

#include <chrono>
#include <cstddef>
#include <string>

namespace particlebench::bench {

// On a terminal, one line that keeps changing; in a log, a line each minute.
class Progress {
 public:
  Progress(std::size_t cells, double estimated_seconds);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void begin_cell(const std::string& title, double estimated_seconds);
  void advance(double share_of_cell);

 private:
  using Clock = std::chrono::steady_clock;

  void show(double share_of_cell);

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
