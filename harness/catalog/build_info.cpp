#include "catalog/build_info.hpp"

#include "configured.hpp"
#include "os/system.hpp"

namespace particlebench::bench {

BuildInfo this_build() {
  const std::string flags = as_typed(words_in(build_facts.flags));
  return {.version = version,
          .compiler = build_facts.compiler,
          .flags = flags,
          .simd = build_facts.simd(),
          .optimised = build_facts.optimised,
          .sanitised = flags.find("fsanitize=") != std::string::npos,
          .fast_math = build_facts.fast_math};
}

Words words_in(const char* list) {
  Words words;
  for (const std::string& item : split(list, ';')) {
    if (item.starts_with("SHELL:")) {
      words = joined({words, os::shell_words(item.substr(6))});
    } else if (!item.empty()) {
      words.push_back(item);
    }
  }
  return words;
}

std::string as_typed(const Words& words) {
  Words quoted;
  for (const std::string& word : words)
    quoted.push_back(word.find_first_of(" \"") == std::string::npos ? word : "'" + word + "'");
  return join(quoted, " ");
}

Words without_our_flags(Words flags) {
  for (const std::string& ours : words_in(our_flags)) std::erase(flags, ours);
  return flags;
}

}  // namespace particlebench::bench
