// The builds of a run, and the runner's end of a worker in one. Whatever goes wrong with a worker
// is thrown as CaseEnded.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "builder/builder.hpp"
#include "os/process.hpp"
#include "protocol/protocol.hpp"

namespace particlebench::bench {

struct Build {
  BuildChoice choice;
  BuildInfo info;
  Program program;              // with no path if this program holds every case
  std::set<std::string> cases;  // that `program` holds

  Words command_for(const Job& job) const;
};

class WorkerHandle {
 public:
  // Returns at once, so that several workers can start side by side.
  WorkerHandle(const Build& build, const Job& job, double timeout_seconds);
  WorkerHandle(const Build& build, const Job& job, double timeout_seconds,
               const std::vector<std::string>& libraries);

  Answer await_answer();
  Answer play(const Turn& turn);
  // Plays that many frames in turns, and drops their times.
  void play_through(std::uint64_t frames, std::uint64_t turn_frames, bool warming_up);
  Report finish();

 private:
  os::Channel worker_;
  double timeout_seconds_;
  bool threaded_;
};

// Adds what the --with files register to the catalog. Throws UsageError.
void learn_users_names(const BuildChoice& choice);

// Of several, one that fails is reported and left out. Throws UsageError if none is left.
std::vector<Build> provide_builds(const std::vector<BuildChoice>& choices,
                                  const std::set<std::string>& cases);

}  // namespace particlebench::bench
