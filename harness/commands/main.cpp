#include <exception>
#include <iostream>
#include <string_view>

#include "commands/commands.hpp"
#include "core/errors.hpp"
#include "os/cpu_check.hpp"
#include "os/system.hpp"
#include "runner/worker_handle.hpp"
#include "worker/subject.hpp"

namespace {

using namespace particlebench::bench;

int dispatch(int argc, char** argv) {
  if (argc == 2 && std::string_view(argv[1]) == "worker") serve_runner();
  const std::optional<CommandLine> line = parse_command_line(argc, argv);
  if (!line) return exit_ok;
  if (!line->sweep.build.sources.empty())
    learn_users_names(choose_builds(line->sweep.build).front());
  if (line->command == "run") return sweep_command(Command::run, *line);
  if (line->command == "alloc") return sweep_command(Command::alloc, *line);
  if (line->command == "tune") return tune_command(*line);
  if (line->command == "verify") return verify_command(*line);
  if (line->command == "gbench") return gbench_command(*line);
  return list_command(*line);
}

int fail(const char* message, int status) {
  std::cerr << "particlebench: " << message << '\n';
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  os::check_cpu();
  os::prepare_console();
  try {
    const int status = dispatch(argc, argv);
    return std::cout.flush() ? status : fail("cannot write to standard output", exit_failed);
  } catch (const UsageError& error) {
    return fail(error.what(), exit_usage);
  } catch (const Interrupted& error) {
    return fail(error.what(), exit_interrupted);
  } catch (const std::exception& error) {
    return fail(error.what(), exit_failed);
  }
}
