#include "builder/builder.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <random>

#include "catalog/build_info.hpp"
#include "core/errors.hpp"
#include "core/path.hpp"
#include "core/text.hpp"
#include "os/cpus.hpp"
#include "os/files.hpp"
#include "os/machine.hpp"
#include "os/process.hpp"

namespace particlebench::bench {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

fs::path cache_root() {
  if (const char* const chosen = std::getenv("PARTICLEBENCH_CACHE"))
    return fs::absolute(as_path(chosen));
  if (*build_facts.cache_folder != 0) return as_path(build_facts.cache_folder).lexically_normal();
  for (const char* const name : {"XDG_CACHE_HOME", "LOCALAPPDATA", "HOME"}) {
    if (const char* const home = std::getenv(name))
      return as_path(home) / (*name == 'H' ? ".cache/particlebench" : "particlebench");
  }
  throw UsageError("found no folder to build in; set PARTICLEBENCH_CACHE");
}

os::Finished run_tool(const Words& command) {
  try {
    return os::run_program(command, os::Keep::everything);
  } catch (const std::system_error&) {
    throw UsageError("this run needs a build, and there is no program named " +
                     in_quotes(command[0]));
  }
}

// The error, the source that the compiler quotes under it, and the user's line that led there.
std::string first_error(const std::string& output, const Words& sources) {
  Words shown;
  std::string users_line;
  for (std::size_t at = 0, end = 0; end != std::string::npos && shown.size() < 6; at = end + 1) {
    end = output.find('\n', at);
    const std::string line = output.substr(at, std::min<std::size_t>(end - at, 400));
    const auto has = [&](const std::string& text) { return line.find(text) != std::string::npos; };
    const bool is_users = std::ranges::any_of(
        sources, [&](const std::string& file) { return line.starts_with(file); });
    if (!shown.empty() && !line.starts_with(' ')) break;
    if (!shown.empty() || has("error:") || has("error C") || has("CMake Error") ||
        has("undefined reference")) {
      if (shown.empty() && !is_users && !users_line.empty()) shown.push_back(users_line);
      shown.push_back(printable(line));
    } else if (is_users && users_line.empty()) {
      users_line = printable(line);
    }
  }
  return shown.empty() ? "" : "\n" + join(shown, "\n");
}

}  // namespace

Program build_program(const BuildChoice& choice, const std::set<std::string>& cases) {
  os::handle_signals();
  const fs::path own = fs::weakly_canonical(as_path(os::own_program()));
  const fs::path project =
      (own.parent_path() / as_path(build_facts.package_folder)).lexically_normal();
  // Ninja notices the rest: each source, header and library.
  const std::string identity =
      join({project.string(), choice.compiler, choice.flags, choice.for_this_cpu ? "native" : "",
            os::machine().cpu, std::to_string(os::machine().cache_bytes[1]),
            run_tool({choice.compiler, "--version"}).output},
           "\n");
  const fs::path folder = cache_root() / hexadecimal(std::hash<std::string>{}(identity)).substr(2);
  fs::create_directories(folder);
  os::Handle lock = os::lock_directory(folder);
  if (!lock) std::cerr << "waiting for another run's build\n";
  for (; !lock; lock = os::lock_directory(folder)) os::pause_briefly();

  const fs::path log = folder / "build.log";
  const auto step = [&](const Words& command) {
    const os::Finished finished = run_tool(command);
    if (finished.status == 0) return finished.output;
    std::ofstream(log) << finished.output;
    throw UsageError("the build failed; the log is " + printable(log.string()) +
                     first_error(finished.output, choice.sources));
  };
  Words configure{"cmake",
                  "-S",
                  project.string(),
                  "-B",
                  folder.string(),
                  "-GNinja",
                  "--no-warn-unused-cli",
                  "-DCMAKE_BUILD_TYPE=Release",
                  "-DFLAGS=" + choice.flags,
                  "-DSOURCES=" + join(choice.sources, ";"),
                  "-DFROM=" + fs::current_path().generic_string(),
                  choice.for_this_cpu ? "-DPARTICLEBENCH_ARCH=native" : "-DPARTICLEBENCH_ARCH="};
  if (!cases.empty()) configure.push_back("-DCASES=" + join({cases.begin(), cases.end()}, ";"));
  // CMake may have been stopped before it knew the compiler.
  if (!fs::exists(folder / "build.ninja")) {
    fs::remove(folder / "CMakeCache.txt");
    configure.push_back("-DCMAKE_CXX_COMPILER=" + as_path(choice.compiler).generic_string());
  }
  step(configure);

  const std::string name =
      (cases.empty() ? "planner" : "worker") + std::string(own.extension() == ".exe" ? ".exe" : "");
  Words make{"ninja", "-C", folder.string(), "-j", std::to_string(os::allowed_cpus().size()),
             name,    "-n"};
  if (step(make).find("Building CXX") != std::string::npos) {
    std::cerr << "building "
              << (cases.empty() ? "your files"
                                : "what is missing of " + counted(cases.size(), "case"))
              << (choice.name.empty() ? "" : " for " + printable(choice.name)) << '\n';
  }
  make.pop_back();
  step(make);
  const fs::path copy = folder / (hexadecimal(std::random_device()()) + "-" + name);
  fs::copy_file(folder / name, copy);
  os::share_own_libraries();
  return {new std::string(copy.string()), [](const std::string* path) {
            std::error_code ignored;
            fs::remove(as_path(*path), ignored);
            delete path;
          }};
}

}  // namespace particlebench::bench
