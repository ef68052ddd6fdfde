// Commands that another program carries out: one built here, or one packed for another machine.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "commands/commands.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "runner/worker_handle.hpp"
#include "workload/workloads.hpp"

namespace particlebench::bench {
namespace {

namespace fs = std::filesystem;

// Each file keeps its name, which results show.
void take_files_along(nlohmann::json& config, const fs::path& folder, Words& taken) {
  const auto take = [&](nlohmann::json& item) {
    const std::string name = item.is_string() ? item.get<std::string>() : item.dump();
    if (std::ranges::count(taken, name) == 0) taken.push_back(name);
    const fs::path copy = fs::path("inputs") /
                          std::to_string(std::ranges::find(taken, name) - taken.begin()) /
                          as_path(name).filename();
    fs::create_directories(folder / copy.parent_path());
    fs::copy_file(as_path(name), folder / copy, fs::copy_options::skip_existing);
    item = copy.generic_string();
  };
  if (config.contains("trace")) take(config["trace"]);
  for (const char* const key : {"workload", "sweeps"}) {
    if (!config.contains(key)) continue;
    for (nlohmann::json& item : config[key]) {
      if (item.is_object()) {
        take_files_along(item, folder, taken);
      } else if (!item.is_string() || find_builtin_workload(item.get<std::string>()) == nullptr) {
        take(item);
      }
    }
  }
}

}  // namespace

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

void pack(const CommandLine& line, const Sweep& sweep, const std::set<std::string>& cases) {
  if (!line.sweep.build.compilers.empty())
    throw UsageError("--compiler compares builds on this machine; an archive holds one");
  for (const std::string& flag : sweep.builds.front().flags) {
    if (flag.ends_with("=native"))
      throw UsageError(printable(flag) + " would build for this machine; name the target's CPU");
  }
  const Build build = provide_builds(sweep.builds, cases).front();
  const fs::path folder = as_path(line.pack_into);
  fs::create_directories(folder / "lib");
  fs::copy_file(as_path(build.program.path), folder / "lib/particlebench");
  auto config = nlohmann::json::parse(sweep.settings_json);
  Words taken;
  take_files_along(config, folder, taken);
  Words command{line.command};
  if (sweep.shards > 1)
    command.push_back("--shard=" + std::to_string(sweep.shard) + "/" +
                      std::to_string(sweep.shards));
  const nlohmann::json facts{
      {"command", command}, {"out", sweep.out}, {"code", {build.program.code_hash, cases}}};
  os::replace_files(
      {{folder / "sweep.json", config.dump(2)}, {folder / "pack.json", facts.dump()}});
}

}  // namespace particlebench::bench
