#pragma once

#include <string>

#include "core/text.hpp"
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

// Of one of the lists in BuildFacts.
Words words_in(const char* list);

// With quotes where a shell would need them.
std::string as_typed(const Words& words);

// Without those that every build has.
Words without_our_flags(Words flags);

}  // namespace particlebench::bench
