#include "os/system_memory.hpp"

#include <algorithm>

#include "os/windows/modules.hpp"

namespace particlebench::bench::os {

void* take_pages(std::size_t bytes) {
  return VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void return_pages(void* pages, std::size_t /*bytes*/) { VirtualFree(pages, 0, MEM_RELEASE); }

std::uint64_t available_memory(const std::filesystem::path& /*root*/) {
  MEMORYSTATUSEX status{.dwLength = sizeof status};
  GlobalMemoryStatusEx(&status);
  return std::min(status.ullAvailPhys, status.ullAvailPageFile);
}

std::uint64_t resident_bytes() {
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return counters.WorkingSetSize;
}

void prefault_program() {
  const LoadedModule program{GetModuleHandleW(nullptr)};
  touch_pages(program.at<char>(program.header().BaseOfCode), program.header().SizeOfCode);
}

}  // namespace particlebench::bench::os
