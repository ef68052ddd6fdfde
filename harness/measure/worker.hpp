#pragma once

#include <array>

#include "os/counters.hpp"

namespace particlebench::bench {

inline constexpr std::array reported_events{os::Event::cycles, os::Event::instructions,
                                            os::Event::cache_misses, os::Event::branch_misses};

// The main of a worker process: it plays one pass of one case, a turn at a time.
[[noreturn]] void serve_runner();

}  // namespace particlebench::bench
