#include "worker/worker.hpp"

#include <cstdlib>
#include <limits>
#include <new>

#include "catalog/lookup.hpp"
#include "catalog/mallocs.hpp"
#include "core/errors.hpp"
#include "os/counters.hpp"
#include "os/cpus.hpp"
#include "os/heap_meter.hpp"
#include "os/machine.hpp"
#include "os/process.hpp"
#include "os/system_memory.hpp"
#include "protocol/protocol.hpp"
#include "worker/model_trial.hpp"
#include "worker/timing.hpp"

namespace particlebench::bench {
namespace {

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
  if (job.pass == Pass::reference || job.pass == Pass::current || job.pass == Pass::proof) {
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
