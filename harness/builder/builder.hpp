// Builds programs in a cache, with CMake and Ninja. cmake/worker-project.cmake.in is the project.
#pragma once

#include <memory>
#include <set>
#include <string>

#include "options/build_choice.hpp"

namespace particlebench::bench {

// The path of a copy that no later build can change. The file lasts as long as the pointer.
using Program = std::shared_ptr<const std::string>;

// With no cases, the program can only plan. Throws UsageError with the compiler's first error.
Program build_program(const BuildChoice& choice, const std::set<std::string>& cases);

}  // namespace particlebench::bench
