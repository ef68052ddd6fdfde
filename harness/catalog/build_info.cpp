#include "catalog/build_info.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace particlebench::bench {

BuildInfo this_build() {
  const std::string flags = build_facts.flags;
  return {.version = build_facts.version,
          .compiler = build_facts.compiler,
          .flags = flags,
          .simd = build_facts.simd(),
          .optimised = build_facts.optimised,
          .sanitised = flags.find("fsanitize=") != std::string::npos,
          .fast_math = build_facts.fast_math};
}

std::string without_our_flags(const std::string& flags) {
  std::vector<std::string> words = split(flags, ' ');
  for (const std::string& ours : split(build_facts.our_flags, ' ')) {
    if (const auto found = std::ranges::find(words, ours); found != words.end()) words.erase(found);
  }
  return join(words, " ");
}

}  // namespace particlebench::bench
