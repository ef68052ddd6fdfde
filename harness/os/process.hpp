// Child processes, the channel to them, and signals.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace particlebench::bench::os {

// The running program. On Linux, a rebuild that replaces its file does not change it.
std::string own_program();

struct TimedOut : std::runtime_error {
  TimedOut() : std::runtime_error("timed out") {}
};

struct Ending {
  bool out_of_memory = false;
  std::string description;  // such as "Segmentation fault"
  std::string output;       // what it printed
};

// One end of the line between the runner and a worker. It carries whole messages both ways, and
// waiting on it throws Interrupted after Ctrl-C.
class Channel {
 public:
  // Runs `program worker` with these libraries preloaded. The destructor kills it.
  Channel(const std::string& program, const std::vector<std::string>& preload);
  // In a worker: the line to its parent, whose death ends the worker too.
  Channel();

  // A dead peer shows in the next receive.
  void send(std::span<const std::uint8_t> message) const;
  // Nothing if the peer is gone. Throws TimedOut.
  std::optional<std::vector<std::uint8_t>> receive(double timeout_seconds) const;
  // For a worker whose end has closed.
  Ending reap() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// Ctrl-C and SIGTERM then make waits throw Interrupted; write errors no longer kill the program.
void handle_signals();

}  // namespace particlebench::bench::os
