// The folder that keeps our own compiled cases between runs.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace particlebench::bench {

// A folder for one build, which goes with its last pointer, or with the next build after a kill.
using Scratch = std::shared_ptr<const std::filesystem::path>;
Scratch make_scratch_folder();

// For the objects of everything with that hash. It goes after a month with no use.
std::filesystem::path folder_for_objects(const std::string& hash);

}  // namespace particlebench::bench
