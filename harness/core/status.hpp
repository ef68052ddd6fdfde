#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace particlebench::bench {

// clang-format off
enum class Status : std::uint8_t { ok, lossy, reference, mismatch, crashed, timeout, out_of_memory, skipped };
// clang-format on

inline constexpr std::array<std::string_view, 8> status_names{
    "ok", "lossy", "reference", "mismatch", "crashed", "timeout", "out-of-memory", "skipped"};

constexpr bool is_failure(Status status) {
  return status >= Status::mismatch && status != Status::skipped;
}

// Ends one case, and no other.
struct CaseEnded {
  Status status;
  std::string note;
};

}  // namespace particlebench::bench
