#include "os/cpu_choice.hpp"

#include <algorithm>
#include <set>

namespace particlebench::bench {

std::size_t CpuChoice::cores() const {
  std::set<int> firsts;
  for (const os::Cpu& cpu : cpus) firsts.insert(cpu.core.front());
  return firsts.size();
}

std::size_t CpuChoice::width() const {
  const auto whole = static_cast<std::size_t>(quota.value_or(static_cast<double>(cpus.size())));
  return std::min(std::max<std::size_t>(whole, 1), cpus.size());
}

CpuChoice choose_kind(std::vector<os::Cpu> allowed, std::optional<double> quota) {
  CpuChoice choice{.cpus = std::move(allowed), .quota = quota};
  const auto keep_best = [&](auto merit, double share, const char* kind) {
    double best = 0;
    for (const os::Cpu& cpu : choice.cpus) best = std::max(best, static_cast<double>(merit(cpu)));
    const auto lesser = [&](const os::Cpu& cpu) {
      return static_cast<double>(merit(cpu)) < share * best;
    };
    if (std::erase_if(choice.cpus, lesser) != 0 && choice.kind.empty()) choice.kind = kind;
  };
  keep_best([](const os::Cpu& cpu) { return !cpu.efficiency; }, 1, "performance");
  // Favoured cores of one design boost a little higher than the rest.
  keep_best([](const os::Cpu& cpu) { return cpu.speed; }, 0.85, "performance");
  keep_best([](const os::Cpu& cpu) { return cpu.last_cache_kib; }, 1, "largest-cache");
  return choice;
}

std::vector<int> separate_cores_first(const std::vector<os::Cpu>& cpus) {
  std::vector<int> first;
  std::vector<int> siblings;
  std::set<int> cores;
  for (const os::Cpu& cpu : cpus)
    (cores.insert(cpu.core.front()).second ? first : siblings).push_back(cpu.id);
  first.insert(first.end(), siblings.begin(), siblings.end());
  return first;
}

}  // namespace particlebench::bench
