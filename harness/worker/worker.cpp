#include <algorithm>
#include <cstdlib>
#include <limits>
#include <new>
#include <vector>

#include "catalog/lookup.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "os/counters.hpp"
#include "os/cpus.hpp"
#include "os/heap_meter.hpp"
#include "os/machine.hpp"
#include "os/process.hpp"
#include "os/system_memory.hpp"
#include "protocol/protocol.hpp"
#include "worker/subject.hpp"

namespace particlebench::bench {
namespace {

constexpr std::uint32_t births = 32;
constexpr std::uint64_t most_descendants = 10'000;  // of each, at one time
constexpr double most_lifespans = 20;
constexpr double least_patience_seconds = 120;
constexpr std::uint64_t most_updates = 100'000'000;

template <class T>
T receive(const os::Channel& runner) {
  const std::optional<Message> message = runner.receive(std::numeric_limits<double>::infinity());
  if (!message) std::_Exit(exit_failed);
  return decode<T>(*message);
}

void confirm_malloc(const std::string& wanted) {
  if (wanted.empty() || os::malloc_library().find(wanted) != std::string::npos) return;
  throw CaseEnded{Status::skipped, wanted + " could not be loaded; install " +
                                       std::string(find_malloc(wanted)->package)};
}

Answer take_turn(Subject& subject, const Job& job, const Turn& turn) {
  if (job.pass == Pass::timed && !turn.warming_up)
    return time_slice(subject, job.cell, turn.frames);
  subject.begin_turn();
  if (job.proves()) {
    for (std::size_t frame = 0; frame < turn.frames; ++frame) subject.prove(frame);
  } else if (turn.warming_up) {
    warm_up(subject, job.cell, turn.frames);
  } else if (job.pass == Pass::frames) {
    return {.times_ns = time_each_frame(subject, job.cell, turn.frames)};
  } else if (job.pass == Pass::split || job.pass == Pass::split_undrawn) {
    return {.times_ns = time_in_parts(subject, turn.frames)};
  } else {
    count_events(subject, job.cell, turn.frames);
  }
  return {};
}

[[noreturn]] void answer_and_exit(const os::Channel& runner, const Answer& answer) {
  runner.send(encode(answer));
  // Freeing a million nodes one by one would only keep the next worker waiting.
  std::_Exit(exit_ok);
}

[[noreturn]] void serve(const os::Channel& runner) {
  const Job job = receive<Job>(runner);
  confirm_malloc(job.strategy.malloc);
  if (job.pass == Pass::describe)
    answer_and_exit(
        runner, {.description = Description{this_build(), held_cases(), users_registrations()}});
  if (job.pass == Pass::trial) {
    try_model(job.cell);
    answer_and_exit(runner, {});
  }
  os::prefault_program();
  if (job.pass == Pass::timed)
    os::machine();  // Google Benchmark would look this up in its first slice
  os::pin_with_later_threads(job.cpus);
  if (job.pass == Pass::proof && !this_build().sanitised) os::start_heap_meter();
  const os::Counters counters(
      std::span(os::hardware_events)
          .first(job.pass == Pass::counters ? os::hardware_events.size() : 0));
  const std::unique_ptr<Subject> subject = job.pass == Pass::current ? make_current_check(job)
                                           : job.cell.command == Command::run
                                               ? make_particle_subject(job)
                                               : make_allocator_subject(job);
  runner.send(encode(Answer{}));

  for (Turn turn = receive<Turn>(runner); turn.frames != 0; turn = receive<Turn>(runner)) {
    subject->prepare(turn.frames);
    const Answer answer = take_turn(*subject, job, turn);
    subject->end_turn();
    runner.send(encode(answer));
  }
  Report report = subject->report();
  report.counters = counters.totals();
  report.malloc_library = os::malloc_library();
  answer_and_exit(runner, {.report = report});
}

}  // namespace

void try_model(const Cell& cell) {
  double lifespan = 0;
  for (const Emitter& emitter : cell.workload.emitters)
    lifespan = std::max(lifespan, emitter.life.mean());
  std::vector<Particle> records;
  for (std::uint32_t i = 0; i < births; ++i)
    records.push_back({.lifespan = static_cast<float>(lifespan), .colour = i});

  // A very short frame would only make the wait long.
  const double dt = std::max(cell.dt, 1.0 / 240);
  const Sizing sizing;
  const std::unique_ptr<Simulation> plain(
      makers_for(case_name(cell, plain_reference))
          .simulation({.dt = static_cast<float>(dt), .emitters = {&sizing, 1}}));
  Step step{.spawns = births, .create = true};
  plain->prepare({&step, 1}, records);
  plain->make_newborns();
  std::uint64_t updates = 0;
  for (std::uint64_t frame = 1;; ++frame, step = {}) {
    plain->play({&step, 1}, records.data());
    const std::uint64_t live = plain->size(0) + plain->children(0);
    if (live == 0) return;
    const double seconds = static_cast<double>(frame) * dt;
    const auto story = [&] {
      return counted(births, "particle") + " that were offered " + human_time(lifespan) +
             " of life were " + with_commas(live) + " after " + human_time(seconds) +
             " of game time";
    };
    if (live > births * most_descendants)
      throw CaseEnded{Status::out_of_memory,
                      "multiplies without bound: " + story() + ". Limit what on_death emits"};
    updates += live;
    if (updates > most_updates ||
        seconds > std::max(least_patience_seconds, most_lifespans * lifespan))
      throw CaseEnded{Status::timeout,
                      "never dies out: " + story() +
                          ". update must come to return false, and on_death to emit nothing"};
  }
}

void serve_runner() {
  const os::Channel runner;
  try {
    serve(runner);
  } catch (const CaseEnded& ended) {
    answer_and_exit(runner, {.ended = ended});
  } catch (const std::bad_alloc&) {
    answer_and_exit(runner, {.ended = CaseEnded{Status::out_of_memory, "an allocation failed"}});
  } catch (const std::exception& error) {
    answer_and_exit(
        runner, {.ended = CaseEnded{Status::crashed, std::string("exception: ") + error.what()}});
  }
}

}  // namespace particlebench::bench
