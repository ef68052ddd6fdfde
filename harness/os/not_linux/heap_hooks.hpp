// With no preloading, a running worker puts the meter in front of its own malloc.
#pragma once

#include "os/heap_ledger.hpp"

namespace particlebench::bench::os {

inline constinit HeapMeter hooked_meter{};
inline constinit HeapLedger hooked_ledger(hooked_meter);

// Each system's own. It may fail unnoticed, since start_heap_meter tries the result.
void hook_heap();

}  // namespace particlebench::bench::os
