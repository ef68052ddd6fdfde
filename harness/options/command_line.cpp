#include "options/command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "catalog/build_info.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "options/settings.hpp"

namespace particlebench::bench {
namespace {

constexpr const char* main_examples = R"(Examples:
  particlebench run --preset eight        the eight containers, over dt and loops
  particlebench run                       every container on the 2004 workload
  particlebench run --preset scene        the likely ones in a game's frame
  particlebench run --live 2500 --needs order
  particlebench alloc --pattern churn
  particlebench run --help                all of a command's flags)";

constexpr const char* run_examples =
    R"(Lists are comma-separated. Flags override a preset or config.

Examples:
  particlebench run --preset eight --dt 0.1,0.02,0.004 --loops 1000,5000,20000 --out sweep
  particlebench run --workload steady --live 2500,100000 --strategy swap-vector,soa-simd
  particlebench run --preset scene --with my-model.cpp --flags="-O2 -mavx2"
  particlebench run --workload my-effect.json --size 128 --kernel full --needs order
  particlebench run --strategy bin-list:10,bin-list,list-of-objects@mimalloc --dry-run)";

constexpr const char* alloc_examples = R"(Examples:
  particlebench alloc --pattern bulk --allocator first-fit,first-fit-erase
  particlebench alloc --threads 2 --allocator malloc@mimalloc,size-class-concurrent
  particlebench alloc --trace game.csv)";

std::string flag_for(std::string_view key) {
  std::string flag = "--" + std::string(key);
  std::replace(flag.begin(), flag.end(), '_', '-');
  return flag;
}

CLI::Option* add_setting(CLI::App& app, const SettingInfo& info, SweepFlags& flags) {
  const std::string key(info.key);
  const std::string help(info.help);
  if (info.value.empty())
    return app.add_flag_callback(
        flag_for(key), [&flags, key] { flags.settings[key] = "true"; }, help);
  // A list's flag may be repeated.
  const auto store = [&flags, key](const CLI::results_t& values) {
    flags.settings[key] = join(values, ",");
    return true;
  };
  CLI::Option* const option =
      app.add_option(flag_for(key), store, help)->type_name(std::string(info.value));
  if (info.value == "LIST") option->take_all();
  return option;
}

void add_settings(CLI::App& app, Command command, SweepFlags& flags,
                  const std::vector<std::string_view>& except = {}) {
  CLI::Option* const config =
      app.add_option("--config", flags.config, "A JSON file with these flags as keys")
          ->type_name("FILE");
  if (command == Command::run) {
    app.add_option("--preset", flags.preset,
                   "Built-in configs; default: quick, or frame for a model (see `list`)")
        ->type_name("LIST")
        ->excludes(config);
  }
  for (const SettingInfo& info : setting_infos()) {
    if (info.applies_to(command) && std::count(except.begin(), except.end(), info.key) == 0)
      add_setting(app, info, flags);
  }
}

void add_only(CLI::App& app, std::string_view key, SweepFlags& flags, bool required = false) {
  for (const SettingInfo& info : setting_infos()) {
    if (info.key == key) add_setting(app, info, flags)->required(required);
  }
}

void add_run_flags(CLI::App& app, Command command, CommandLine& line) {
  add_settings(app, command, line.sweep);
  CLI::Option* const force =
      app.add_flag("--force", line.switches.force, "Replace the results in --out");
  app.add_flag("--resume", line.switches.resume,
               "Go on with the run in --out; it needs no other flag but --with and --flags")
      ->excludes(force);
  app.add_option("--shard", line.sweep.shard, "Run every Nth cell, starting with the Kth")
      ->type_name("K/N");
  app.add_flag("--dry-run", line.switches.dry_run, "Count the cases and estimate the time");
  app.add_flag("--detail,!--brief", line.switches.detail,
               "Also rank each cell, with its frame times and memory; or do not, as by default");
  app.add_option("--compiler", line.sweep.build.compilers,
                 "Compare builds for this CPU: each of these with each --flags")
      ->type_name("COMMAND")
      ->allow_extra_args(false);
  app.add_option("--pack-into", line.pack_into)->group("");
  app.add_option("--scripts", line.sweep.build.scripts)->allow_extra_args(false)->group("");
}

void add_build_flags(CLI::App& app, CommandLine& line) {
  if (app.get_name() == "tune") return;
  app.add_option("--with", line.sweep.build.sources,
                 "A source file with your model, container or allocator")
      ->type_name("FILE")
      ->allow_extra_args(false);
  app.add_option("--flags", line.sweep.build.flags,
                 R"(Your compiler flags, such as --flags="-O2 -mavx2")")
      ->type_name("FLAGS")
      ->allow_extra_args(false);
}

