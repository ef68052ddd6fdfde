// A user's allocation trace: checked and compiled once, then replayed by every worker.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "os/files.hpp"
#include "workload/allocation_patterns.hpp"

namespace particlebench::bench {

// As the file numbers them. Both ends are included.
struct FrameRange {
  static constexpr std::uint64_t end = UINT64_MAX;

  // Nothing for a whole trace.
  std::string words() const;

  std::uint64_t first = 0;
  std::uint64_t last = end;
};

struct CompiledTrace {
  os::SharedFile file;
  std::uint64_t untimed_frames = 0;  // these allocate what is live where the range begins
  std::uint64_t frames = 0;
  std::uint64_t operations = 0;
  std::uint64_t peak_bytes = 0;
  std::uint64_t hash = 0;
  std::optional<std::uint64_t> first_outlived_frame;  // as the file numbers it
};

// Throws UsageError, with the line, for a malformed trace.
std::shared_ptr<const CompiledTrace> compile_trace(const std::string& path, FrameRange range);

std::unique_ptr<OpStream> open_compiled_trace(const std::string& path);

}  // namespace particlebench::bench
