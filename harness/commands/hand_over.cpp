#include <algorithm>

#include "builder/builder.hpp"
#include "catalog/lookup.hpp"
#include "commands/commands.hpp"
#include "core/errors.hpp"
#include "os/process.hpp"

namespace particlebench::bench {

int hand_over(const CommandLine& line, const BuildChoice& choice,
              const std::set<std::string>& cases) {
  const Program program = build_program(choice, cases);
  std::vector<std::string> command = line.words;
  command.insert(command.begin() + 1, "--handed-over");
  command.insert(command.begin(), *program);
  return os::run_program(command, os::Keep::nothing).status;
}

std::optional<int> hand_over_unless_held(const CommandLine& line,
                                         const std::set<std::string>& cases) {
  const BuildChoice choice = choose_builds(line.sweep.build).front();
  const bool has_been_built = line.hand_overs > (choice.sources.empty() ? 0 : 1);
  if (has_been_built || (choice.is_own && std::ranges::all_of(cases, holds_case)))
    return std::nullopt;
  if (has_user_files() && choice.sources.empty())
    throw UsageError("this command needs a case that this program was built without");
  return hand_over(line, choice, cases);
}

}  // namespace particlebench::bench
