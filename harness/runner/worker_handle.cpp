#include "runner/worker_handle.hpp"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <map>
#include <thread>

#include "catalog/lookup.hpp"
#include "catalog/mallocs.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "os/heap_meter.hpp"
#include "os/system.hpp"

namespace particlebench::bench {
namespace {

std::string library_for(const Build& build, const MallocInfo& malloc) {
  static std::map<std::string_view, std::string> chosen;
  std::string& library = chosen[malloc.name];
  if (!library.empty()) return library;
  const std::vector<std::string> candidates = split(malloc.libraries, ':');
  for (std::size_t i = 0; i + 1 < candidates.size(); ++i) {
    try {
      WorkerHandle(build, {.strategy = {.malloc = std::string(malloc.name)}}, 60, {candidates[i]})
          .await_start();
      return library = candidates[i];
    } catch (const CaseEnded&) {
      continue;
    }
  }
  return library = candidates.back();
}

// A sanitiser's own malloc must come first, so such a build preloads nothing.
std::vector<std::string> libraries_for(const Build& build, const Job& job) {
  if (build.info.sanitised && !job.strategy.malloc.empty())
    throw CaseEnded{Status::skipped, "a sanitised build cannot change its malloc"};
  if (!os::capabilities().preloading && !job.strategy.malloc.empty())
    throw CaseEnded{Status::skipped, "this system cannot change a program's malloc"};
  std::vector<std::string> libraries;
  if (job.pass == Pass::proof && !build.info.sanitised) libraries = os::heap_meter_libraries();
  if (const MallocInfo* const choice = find_malloc(job.strategy.malloc))
    libraries.push_back(library_for(build, *choice));
  return libraries;
}

}  // namespace

Words Build::command_for(const Job& job) const {
  const bool built =
      !program.path.empty() &&
      (job.pass == Pass::describe || cases.contains(case_name(job.cell, job.strategy.name)));
  return built ? joined({words_in(build_facts.kit->emulator), {program.path}})
               : Words{os::own_program()};
}

WorkerHandle::WorkerHandle(const Build& build, const Job& job, double timeout_seconds)
    : WorkerHandle(build, job, timeout_seconds, libraries_for(build, job)) {}

WorkerHandle::WorkerHandle(const Build& build, const Job& job, double timeout_seconds,
                           const std::vector<std::string>& libraries)
    : worker_(build.command_for(job), libraries),
      timeout_seconds_(timeout_seconds),
      threaded_(job.cpus.size() > 1 && job.cell.command == Command::run) {
  worker_.send(encode(job));
}

Answer WorkerHandle::await_start() { return await_answer(); }

Answer WorkerHandle::play(const Turn& turn) {
  worker_.send(encode(turn));
  Answer answer = await_answer();
  // A thread pool spins for a while after its last task, which would slow the next worker's turn.
  if (threaded_ && !turn.warming_up) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  return answer;
}

void WorkerHandle::play_through(std::uint64_t frames, std::uint64_t turn_frames, bool warming_up) {
  for (std::uint64_t done = 0; done < frames; done += turn_frames)
    play({std::min(turn_frames, frames - done), warming_up});
}

Report WorkerHandle::finish() {
  worker_.send(encode(Turn{}));
  return await_answer().report.value();
}

Answer WorkerHandle::await_answer() {
  std::optional<Message> message;
  try {
    message = worker_.receive(timeout_seconds_);
  } catch (const os::TimedOut&) {
    throw CaseEnded{Status::timeout, "no answer within " + shortest(timeout_seconds_) + " s"};
  }
  if (!message) {
    const os::Ending ending = worker_.reap();
    std::cerr << ending.output;
    if (ending.out_of_memory) throw CaseEnded{Status::out_of_memory, "killed by the OS"};
    throw CaseEnded{Status::crashed, ending.description};
  }
  Answer answer = decode<Answer>(*message);
  if (answer.ended) throw CaseEnded(*answer.ended);
  return answer;
}

}  // namespace particlebench::bench
