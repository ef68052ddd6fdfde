#include "options/settings.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "catalog/lookup.hpp"
#include "configured.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/user_file.hpp"
#include "options/limits.hpp"
#include "os/process.hpp"
#include "workload/workloads.hpp"

namespace particlebench::bench {
namespace {

using nlohmann::json;

constexpr auto builtin_presets = std::to_array<Preset>({
#include "presets.inc"
});

std::string as_text(const json& value, const std::string& where) {
  if (value.is_structured() || value.is_null())
    throw UsageError(where + " cannot be " + value.dump().substr(0, 60));
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::vector<std::string> split_list(const std::string& text, const std::string& where) {
  // A file's name may hold a comma.
  if (std::error_code ignored; std::filesystem::exists(as_path(text), ignored)) return {text};
  std::vector<std::string> items = split(text, ',');
  if (std::find(items.begin(), items.end(), "") != items.end())
    throw UsageError(where + " has an empty item in " + in_quotes(text));
  return items;
}

std::vector<std::string> as_list(const json& value, const std::string& where) {
  if (!value.is_array()) return split_list(as_text(value, where), where);
  if (value.empty()) throw UsageError(where + " is an empty list");
  std::vector<std::string> items;
  for (const json& item : value) items.push_back(as_text(item, where));
  return items;
}

std::vector<SkipRule> read_skips(const json& rules, const std::string& where) {
  if (!rules.is_array()) throw UsageError(where + " must be a list, in [ ]");
  std::vector<SkipRule> skips;
  for (const json& rule : rules) {
    require_known_keys(rule, {"strategy", "above_live"}, where);
    SkipRule& skip = skips.emplace_back();
    for (const std::string& name :
         as_list(rule.value("strategy", json()), where + ": 'strategy'")) {
      skip.strategies.push_back(parse_strategy(Command::run, name).name);
    }
    skip.above_live = parse_count(
        "above_live", as_text(rule.value("above_live", json()), where + ": 'above_live'"), 0,
        limits::live);
  }
  return skips;
}

Settings read_settings(Command command, const json& config, const std::string& source) {
  std::vector<std::string> keys{"description", "sweeps"};
  if (command == Command::run) keys.emplace_back("skip");
  for (const SettingInfo& info : setting_infos()) {
    if (info.applies_to(command)) keys.emplace_back(info.key);
  }
  require_known_keys(config, keys, source);
  Settings settings;
  for (const auto& item : config.items()) {
    const std::string where = source + ": '" + item.key() + "'";
    if (item.key() == "description" || item.key() == "sweeps") continue;
    if (item.key() == "skip") {
      settings.skips = read_skips(item.value(), where);
    } else {
      const bool is_list = info_for(item.key()).value == "LIST";
      settings.values[item.key()] =
          is_list ? as_list(item.value(), where) : std::vector{as_text(item.value(), where)};
    }
  }
  return settings;
}

// Each of the "sweeps" takes what it leaves out from the rest of the config.
std::vector<Settings> read_sweeps(Command command, const json& config, const std::string& source) {
  const Settings shared = read_settings(command, config, source);
  if (!config.contains("sweeps")) return {shared};
  const json& parts = config["sweeps"];
  if (!parts.is_array() || parts.empty() || parts.size() > limits::sweeps)
    throw UsageError(source + ": 'sweeps' must be a list of 1 to " +
                     std::to_string(limits::sweeps) + " objects, in [ ]");
  std::vector<Settings> sweeps;
  for (const json& part : parts) {
    Settings& own = sweeps.emplace_back(read_settings(command, part, source + ": 'sweeps'"));
    for (const char* const key : {"sweeps", "out"}) {
      if (part.contains(key))
        throw UsageError(source + ": '" + key + "' cannot stand inside 'sweeps'");
    }
    own.values.insert(shared.values.begin(), shared.values.end());
    if (own.skips.empty()) own.skips = shared.skips;
  }
  return sweeps;
}

std::vector<Settings> read_config(Command command, const std::string& path) {
  const json config = read_user_json(path);
  if (config.contains("emitters"))
    throw UsageError(printable(path) + " is a workload; pass it with --workload");
  if (config.contains("results") && config.contains("sweep"))
    throw UsageError(printable(path) + " holds results; the object under 'sweep' is its config");
  std::vector<Settings> sweeps = read_sweeps(command, config, printable(path));
  // The files that a config names lie beside it, wherever it is run from.
  for (Settings& settings : sweeps) {
    for (auto& [key, items] : settings.values) {
      for (std::string& item : items) {
        if (key == "trace" || (key == "workload" && find_builtin_workload(item) == nullptr))
          item = (as_path(path).parent_path() / as_path(item)).string();
      }
    }
  }
  return sweeps;
}

std::vector<Settings> read_presets(const std::string& list) {
  std::vector<std::string> names;
  for (const Preset& preset : presets()) names.emplace_back(preset.name);
  std::vector<Settings> sweeps;
  for (const std::string& name : split_list(list, "--preset")) {
    const Preset& preset = builtin_presets[parse_choice("preset", name, names)];
    const json config = parse_user_json(preset.json, name);
    for (Settings& settings : read_sweeps(Command::run, config, name)) {
      settings.from_preset = true;
      settings.is_one_shape = config.contains("sweeps");
      // A user's model stands in for ours.
      if (has_user_models()) settings.values.erase("model");
      sweeps.push_back(std::move(settings));
    }
  }
  return sweeps;
}

// With no flag that says what to measure, --resume takes the settings that the results hold.
std::vector<Settings> read_run_to_resume(Command command, const SweepFlags& flags) {
  const auto out = flags.settings.find("out");
  if (!flags.resumes || !flags.preset.empty() || !flags.config.empty() ||
      out == flags.settings.end() || flags.settings.size() > 1 + flags.settings.count("timeout"))
    return {};
  const std::filesystem::path file = as_path(out->second) / "results.json";
  json run = json::parse(std::ifstream(file), nullptr, false);
  if (!run.contains("shard") || !run["sweep"].is_object()) return {};
  run["sweep"].erase("schema");
  if (run.value("command", json()) != (command == Command::run ? "run" : "alloc"))
    throw UsageError(printable(file.string()) + " is from the other of run and alloc");
  std::vector<Settings> sweeps = read_sweeps(command, run["sweep"], printable(file.string()));
  for (Settings& settings : sweeps) {
    settings.from_preset = true;
    settings.shard = join(as_list(run["shard"], printable(file.string()) + ": 'shard'"), "/");
  }
  return sweeps;
}

std::string default_preset(const SweepFlags& flags) {
  const auto leaves_cells_alone = [](const auto& setting) {
    constexpr auto keys =
        std::to_array<std::string_view>({"out", "label", "seed", "timeout", "rounds", "max_time",
                                         "min_rounds", "needs", "memory_budget"});
    return std::ranges::count(keys, setting.first) != 0;
  };
  if (!flags.build.scripts.empty() && !has_user_files() &&
      std::ranges::all_of(flags.settings, leaves_cells_alone))
    return flags.build.compilers.empty() ? "eight,scene" : "eight";
  // The 2004 sweep says little about any other model.
  const auto named = flags.settings.find("model");
  const bool basic =
      named == flags.settings.end() ? !has_user_models() : lower(named->second) == basic_model;
  return basic ? "quick" : "frame";
}

// Of a scene that nobody asked for, only what the answer shows is measured.
void keep_only_steps(std::vector<Settings>& sweeps) {
  for (Settings& settings : sweeps) {
    if (!settings.is_one_shape) continue;
    std::erase_if(settings.values["strategy"], [](const std::string& name) {
      const CatalogEntry& entry = *find_strategy(Command::run, name);
      return entry.step.empty() || entry.asks_order;
    });
  }
}

// The importer answers each item with a line: the item itself, or the workload that it made of it.
std::vector<std::string> named_workloads(const SweepFlags& flags) {
  if (!flags.settings.contains("workload")) return {};
  std::vector<std::string> items = split_list(flags.settings.at("workload"), "--workload");
  const Words importer_command = joined({flags.build.scripts, {"store-effects"}});
  Words command = importer_command;
  for (const std::string& item : items) {
    if (find_builtin_workload(item) == nullptr) command.push_back(item);
  }
  if (flags.build.scripts.empty() || command == importer_command) return items;
  const os::Finished importer = os::run_program(command, os::Keep::output);
  if (importer.status != 0) throw UsageError("--workload could not be imported");
  const std::vector<std::string> files = split(importer.output, '\n');
  std::size_t next = 0;
  for (std::string& item : items) {
    if (find_builtin_workload(item) == nullptr) item = files.at(next++);
  }
  return items;
}

void lay_over(const SweepFlags& flags, const std::vector<std::string>& workloads,
              Settings& settings) {
  const auto given = [&](const char* key) { return flags.settings.contains(key); };
  if (given("max_time") || given("min_rounds")) settings.values.erase("rounds");
  if (given("max_time")) settings.values.erase("min_rounds");
  if (given("strategy")) settings.skips.clear();
  for (const auto& [key, text] : flags.settings) {
    settings.typed.insert(key);
    settings.values[key] =
        info_for(key).value == "LIST" ? split_list(text, "--" + key) : std::vector{text};
  }
  if (given("workload")) settings.values["workload"] = workloads;
  // A user's effect sets its own rate.
  if (settings.from_preset && given("workload") && !given("live") &&
      std::ranges::none_of(settings.values["workload"], takes_live))
    settings.values.erase("live");
}

// What the user's files register is measured beside whatever a preset or config names.
void add_users_strategies(Command command, Settings& settings) {
  const std::string key = command == Command::run ? "strategy" : "allocator";
  if (!settings.values.contains(key) || settings.typed.contains(key)) return;
  Words& names = settings.values[key];
  for (const CatalogEntry& entry : catalog_for(command)) {
    const auto is_it = [&](const std::string& name) {
      return parse_strategy(command, name).name == entry.name;
    };
    if (entry.family == users_family && std::ranges::none_of(names, is_it))
      names.push_back(entry.name);
  }
}

// A preset's shapes are for our own small effects. A user's may be a whole project, so it is played
// as it is, and in as many copies as make a busy frame.
std::vector<Settings> with_own_shapes_for_files(const std::vector<Settings>& sweeps) {
  std::vector<Settings> result;
  const auto add = [&](Settings settings, const std::vector<std::string>& workloads) {
    settings.values["workload"] = workloads;
    const auto same = [&](const Settings& other) { return other.values == settings.values; };
    if (!workloads.empty() && std::ranges::none_of(result, same)) result.push_back(settings);
  };
  for (Settings settings : sweeps) {
    if (!settings.is_one_shape || !settings.typed.contains("workload") ||
        settings.typed.contains("instances")) {
      result.push_back(settings);
      continue;
    }
    std::vector<std::string> ours;
    std::vector<std::string> files;
    for (const std::string& name : settings.values["workload"])
      (find_builtin_workload(name) != nullptr ? ours : files).push_back(name);
    add(settings, ours);
    if (!ours.empty()) settings.values.erase("live");
    settings.values["instances"] = {"1", std::string(busy_name)};
    add(settings, files);
  }
  return result;
}

json to_json(const Settings& settings) {
  json config = json::object();
  for (const auto& [key, items] : settings.values) {
    if (key == "out") continue;
    json list = json::array();
    for (const std::string& item : items) {
      const json number = json::parse(item, nullptr, false);
      const bool typed = key != "label" && (number.is_number() || number.is_boolean());
      list.push_back(typed ? number : json(item));
    }
    config[key] = info_for(key).value == "LIST" ? list : list.front();
  }
  for (const SkipRule& rule : settings.skips)
    config["skip"].push_back({{"strategy", rule.strategies}, {"above_live", rule.above_live}});
  return config;
}

}  // namespace

std::span<const Preset> presets() { return builtin_presets; }

std::string preset_description(const Preset& preset) {
  return parse_user_json(preset.json, "preset").at("description");
}

std::string to_config(const std::vector<Settings>& sweeps) {
  json config = sweeps.size() == 1 ? to_json(sweeps.front()) : json::object();
  for (std::size_t i = 0; sweeps.size() > 1 && i < sweeps.size(); ++i)
    config["sweeps"].push_back(to_json(sweeps[i]));
  config["schema"] = 1;
  return config.dump(-1, ' ', false, json::error_handler_t::replace);
}

std::vector<Settings> gather_settings(Command command, const SweepFlags& flags) {
  std::vector<Settings> sweeps(1);
  const bool names_cells = flags.settings.contains("workload") || flags.settings.contains("live");
  const std::vector<Settings> resumed = read_run_to_resume(command, flags);
  if (!resumed.empty()) {
    sweeps = resumed;
  } else if (!flags.config.empty()) {
    sweeps = read_config(command, flags.config);
  } else if (!flags.preset.empty() || (command == Command::run && !names_cells)) {
    sweeps = read_presets(flags.preset.empty() ? default_preset(flags) : flags.preset);
    if (flags.preset.empty() && !flags.settings.contains("needs")) keep_only_steps(sweeps);
  }
  const std::vector<std::string> workloads = named_workloads(flags);
  for (Settings& settings : sweeps) {
    lay_over(flags, workloads, settings);
    // An archive's config is what was left once that had been done.
    const bool is_packed = *packed_for != 0 && flags.build.sources.empty() && !flags.config.empty();
    if (resumed.empty() && !is_packed) add_users_strategies(command, settings);
  }
  return with_own_shapes_for_files(sweeps);
}

}  // namespace particlebench::bench
