#include "runner/builds.hpp"

#include <algorithm>
#include <iostream>

#include "catalog/lookup.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace particlebench::bench {
namespace {

Build provide(const BuildChoice& choice, std::set<std::string> cases) {
  // Files that CMake put into this program cannot be compiled again from here.
  const bool keeps_its_own = has_user_files() && choice.sources.empty();
  if (keeps_its_own && !choice.is_own)
    throw UsageError("this program was built with your files, so give its flags to CMake");
  if (keeps_its_own) {
    std::erase_if(cases, [](const std::string& name) {
      const std::vector<std::string> parts = split(name, '/');
      const ModelEntry* const model = find_model(parts[0]);
      const CatalogEntry* const entry = find_strategy(Command::run, parts[1]);
      return holds_case(name) || (model != nullptr && !model->users_type.empty()) ||
             (entry != nullptr && entry->family == users_family);
    });
  }
  if (cases.empty() || (choice.is_own && std::ranges::all_of(cases, holds_case)))
    return {choice, this_build()};
  Build build{choice, this_build(), build_program(choice, cases), cases};
  try {
    const BuildInfo info = WorkerHandle(build, {}, 60).await_start().build.value();
    if (!keeps_its_own) build.info = info;
  } catch (const CaseEnded& ended) {
    throw UsageError("the program that was built does not start: " + ended.note);
  }
  return build;
}

}  // namespace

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
