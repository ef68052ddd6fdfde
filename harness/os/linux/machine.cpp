#include "os/machine.hpp"

#include <fstream>
#include <map>

#include "core/text.hpp"
#include "os/cpu_choice.hpp"

namespace particlebench::bench::os {
namespace {

namespace fs = std::filesystem;

// A device tree ends its text with a zero.
std::string first_line(const fs::path& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return std::string(trim(line.c_str()));
}

// With a `cpu`, from that one's part of /proc/cpuinfo.
std::string value_in(const fs::path& path, std::string_view key, char separator, int cpu = -1) {
  std::ifstream file(path);
  bool has_begun = cpu < 0;
  for (std::string line; std::getline(file, line);) {
    std::erase(line, '"');
    std::string value(trim(std::string_view(line).substr(line.find(separator) + 1)));
    has_begun = has_begun || (line.starts_with("processor") && value == std::to_string(cpu));
    if (has_begun && line.starts_with(key)) return value;
  }
  return "";
}

// Linux gives an Arm core only its maker's and its design's numbers.
std::string arm_core(const std::string& maker, const std::string& part) {
  static const std::map<std::string_view, std::string_view> arms{
      {"0xc07", "Cortex-A7"},   {"0xc0d", "Cortex-A17"},   {"0xc0e", "Cortex-A17"},
      {"0xc0f", "Cortex-A15"},  {"0xd03", "Cortex-A53"},   {"0xd04", "Cortex-A35"},
      {"0xd05", "Cortex-A55"},  {"0xd07", "Cortex-A57"},   {"0xd08", "Cortex-A72"},
      {"0xd09", "Cortex-A73"},  {"0xd0a", "Cortex-A75"},   {"0xd0b", "Cortex-A76"},
      {"0xd0c", "Neoverse-N1"}, {"0xd0d", "Cortex-A77"},   {"0xd40", "Neoverse-V1"},
      {"0xd41", "Cortex-A78"},  {"0xd42", "Cortex-A78AE"}, {"0xd44", "Cortex-X1"},
      {"0xd46", "Cortex-A510"}, {"0xd47", "Cortex-A710"},  {"0xd48", "Cortex-X2"},
      {"0xd49", "Neoverse-N2"}, {"0xd4b", "Cortex-A78C"},  {"0xd4d", "Cortex-A715"},
      {"0xd4e", "Cortex-X3"},   {"0xd4f", "Neoverse-V2"},  {"0xd80", "Cortex-A520"},
      {"0xd81", "Cortex-A720"}, {"0xd82", "Cortex-X4"}};
  if (maker == "0x41" && arms.contains(part)) return std::string(arms.at(part));
  return "Arm core " + part + " by maker " + maker;
}

}  // namespace

void describe_core(Machine& machine, int cpu, const fs::path& root) {
  const auto about = [&](const char* key) {
    return value_in(root / "proc/cpuinfo", key, ':', cpu);
  };
  machine.cpu = about("model name");
  if (const std::string part = about("CPU part"); !part.empty()) {
    std::string board = first_line(root / "sys/firmware/devicetree/base/model");
    if (board.empty()) board = first_line(root / "sys/class/dmi/id/product_name");
    machine.cpu = board.substr(0, board.find(" Rev ")) + (board.empty() ? "" : ", ") +
                  arm_core(about("CPU implementer"), part);
  }
  machine.cache_bytes = {};
  const fs::path caches = root / "sys/devices/system/cpu" / ("cpu" + std::to_string(cpu)) / "cache";
  for (const char* const index : {"index0", "index1", "index2", "index3"}) {
    std::uint64_t level = 0;
    std::uint64_t kibibytes = 0;
    std::ifstream(caches / index / "level") >> level;
    std::ifstream(caches / index / "size") >> kibibytes;
    if (level >= 1 && level <= 3 && first_line(caches / index / "type") != "Instruction")
      machine.cache_bytes.at(level - 1) = kibibytes * 1024;
  }
}

void complete_description(Machine& machine) {
  describe_core(machine, choose_kind(describe_cpus(allowed_cpus()), {}).cpus.front().id, "/");
  machine.system = value_in("/etc/os-release", "PRETTY_NAME", '=') + ", " + machine.system;
}

}  // namespace particlebench::bench::os
