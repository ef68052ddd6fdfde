// The processor's event counters for this thread, where the OS offers them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <vector>

#include "os/files.hpp"

namespace particlebench::bench::os {

enum class Event : std::uint8_t { cycles, instructions, cache_misses, branch_misses, page_faults };

inline constexpr std::array hardware_events{Event::cycles, Event::instructions, Event::cache_misses,
                                            Event::branch_misses};

class Counters {
 public:
  explicit Counters(std::span<const Event> events);

  bool any_available() const;
  // Why none is, and what would help.
  std::string refusal() const;

  // They count only between these two.
  static void start();
  static void stop();

  // One for each event; nothing where the OS does not offer it.
  std::vector<std::optional<double>> totals() const;

 private:
  std::vector<Handle> counters_;
  std::errc error_{};
};

// For Linux. `paranoia` is the kernel's setting of who may count.
std::string explain_refusal(std::errc error, int paranoia);

}  // namespace particlebench::bench::os
