// One case inside a worker: a container on a workload, or an allocator on a pattern. The passes
// know nothing more of it, which is why `run` and `alloc` share one harness.
#pragma once

#include <cstdint>
#include <memory>

#include "protocol/job.hpp"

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

}  // namespace particlebench::bench
