// The processor's event counters for this thread, where the OS offers them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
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

  // They count only between these two.
  static void start();
  static void stop();

  // One for each event; nothing where the OS does not offer it.
  std::vector<std::optional<double>> totals() const;

 private:
  std::vector<Handle> counters_;
};

}  // namespace particlebench::bench::os
