// The settings of a sweep as text, whether they came from a preset, a config file or flags.
#pragma once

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

}  // namespace particlebench::bench
