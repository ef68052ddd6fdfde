// The settings of a sweep as text, whether they came from a preset, a config file or flags.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "options/sweep.hpp"

namespace particlebench::bench {

// A config key, which is also the flag --KEY, with '-' for '_'.
struct SettingInfo {
  std::string_view key;
  bool for_run;
  bool for_alloc;
  std::string_view value;  // "LIST" for a list; empty for a switch
  std::string_view help;

  bool applies_to(Command command) const { return command == Command::run ? for_run : for_alloc; }
};

std::span<const SettingInfo> setting_infos();
const SettingInfo& info_for(std::string_view key);

struct Preset {
  std::string_view name;
  std::string_view json;
};

std::span<const Preset> presets();
std::string preset_description(const Preset& preset);

struct Settings {
  std::map<std::string, std::vector<std::string>> values;  // a key's list is never empty
  std::vector<SkipRule> skips;
  bool from_preset = false;
  bool is_one_shape = false;    // of a preset's several
  std::string shard;            // of the run that is resumed
  std::set<std::string> typed;  // the keys that flags gave
};

// As a config file would hold them.
std::string to_config(const std::vector<Settings>& sweeps);

// One for each sweep of the run. Throws UsageError.
std::vector<Settings> gather_settings(Command command, const SweepFlags& flags);

// Parses single values from the command line or a config. Each throws UsageError, naming `what`.
// Also takes 1e6.
std::uint64_t parse_count(std::string_view what, std::string_view text, std::uint64_t least,
                          std::uint64_t most);

// Also takes 1/60.
double parse_seconds(std::string_view what, std::string_view text, double least, double most);

// 10% or 0.1
double parse_share(std::string_view what, std::string_view text, double most_percent);

// 4096, 64KiB, 4MiB, 1.5GB
std::uint64_t parse_bytes(std::string_view what, std::string_view text);

// The position of the text among the choices, in any letter case.
std::size_t parse_choice(std::string_view what, std::string_view text,
                         const std::vector<std::string>& choices);

StrategyName parse_strategy(Command command, std::string_view text);

}  // namespace particlebench::bench
