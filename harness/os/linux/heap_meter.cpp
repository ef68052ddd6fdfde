#include "os/heap_meter.hpp"

#include "os/files.hpp"
#include "os/posix/handles.hpp"

// The library travels inside the program, so that the program works wherever it is copied.
asm(".pushsection .rodata\n"
    ".global particlebench_meter_first, particlebench_meter_last\n"
    "particlebench_meter_first:\n"
    ".incbin \"" PARTICLEBENCH_METER_FILE
    "\"\n"
    "particlebench_meter_last:\n"
    ".popsection");
extern "C" const char particlebench_meter_first[];
extern "C" const char particlebench_meter_last[];

namespace particlebench::bench::os {

HeapMeter* heap_meter() {
  static auto* const meter = static_cast<HeapMeter*>(find_symbol("particlebench_heap_meter"));
  return meter;
}

std::vector<std::string> heap_meter_libraries() {
  static const SharedFile library({static_cast<const char*>(particlebench_meter_first),
                                   static_cast<const char*>(particlebench_meter_last)});
  return {library.path()};
}

void start_heap_meter() {}

std::string malloc_library() {
  return library_of(heap_meter() != nullptr ? heap_meter()->real_malloc : find_symbol("malloc"));
}

}  // namespace particlebench::bench::os