// The command may follow flags for the build, and is `run` if there are flags and no command.
std::vector<std::string> with_command_first(std::vector<std::string> words) {
  if (words.empty() || !words[0].starts_with("--") || words[0] == "--help" ||
      words[0] == "--version")
    return words;
  std::size_t at = 0;
  while (
      at < words.size() && words[at].starts_with("--") &&
      (words[at].find('=') != std::string::npos || words[at] == "--with" || words[at] == "--flags"))
    at += words[at].find('=') != std::string::npos ? 1 : 2;
  if (at < words.size() && !words[at].starts_with('-')) {
    const auto command = words.begin() + static_cast<std::ptrdiff_t>(at);
    std::rotate(words.begin(), command, command + 1);
  } else {
    words.insert(words.begin(), "run");
  }
  return words;
}

[[noreturn]] void reject_extra(const CLI::App& app, const std::string& extra) {
  std::vector<std::string> known;
  const std::string flag = extra.substr(0, extra.find('='));
  if (flag == "--strategy" && app.get_name() == "alloc")
    throw UsageError("alloc takes --allocator in place of --strategy");
  if (flag == "--allocator" && app.get_name() == "run")
    throw UsageError("--allocator is a flag of alloc; run takes --strategy");
  if (extra.starts_with('-')) {
    for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
    throw UsageError(unknown_name("flag", flag, known));
  }
  if (app.get_parent() != nullptr)
    throw UsageError("unexpected " + in_quotes(extra) +
                     "; lists are comma-separated, with no spaces");
  for (const std::string script : {"bench", "package", "plot", "compare", "compare-compilers",
                                   "import-effect", "import-heaptrack"}) {
    if (extra == script)
      throw UsageError(script + " is a script: run scripts/" + script +
                       (script == "bench" || script == "package"
                            ? ""
                            : ", or particlebench-" + script + " once installed"));
  }
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  throw UsageError(unknown_name("command", extra, known));
}

}  // namespace

std::optional<CommandLine> parse_command_line(int argc, char** argv) {
  CommandLine line{.words = with_command_first({argv + 1, argv + argc})};
  const BuildInfo build = this_build();
  CLI::App app("Finds the fastest container and allocator for short-lived objects on this machine.",
               "particlebench");
  app.set_version_flag("--version", "particlebench " + build.version + " (" + build.compiler +
                                        ", " + build.simd + ")");
  app.allow_extras()->require_subcommand(0, 1)->get_formatter()->column_width(26);

  add_run_flags(*app.add_subcommand("run", "Measure particle containers")->footer(run_examples),
                Command::run, line);
  add_run_flags(*app.add_subcommand("alloc", "Measure allocators alone")->footer(alloc_examples),
                Command::alloc, line);
  CLI::App& tune = *app.add_subcommand("tune", "Fit a table of size classes to a trace");
  add_only(tune, "trace", line.sweep, true);
  for (const char* key : {"frames", "alignment"}) add_only(tune, key, line.sweep);
  tune.add_option("--classes", line.classes, "The most classes in the table; default: 16")
      ->type_name("N");
  CLI::App& list =
      *app.add_subcommand("list", "Show the strategies, models, workloads, patterns and presets");
  list.add_option("--code", line.code_for, "Print the lines that put a container to use")
      ->type_name("NAME");
  list.add_flag("--workloads", line.workload_names, "Print only the built-in workloads' names");
  CLI::App& verify = *app.add_subcommand("verify", "Check every strategy's work, with no timing");
  for (const char* key : {"strategy", "allocator", "model", "seed", "timeout"})
    add_only(verify, key, line.sweep);
  CLI::App& gbench = *app.add_subcommand("gbench", "Offer the cases as ordinary Google benchmarks");
  gbench.footer(
      "Also takes every --benchmark_* flag, such as --benchmark_filter=soa --benchmark_out=a.json");
  add_settings(gbench, Command::run, line.sweep,
               {"baseline", "needs", "memory_budget", "rounds", "max_time", "min_rounds", "split",
                "timeout", "label", "out"});
  app.footer(main_examples);
  for (CLI::App* const command : app.get_subcommands({})) add_build_flags(*command, line);

  try {
    app.parse(std::vector(line.words.rbegin(), line.words.rend()));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(printable(error.what()));
  }
  if (!app.remaining().empty()) reject_extra(app, app.remaining().front());
  if (app.get_subcommands().empty())
    throw UsageError("a command is needed, such as 'run'; see --help");
  const CLI::App& command = *app.get_subcommands().front();
  line.command = command.get_name();
  line.sweep.resumes = line.switches.resume;
  for (const std::string& extra : command.remaining()) {
    if (&command != &gbench || !(extra.starts_with("--benchmark_") || extra.starts_with("--v=")))
      reject_extra(command, extra);
    line.benchmark_flags.push_back(extra);
  }
  return line;
}

}  // namespace particlebench::bench
