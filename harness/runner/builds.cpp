#include "runner/builds.hpp"

#include <algorithm>
#include <iostream>

#include "catalog/lookup.hpp"
#include "configured.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace particlebench::bench {
namespace {

Description describe(const Build& build) {
  try {
    return WorkerHandle(build, {}, 60).await_start().description.value();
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
