// The ways in which the program and a case can end.
#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace particlebench::bench {

inline constexpr int exit_ok = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_usage = 2;
inline constexpr int exit_interrupted = 130;

// Bad usage or input, found before any measuring. The message is one line that names the cause.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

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
