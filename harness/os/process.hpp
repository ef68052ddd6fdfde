// Child processes, the channel to them, and signals.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "os/files.hpp"

namespace particlebench::bench::os {

// The running program, even if a rebuild has replaced its file since.
inline constexpr const char* own_program = "/proc/self/exe";

struct TimedOut : std::runtime_error {
  TimedOut() : std::runtime_error("timed out") {}
};

// Whole messages, both ways. Waiting throws Interrupted after Ctrl-C.
class Channel {
 public:
  explicit Channel(Descriptor socket = Descriptor()) : socket_(std::move(socket)) {}

  // A dead peer shows in the next receive.
  void send(std::span<const std::uint8_t> message) const;
  // Nothing if the peer is gone. Throws TimedOut.
  std::optional<std::vector<std::uint8_t>> receive(double timeout_seconds) const;

 private:
  bool read_exactly(void* into, std::size_t bytes, double timeout_seconds) const;

  Descriptor socket_;
};

struct Ending {
  bool out_of_memory = false;
  std::string description;  // such as "Segmentation fault"
  std::string output;       // what it printed
};

// Runs `program worker` with the given libraries preloaded. The destructor kills it.
class Child {
 public:
  Child(const std::string& program, const std::vector<std::string>& preload);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  const Channel& channel() const { return channel_; }

  // For a child whose channel has closed.
  Ending reap();

 private:
  pid_t pid_ = 0;
  std::uint64_t oom_kills_at_start_;
  Channel channel_;
  Descriptor output_;
};

// In a worker: ties its life to its parent's, and returns the channel to that parent.
Channel become_worker();

// Ctrl-C and SIGTERM then make waits throw Interrupted; write errors no longer kill the program.
void handle_signals();
void throw_if_interrupted();

}  // namespace particlebench::bench::os
