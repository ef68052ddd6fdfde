// Builds a program from the driver, some cases and the user's files. Those files are compiled every
// time. Our own cases are kept, under a hash of their code and of all that the compiler is given.
#pragma once

#include <set>
#include <string>

#include "builder/cache.hpp"
#include "options/build_choice.hpp"

namespace particlebench::bench {

struct Program {
  Scratch folder;  // the file lasts as long as this
  std::string path;
  std::string code_hash;  // the same for the same code and flags, whatever the cache held
};

// With no cases, the program only tells what the user's files register. Throws UsageError with the
// compiler's first error.
Program build_program(const BuildChoice& choice, const std::set<std::string>& cases);

}  // namespace particlebench::bench
