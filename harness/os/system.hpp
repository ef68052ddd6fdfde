// What differs between systems, apart from files, memory and counters.
#pragma once

#include <string>

namespace particlebench::bench::os {

// A system may lack any of these. What needs one is then skipped or left empty.
struct Capabilities {
  bool pinning = false;
  bool counters = false;
  bool preloading = false;
  bool heap_meter = false;
  std::string why_no_counters;
};

Capabilities capabilities();

// For process.cpp.
extern const char* const preload_variable;
void follow_parent();
std::string signal_name(int signal);
void ignore_write_signals();

}  // namespace particlebench::bench::os
