#pragma once

#include <string>

#include "particlebench/bench/registry.hpp"

namespace particlebench::bench {

// How the strategies of a program were compiled.
struct BuildInfo {
  std::string version;
  std::string compiler;
  std::string flags;
  std::string simd;
  bool optimised = true;
  bool sanitised = false;
  bool fast_math = false;
};

BuildInfo this_build();

// Without those that every build has.
std::string without_our_flags(const std::string& flags);

}  // namespace particlebench::bench
