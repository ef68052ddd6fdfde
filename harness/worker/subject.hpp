// One case inside a worker: a container on a workload, or an allocator on a pattern. The passes
// know nothing more of it, which is why `run` and `alloc` share one harness.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/cell.hpp"
#include "protocol/protocol.hpp"

namespace particlebench::bench {

class Subject {
 public:
  virtual ~Subject() = default;

  // Generates the next frames, which play and prove then name by their position among them.
  virtual void prepare(std::uint64_t frames) = 0;

  // The only call that is ever timed.
  virtual void play(std::size_t first, std::size_t count) = 0;

  // One frame in two parts, for a split pass.
  virtual void play_births(std::size_t /*frame*/) {}
  virtual void play_rest(std::size_t frame) { play(frame, 1); }

  // Plays one frame while it checks the work and counts the memory.
  virtual void prove(std::size_t frame) = 0;

  // Untimed work around a turn, and between the frames of a disturbed cell.
  virtual void begin_turn() = 0;
  virtual void end_turn() {}
  virtual void disturb(bool /*measuring*/) {}

  virtual Report report() = 0;
};

// Both throw CaseEnded if the strategy cannot take part. The job must outlive the subject.
std::unique_ptr<Subject> make_particle_subject(const Job& job);
std::unique_ptr<Subject> make_allocator_subject(const Job& job);

// Its report has a fault if the model's Current does other work than the model.
std::unique_ptr<Subject> make_current_check(const Job& job);

// The ways to play a subject's prepared frames.
void warm_up(Subject& subject, const Cell& cell, std::uint64_t frames);

// Nanoseconds for each frame, less the clock's own time. Disturbances fall between the readings.
std::vector<float> time_each_frame(Subject& subject, const Cell& cell, std::uint64_t frames);

// The same, with two times for each frame: its births, and the rest.
std::vector<float> time_in_parts(Subject& subject, std::uint64_t frames);

// Nanoseconds for them all, from Google Benchmark. It begins the subject's turn itself.
Answer time_slice(Subject& subject, const Cell& cell, std::uint64_t frames);

void count_events(Subject& subject, const Cell& cell, std::uint64_t frames);

// Plays a few of the model's particles to their end. Throws CaseEnded if there is none.
void try_model(const Cell& cell);

// The main of a worker process: it plays one pass of one case, a turn at a time.
[[noreturn]] void serve_runner();

}  // namespace particlebench::bench
