// The commands that compile and link measured code. They run in the user's folder, with no shell.
#pragma once

#include <filesystem>
#include <string>

#include "options/build_choice.hpp"

namespace particlebench::bench {

class Toolchain {
 public:
  // Throws UsageError if there is no such compiler.
  explicit Toolchain(const BuildChoice& choice);

  // The user's, and ours.
  const Words& flags() const { return flags_; }

  // Prints all the code that the source stands for, and the compiler's macros.
  Words preprocess(const std::filesystem::path& source, const Words& more = {}) const;
  Words compile(const std::filesystem::path& source, const std::filesystem::path& object,
                const Words& more = {}) const;
  Words link(const Words& objects, const std::filesystem::path& program) const;

  // All that decides an object, apart from its preprocessed source: the compiler, the flags, the
  // contents of every file that they name, the environment and the CPU.
  std::string identity() const;

 private:
  Words command(const Words& action, const std::filesystem::path& source) const;

  Words compiler_;
  Words flags_;
  std::string version_;
  bool msvc_;
};

}  // namespace particlebench::bench
