// The messages between the runner and a worker: a Job, any number of Turns, then a Turn of no
// frames. Each gets one Answer.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "catalog/build_info.hpp"
#include "protocol/job.hpp"

namespace particlebench::bench {

struct Turn {
  std::uint64_t frames = 0;
  bool warming_up = false;
};

struct Description {
  BuildInfo build;
  std::set<std::string> cases;
  std::string registrations;
};

struct Answer {
  std::optional<CaseEnded> ended;
  std::optional<Description> description;
  std::vector<float> times_ns;  // of the slice, or of each frame
  double stretch = 1;           // a slice's elapsed time over the time that it had a CPU
  std::optional<Report> report;
};

using Message = std::vector<std::uint8_t>;

// For Job, Turn and Answer.
template <class T>
Message encode(const T& value);
template <class T>
T decode(const Message& message);

}  // namespace particlebench::bench
