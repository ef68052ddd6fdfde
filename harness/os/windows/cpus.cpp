// A CPU's number is 64 times its processor group, plus its place there. A run keeps to one group.
#include "os/cpus.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "os/libuv.hpp"
#include "os/machine.hpp"

namespace particlebench::bench::os {
namespace {

constexpr int group_size = 64;

using Relation = SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX;

std::vector<int> cpus_in(const GROUP_AFFINITY& set) {
  std::vector<int> cpus;
  for (int place = 0; place < group_size; ++place) {
    if ((set.Mask >> place & 1) != 0) cpus.push_back(set.Group * group_size + place);
  }
  return cpus;
}

GROUP_AFFINITY set_of(std::span<const int> cpus) {
  GROUP_AFFINITY set{.Group = static_cast<WORD>(cpus.front() / group_size)};
  for (const int cpu : cpus) set.Mask |= KAFFINITY{1} << cpu % group_size;
  return set;
}

void for_each_relation(LOGICAL_PROCESSOR_RELATIONSHIP kind, auto visit) {
  DWORD size = 0;
  GetLogicalProcessorInformationEx(kind, nullptr, &size);
  std::vector<char> bytes(size);
  if (!GetLogicalProcessorInformationEx(kind, reinterpret_cast<Relation*>(bytes.data()), &size))
    return;
  for (DWORD at = 0; at < size;) {
    const auto& relation = *reinterpret_cast<const Relation*>(bytes.data() + at);
    visit(relation);
    at += relation.Size;
  }
}

}  // namespace

std::vector<int> allowed_cpus() {
  GROUP_AFFINITY allowed{.Group = static_cast<WORD>(current_cpu() / group_size)};
  DWORD_PTR present = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &allowed.Mask, &present);
  return allowed.Mask != 0 ? cpus_in(allowed) : std::vector{current_cpu()};
}

std::vector<Cpu> describe_cpus(std::span<const int> ids, const std::filesystem::path& /*root*/) {
  std::map<int, Cpu> known;
  std::map<int, BYTE> classes;  // the highest is the fastest
  BYTE fastest = 0;
  for_each_relation(RelationProcessorCore, [&](const Relation& core) {
    // EfficiencyClass, which MinGW's headers do not name.
    const BYTE efficiency_class = reinterpret_cast<const BYTE*>(&core.Processor)[1];
    const std::vector<int> siblings = cpus_in(core.Processor.GroupMask[0]);
    for (const int id : siblings) {
      known[id].core = siblings;
      classes[id] = efficiency_class;
    }
    fastest = std::max(fastest, efficiency_class);
  });
  for_each_relation(RelationCache, [&](const Relation& cache) {
    if (cache.Cache.Level != 3) return;
    for (const int id : cpus_in(cache.Cache.GroupMask))
      known[id].last_cache_kib = cache.Cache.CacheSize / 1024;
  });
  std::vector<Cpu> cpus;
  for (const int id : ids) {
    Cpu& cpu = cpus.emplace_back(known[id]);
    cpu.id = id;
    cpu.efficiency = classes[id] < fastest;
    if (cpu.core.empty()) cpu.core = {id};
  }
  return cpus;
}

std::map<int, std::uint64_t> busy_ticks() {
  std::map<int, std::uint64_t> ticks;
  uv_cpu_info_t* cpus = nullptr;
  int count = 0;
  if (uv_cpu_info(&cpus, &count) != 0) return ticks;
  const int first = current_cpu() / group_size * group_size;
  // Windows counts in steps of a 64th of a second.
  for (int i = 0; i < count; ++i)
    ticks[first + i] = (cpus[i].cpu_times.user + cpus[i].cpu_times.sys) * 64 / 1000;
  uv_free_cpu_info(cpus, count);
  return ticks;
}

int current_cpu() {
  PROCESSOR_NUMBER number{};
  GetCurrentProcessorNumberEx(&number);
  return number.Group * group_size + number.Number;
}

void pin_thread(std::span<const int> cpus) {
  if (cpus.empty()) return;
  const GROUP_AFFINITY set = set_of(cpus);
  SetThreadGroupAffinity(GetCurrentThread(), &set, nullptr);
}

// A new thread gets its process's CPUs, and not its creator's.
void pin_with_later_threads(std::span<const int> cpus) {
  if (cpus.empty()) return;
  SetProcessAffinityMask(GetCurrentProcess(), set_of(cpus).Mask);
  pin_thread(cpus);
}

// A thread's times move in those same steps, which are longer than a slice.
ThreadUsage thread_usage() { return {}; }

void complete_description(Machine& machine) {
  uv_cpu_info_t* cpus = nullptr;
  if (int count = 0; uv_cpu_info(&cpus, &count) == 0) {
    machine.cpu = trim(cpus[0].model);
    uv_free_cpu_info(cpus, count);
  }
  uv_utsname_t names{};
  uv_os_uname(&names);
  machine.system = std::string("Windows ") + names.release;
  machine.emulated = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != nullptr;
  if (machine.emulated) machine.system += " under Wine";
}

}  // namespace particlebench::bench::os
