// The built-in workloads, and those in files.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/workload.hpp"

namespace particlebench::bench {

struct BuiltinWorkload {
  std::string_view name;
  std::string_view summary;
  std::uint64_t default_live;  // 0 if --live does not apply
  Emitter (*emitter)(double live, double dt);

  Workload make(std::uint64_t live, double dt) const;
};

std::span<const BuiltinWorkload> builtin_workloads();
const BuiltinWorkload* find_builtin_workload(std::string_view name);

// Whether --live sets its rate.
bool takes_live(const std::string& workload);

// Throws UsageError, naming the emitter and the key, for anything that it cannot use.
Workload read_workload_file(const std::string& path);

}  // namespace particlebench::bench
