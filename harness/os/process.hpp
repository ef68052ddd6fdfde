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

// Which of a program's streams are kept, and so not shown.
enum class Keep : std::uint8_t { nothing, output, everything };

struct Finished {
  int status = 0;  // as a shell gives it
  std::string output;
};

// Looks on PATH, and waits for its end, even after Ctrl-C, which it passes on. It then throws
// Interrupted. Throws std::system_error if the program cannot start.
Finished run_program(const std::vector<std::string>& command, Keep keep);

// The same for several, so many at a time. After one has failed, it starts no more.
std::vector<Finished> run_programs(const std::vector<std::vector<std::string>>& commands,
                                   std::size_t at_once, Keep keep = Keep::everything);

// Throws Interrupted after Ctrl-C.
void pause_briefly();

// Lets a program in another folder find the libraries that lie beside this one.
void share_own_libraries();

struct Child;

// One end of the line between the runner and a worker. It carries whole messages both ways, and
// waiting on it throws Interrupted after Ctrl-C.
class Channel {
 public:
  // Runs `COMMAND worker` with these libraries preloaded. The destructor kills it.
  Channel(std::vector<std::string> command, const std::vector<std::string>& preload);
  // In a worker: the line to its parent, whose death ends the worker too.
  Channel();

  // A dead peer shows in the next receive.
  void send(std::span<const std::uint8_t> message) const;
  // Nothing if the peer is gone. Throws TimedOut.
  std::optional<std::vector<std::uint8_t>> receive(double timeout_seconds) const;
  // For a worker whose end has closed.
  Ending reap() const;

 private:
  std::shared_ptr<Child> state_;
};

// Ctrl-C and SIGTERM then make waits throw Interrupted; write errors no longer kill the program.
void handle_signals();

}  // namespace particlebench::bench::os
