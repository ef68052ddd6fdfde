#include "runner/worker_handle.hpp"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <map>
#include <thread>

#include "catalog/lookup.hpp"
#include "configured.hpp"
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
          .await_answer();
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

Description describe(const Build& build) {
  try {
    return WorkerHandle(build, {}, 60).await_answer().description.value();
  } catch (const CaseEnded& ended) {
    throw UsageError("the program that was built does not start: " + ended.note);
  }
}

[[noreturn]] void reject_missing(const std::string& name) {
  const CaseParts parts = parts_of_case(name);
  const std::string lack = parts.strategy + " is not built" +
                           (parts.model.empty() ? "" : " for the model " + parts.model);
  if (parts.users_model && parts.users_strategy)
    throw UsageError(lack + ". Put both in one file, and add PARTICLEBENCH_MODEL_IN(" +
                     find_model(parts.model)->users_type + ", YourContainer, \"" + parts.strategy +
                     "\"); or leave it out with --strategy");
  if (*packed_for != 0)
    throw UsageError(lack + " in this archive. Pack one with scripts/package --target " +
                     packed_for + " and this run's flags");
  throw UsageError(lack + ", and this program cannot build it");
}

Build provide(const BuildChoice& choice, std::set<std::string> cases) {
  const std::set<std::string> held = choice.is_own ? held_cases() : std::set<std::string>{};
  // Files that CMake put into this program cannot be compiled again from here.
  const bool keeps_its_own = has_user_files() && choice.sources.empty();
  if (keeps_its_own && !choice.is_own)
    throw UsageError("this program was built with your files, so give its flags to CMake");
  if (std::ranges::includes(held, cases)) return {choice, this_build()};
  if (keeps_its_own || choice.compiler.empty()) {
    std::erase_if(cases, [&](const std::string& name) { return held.contains(name); });
    for (const std::string& name : cases) {
      if (choice.compiler.empty() || parts_of_case(name).is_users()) reject_missing(name);
    }
  }
  Build build{choice, this_build(), build_program(choice, cases), cases};
  const Description built = describe(build);
  if (!keeps_its_own) build.info = built.build;
  for (const std::string& name : cases) {
    if (!built.cases.contains(name)) reject_missing(name);
  }
  return build;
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

void learn_users_names(const BuildChoice& choice) {
  if (has_user_files())
    throw UsageError("this program was built with your files, so give the rest to CMake");
  adopt_registrations(describe({choice, {}, build_program(choice, {})}).registrations);
}

std::vector<Build> provide_builds(const std::vector<BuildChoice>& choices,
                                  const std::set<std::string>& cases) {
  std::vector<Build> builds;
  for (const BuildChoice& choice : choices) {
    try {
      builds.push_back(provide(choice, cases));
    } catch (const UsageError& error) {
      if (choices.size() == 1) throw;
      std::cerr << printable(choice.name) << " was left out: " << error.what() << '\n';
    }
  }
  if (builds.empty()) throw UsageError("no build succeeded, so there is nothing to compare");
  return builds;
}

}  // namespace particlebench::bench
