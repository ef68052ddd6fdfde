#include "commands/commands.hpp"
#include "core/errors.hpp"
#include "os/process.hpp"
#include "runner/builds.hpp"

namespace particlebench::bench {

std::optional<int> hand_over_unless_held(const CommandLine& line,
                                         const std::set<std::string>& cases) {
  const Build build = provide_builds(choose_builds(line.sweep.build), cases).front();
  if (build.program.path.empty()) return std::nullopt;
  if (build.cases != cases)
    throw UsageError("this command needs a case that this program was built without");
  // That program has the files and the flags already.
  Words command{build.program.path};
  for (std::size_t i = 0; i < line.words.size(); ++i) {
    const std::string flag = line.words[i].substr(0, line.words[i].find('='));
    if (flag != "--with" && flag != "--flags") {
      command.push_back(line.words[i]);
    } else if (flag == line.words[i]) {
      ++i;
    }
  }
  return os::run_program(command, os::Keep::nothing).status;
}

}  // namespace particlebench::bench
