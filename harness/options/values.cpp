#include "options/settings.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "catalog/lookup.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace particlebench::bench {

std::uint64_t parse_count(std::string_view what, std::string_view text, std::uint64_t least,
                          std::uint64_t most) {
  std::optional<std::uint64_t> count = to_unsigned(text);
  const std::optional<double> number = to_number(text);
  // 10.000 is ten thousand in half the world.
  const bool grouped = text.size() > 4 && text[text.size() - 4] == '.' &&
                       text.find_first_of("eE") == std::string_view::npos;
  if (!count && !grouped && number && *number >= 0 && *number < 0x1p53 &&
      *number == std::floor(*number)) {
    count = static_cast<std::uint64_t>(*number);
  }
  if (count && *count >= least && *count <= most) return *count;
  if (text == "000")
    throw UsageError(std::string(what) +
                     ": a comma separates values, so write 10000 and not 10,000");
  throw UsageError(std::string(what) + " must be a whole number from " + std::to_string(least) +
                   " to the limit of " + std::to_string(most) + ", in plain digits, not " +
                   in_quotes(text));
}

double parse_seconds(std::string_view what, std::string_view text, double least, double most) {
  const std::size_t slash = text.find('/');
  const std::optional<double> top = to_number(text.substr(0, slash));
  const std::optional<double> bottom =
      slash == std::string_view::npos ? 1 : to_number(text.substr(slash + 1));
  if (top && bottom && *bottom > 0 && *top / *bottom >= least && *top / *bottom <= most)
    return *top / *bottom;
  throw UsageError(std::string(what) + " must be a number of seconds from " + shortest(least) +
                   " to " + shortest(most) + ", with a decimal point, not " + in_quotes(text));
}

double parse_share(std::string_view what, std::string_view text, double most_percent) {
  const bool in_percent = text.ends_with('%');
  const std::optional<double> number =
      to_number(trim(text.substr(0, text.size() - (in_percent ? 1 : 0))));
  const double percent = number.value_or(-1) * (in_percent ? 1 : 100);
  // To a hundredth of a percent, so that both spellings name the same cell.
  if (percent >= 0 && percent <= most_percent) return std::abs(std::round(percent * 100)) / 10000;
  throw UsageError(std::string(what) + " must be a share from 0% to " + shortest(most_percent) +
                   "%, such as 10% or 0.1, not " + in_quotes(text));
}

std::uint64_t parse_bytes(std::string_view what, std::string_view text) {
  static const std::map<std::string, double> units{
      {"", 1},       {"b", 1},      {"kb", 1e3},     {"mb", 1e6},     {"gb", 1e9},    {"k", 0x1p10},
      {"m", 0x1p20}, {"g", 0x1p30}, {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}};
  const std::size_t unit_start = text.find_last_of("0123456789.") + 1;
  const std::optional<double> number = to_number(text.substr(0, unit_start));
  const auto unit = units.find(lower(trim(text.substr(unit_start))));
  if (number && unit != units.end() && *number * unit->second >= 1 &&
      *number * unit->second < 0x1p53) {
    return static_cast<std::uint64_t>(*number * unit->second);
  }
  throw UsageError(std::string(what) + " must be a size such as 65536, 64KiB or 4MiB, not " +
                   in_quotes(text));
}

std::size_t parse_choice(std::string_view what, std::string_view text,
                         const std::vector<std::string>& choices) {
  const auto found = std::find(choices.begin(), choices.end(), lower(text));
  if (found == choices.end()) throw UsageError(unknown_name(what, text, choices));
  return static_cast<std::size_t>(found - choices.begin());
}

// For a name from the 2004 article, or from the other command's catalog.
static void refuse_namesake(Command command, const std::string& name) {
  static const std::map<std::string, std::array<const char*, 2>> ours{
      {"particlemanager", {"static-array", ""}},
      {"vectoralgor", {"swap-vector", ""}},
      {"binallocator", {"bin-list", "bin"}},
      {"bin", {"bin-list", ""}},
      {"bin-list", {"", "bin"}},
      {"free-list-pool", {"free-list", ""}},
      {"free-list", {"", "free-list-pool"}}};
  const bool runs = command == Command::run;
  const auto known = ours.find(lower(name));
  std::string meant = known == ours.end() ? "" : known->second[runs ? 0 : 1];
  if (meant.empty() && runs && find_strategy(command, lower(name) + "-list") != nullptr)
    meant = lower(name) + "-list";
  if (!meant.empty() && find_strategy(command, lower(name)) == nullptr)
    throw UsageError((runs ? "unknown strategy " : "unknown allocator ") + in_quotes(name) +
                     "; did you mean " + in_quotes(meant) + "?");
}

StrategyName parse_strategy(Command command, std::string_view text) {
  if (lower(text) == "bytes-only") text = fastest_pass;  // as in the config files of 1.4
  const std::size_t at = text.find('@');
  const std::string_view head = text.substr(0, at);
  const std::size_t colon = head.find(':');

  std::vector<std::string> names;
  for (const CatalogEntry& entry : catalog_for(command)) names.emplace_back(entry.name);
  if (command == Command::alloc && find_malloc(lower(text)) != nullptr) {
    throw UsageError("a malloc is chosen with '@': write malloc@" + lower(text));
  }
  refuse_namesake(command, std::string(head.substr(0, colon)));
  const CatalogEntry& info = catalog_for(command)[parse_choice(
      command == Command::run ? "strategy" : "allocator", head.substr(0, colon), names)];
  StrategyName strategy{.label = std::string(info.name), .name = std::string(info.name)};

  if (colon != std::string_view::npos) {
    if (info.parameter.empty())
      throw UsageError(strategy.name + " takes no parameter, but got " + in_quotes(text));
    strategy.parameter = parse_count("the " + std::string(info.parameter) + " of " + strategy.name,
                                     head.substr(colon + 1), 1, std::uint64_t{1} << 40);
    strategy.label += ":" + std::to_string(strategy.parameter);
  }
  if (at != std::string_view::npos) {
    names.clear();
    for (const MallocInfo& choice : mallocs) names.emplace_back(choice.name);
    strategy.malloc = names[parse_choice("malloc", text.substr(at + 1), names)];
    strategy.label += "@" + strategy.malloc;
  }
  return strategy;
}

}  // namespace particlebench::bench
