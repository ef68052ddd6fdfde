#include "builder/builder.hpp"

#include <chrono>
#include <random>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "particlebench/bench/registry.hpp"

namespace particlebench::bench {
namespace {

namespace fs = std::filesystem;

// The user's folder may hold other things, so only names that start like this are ever removed.
const std::string scratch_prefix = "particlebench-run-";
const std::string objects_prefix = "particlebench-objects-";

fs::path cache_root() {
  for (const std::string& chosen :
       {environment("PARTICLEBENCH_CACHE"), std::string(build_facts.kit->cache_folder)}) {
    if (!chosen.empty()) return fs::absolute(as_path(chosen));
  }
  for (const char* const name : {"XDG_CACHE_HOME", "LOCALAPPDATA", "HOME"}) {
    if (const std::string home = environment(name); !home.empty())
      return fs::absolute(as_path(home)) /
             (*name == 'H' ? ".cache/particlebench" : "particlebench");
  }
  throw UsageError("found no folder to build in; set PARTICLEBENCH_CACHE");
}

void remove_leftovers(const fs::path& root) {
  const auto a_month_ago = fs::file_time_type::clock::now() - std::chrono::days(30);
  for (const fs::directory_entry& entry : fs::directory_iterator(root)) {
    const std::string name = entry.path().filename().string();
    try {
      const bool is_abandoned = name.starts_with(scratch_prefix) && os::lock_directory(entry);
      if (is_abandoned ||
          (name.starts_with(objects_prefix) && entry.last_write_time() < a_month_ago))
        fs::remove_all(entry);
    } catch (const std::system_error&) {
      continue;  // its run has just removed it, or it is another user's
    }
  }
}

}  // namespace

Scratch make_scratch_folder() {
  const fs::path root = cache_root();
  const fs::path folder = root / (scratch_prefix + hexadecimal(std::random_device()()));
  try {
    fs::create_directories(root);
    // So that no run takes the new folder for abandoned before it is locked.
    os::Handle whole;
    while (!(whole = os::lock_directory(root))) os::pause_briefly();
    remove_leftovers(root);
    fs::create_directory(folder);
    return {new fs::path(folder),
            [lock = os::lock_directory(folder)](const fs::path* path) mutable {
              lock.reset();
              std::error_code ignored;
              fs::remove_all(*path, ignored);
              delete path;
            }};
  } catch (const std::system_error& error) {
    throw UsageError("cannot build in " + printable(root.string()) + ": " + error.code().message() +
                     "; set PARTICLEBENCH_CACHE");
  }
}

fs::path folder_for_objects(const std::string& hash) {
  const fs::path folder = cache_root() / (objects_prefix + hash);
  fs::create_directories(folder);
  std::error_code ignored;
  fs::last_write_time(folder, fs::file_time_type::clock::now(), ignored);
  return folder;
}

}  // namespace particlebench::bench
