#include "options/settings.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "catalog/lookup.hpp"
#include "core/errors.hpp"
#include "core/json_file.hpp"
#include "core/text.hpp"
#include "options/limits.hpp"
#include "options/values.hpp"
#include "workload/builtin_workloads.hpp"

namespace particlebench::bench {
namespace {

using nlohmann::json;

#define PARTICLEBENCH_QUOTED(...) #__VA_ARGS__
#define PARTICLEBENCH_LISTED(...) PARTICLEBENCH_QUOTED(__VA_ARGS__)

constexpr auto infos = std::to_array<SettingInfo>({
    {"strategy", true, false, "LIST",
     "Containers, each NAME[:N][@MALLOC]; default: all (see `list`)"},
    {"allocator", false, true, "LIST",
     "Allocators, each NAME[:N][@MALLOC]; default: all (see `list`)"},
    {"baseline", true, true, "NAME",
     "What ratios divide by; default: swap-vector or malloc, else the first"},
    {"model", true, false, "LIST",
     "What a particle is and does: basic, sprite or yours; default: yours, else basic"},
    {"workload", true, false, "LIST",
     "Built-in names or JSON files; default: classic, or steady with --live"},
    {"pattern", false, true, "LIST", "bulk, churn, mixed, levels, frame, producer-consumer"},
    {"trace", false, true, "FILE", "Replay a CSV of frame,op,id,bytes instead of patterns"},
    {"count", false, true, "LIST",
     "Blocks for bulk; live blocks for churn and mixed; temporaries for frame"},
    {"dt", true, false, "LIST", "Frame lengths in seconds, such as 0.01 or 1/60"},
    {"loops", true, true, "LIST", "Timed frames"},
    {"live", true, false, "LIST", "Live particles in each instance"},
    {"size", true, false, "LIST",
     "The basic particle's bytes, from those built: " PARTICLEBENCH_LISTED(PARTICLEBENCH_SIZES)},
    {"kernel", true, false, "LIST", "The basic model's: euler, collide, full, fixed"},
    {"instances", true, false, "LIST",
     "Copies of the effect, each with its own containers: 1 to 1000"},
    {"heap", true, false, "LIST", "fresh, aged"},
    {"cache", true, false, "LIST", "warm, cold"},
    {"render", true, false, "", "Also draw each particle into a vertex buffer"},
    {"threads", true, true, "LIST", "Threads for soa-parallel, or for an allocation pattern"},
    {"needs", true, false, "LIST",
     "What the verdict's container must keep: order, address, handle, grouping"},
    {"memory_budget", true, true, "BYTES",
     "The most memory that the verdict may use, such as 4MiB"},
    {"rounds", true, true, "N", "Replay each cell exactly N times; default: until it settles"},
    {"max_time", true, true, "SECONDS",
     "The most time for a cell's rounds, without --rounds; default: 20, or 7 rounds if longer"},
    {"seed", true, true, "N", "Of the workload's random numbers; default: 2004"},
    {"timeout", true, true, "SECONDS",
     "The longest that a worker may take over one turn; default: 60"},
    {"label", true, true, "TEXT", "Goes into every row"},
    {"out", true, true, "DIR",
     "Folder for results.csv and results.json; default: results/local/DATE"},
});

constexpr auto builtin_presets = std::to_array<Preset>({
#include "presets.inc"
});

const SettingInfo& info_for(std::string_view key) {
  return *std::find_if(infos.begin(), infos.end(),
                       [&](const SettingInfo& info) { return info.key == key; });
}

std::string as_text(const json& value, const std::string& where) {
  if (value.is_structured() || value.is_null())
    throw UsageError(where + " cannot be " + value.dump().substr(0, 60));
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::vector<std::string> split_list(const std::string& text, const std::string& where) {
  // A file's name may hold a comma.
  if (std::error_code ignored; std::filesystem::is_regular_file(text, ignored)) return {text};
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
  std::vector<std::string> keys{"description"};
  if (command == Command::run) keys.emplace_back("skip");
  for (const SettingInfo& info : infos) {
    if (info.applies_to(command)) keys.emplace_back(info.key);
  }
  require_known_keys(config, keys, source);
  Settings settings;
  for (const auto& item : config.items()) {
    const std::string where = source + ": '" + item.key() + "'";
    if (item.key() == "description") continue;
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

Settings read_config(Command command, const std::string& path) {
  const json config = read_user_json(path);
  if (config.contains("emitters"))
    throw UsageError(printable(path) + " is a workload; pass it with --workload");
  if (config.contains("results") && config.contains("sweep"))
    throw UsageError(printable(path) + " holds results; the object under 'sweep' is its config");
  Settings settings = read_settings(command, config, printable(path));
  // The files that a config names lie beside it, wherever it is run from.
  for (auto& [key, items] : settings.values) {
    for (std::string& item : items) {
      if (key == "trace" || (key == "workload" && find_builtin_workload(item) == nullptr)) {
        item = (std::filesystem::path(path).parent_path() / item).string();
      }
    }
  }
  return settings;
}

Settings read_preset(const std::string& name) {
  std::vector<std::string> names;
  for (const Preset& preset : presets()) names.emplace_back(preset.name);
  const Preset& preset = builtin_presets[parse_choice("preset", name, names)];
  return read_settings(Command::run, parse_user_json(preset.json, name), name);
}

// The 2004 sweep says little about any other model.
std::string default_preset(const SweepFlags& flags) {
  const auto named = flags.settings.find("model");
  const bool basic = named == flags.settings.end() ? user_catalog().models.empty()
                                                   : lower(named->second) == basic_model;
  return basic ? "quick" : "frame";
}

}  // namespace

std::span<const SettingInfo> setting_infos() { return infos; }
std::span<const Preset> presets() { return builtin_presets; }

std::string preset_description(const Preset& preset) {
  return parse_user_json(preset.json, "preset").at("description");
}

std::string Settings::to_json() const {
  json config{{"schema", 1}};
  for (const auto& [key, items] : values) {
    if (key == "out") continue;
    json list = json::array();
    for (const std::string& item : items) {
      const json number = json::parse(item, nullptr, false);
      const bool typed = key != "label" && (number.is_number() || number.is_boolean());
      list.push_back(typed ? number : json(item));
    }
    config[key] = info_for(key).value == "LIST" ? list : list.front();
  }
  for (const SkipRule& rule : skips)
    config["skip"].push_back({{"strategy", rule.strategies}, {"above_live", rule.above_live}});
  return config.dump(-1, ' ', false, json::error_handler_t::replace);
}

Settings gather_settings(Command command, const SweepFlags& flags) {
  Settings settings;
  const bool names_cells = flags.settings.contains("workload") || flags.settings.contains("live");
  if (!flags.config.empty()) {
    settings = read_config(command, flags.config);
  } else if (!flags.preset.empty() || (command == Command::run && !names_cells)) {
    settings = read_preset(flags.preset.empty() ? default_preset(flags) : flags.preset);
  }
  for (const auto& [key, text] : flags.settings) {
    settings.values[key] =
        info_for(key).value == "LIST" ? split_list(text, "--" + key) : std::vector{text};
  }
  if (flags.settings.contains("max_time") && !flags.settings.contains("rounds"))
    settings.values.erase("rounds");
  if (flags.settings.contains("strategy")) settings.skips.clear();
  return settings;
}

}  // namespace particlebench::bench
