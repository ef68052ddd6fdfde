// Builds a program from the driver, some cases and the user's files. Those files are compiled every
// time. Our own cases are kept, under a hash of their code and of all that the compiler is given.
#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string>

#include "options/build_choice.hpp"

namespace particlebench::bench {

// A folder for one build, which goes with its last pointer, or with the next build after a kill.
using Scratch = std::shared_ptr<const std::filesystem::path>;
Scratch make_scratch_folder();

// For the objects of everything with that hash. It goes after a month with no use.
std::filesystem::path folder_for_objects(const std::string& hash);

struct Program {
  Scratch folder;  // the file lasts as long as this
  std::string path;
  std::string code_hash;  // the same for the same code and flags, whatever the cache held
};

// With no cases, the program only tells what the user's files register. Throws UsageError with the
// compiler's first error.
Program build_program(const BuildChoice& choice, const std::set<std::string>& cases);

}  // namespace particlebench::bench
