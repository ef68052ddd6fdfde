#include "os/system_memory.hpp"

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <span>

#include "os/linux/control_groups.hpp"
#include "os/posix/handles.hpp"

namespace particlebench::bench::os {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

// For files of "key number" lines.
std::uint64_t number_after(const std::filesystem::path& path, const std::string& key,
                           std::uint64_t fallback) {
  std::ifstream file(path);
  for (std::string word; file >> word;) {
    if (std::uint64_t number = 0; word == key && file >> number) return number;
  }
  return fallback;
}

std::uint64_t number_in(const std::filesystem::path& path) {
  std::uint64_t number = 0;
  return std::ifstream(path) >> number ? number : unlimited;
}

// The first object is the program itself.
int prefault_first_object(dl_phdr_info* object, std::size_t /*size*/, void* /*data*/) {
  for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
    const std::uintptr_t address = object->dlpi_addr + segment.p_vaddr;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
    touch_pages(reinterpret_cast<const void*>(address), segment.p_memsz);
  }
  return 1;
}

}  // namespace

std::uint64_t available_memory(const std::filesystem::path& root) {
  std::uint64_t bytes =
      number_after(root / "proc/meminfo", "MemAvailable:", unlimited / 1024) * 1024;
  for (const std::filesystem::path& group : control_groups("memory", root))
    bytes = std::min(
        {bytes, number_in(group / "memory.max"), number_in(group / "memory.limit_in_bytes")});
  return bytes;
}

// With no heap use of its own, which would change the answer.
std::uint64_t resident_bytes() {
  std::array<char, 128> text{};
  const Resource file(open("/proc/self/statm", O_RDONLY | O_CLOEXEC));
  if (read(file.fd, text.data(), text.size() - 1) <= 0) return 0;
  char* next = text.data();
  std::array<std::uint64_t, 3> pages{};  // in all, resident, resident and shared
  for (std::uint64_t& count : pages) count = std::strtoull(next, &next, 10);
  return (pages[1] - pages[2]) * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

std::uint64_t out_of_memory_kills() { return number_after("/proc/vmstat", "oom_kill", 0); }

void prefault_program() { dl_iterate_phdr(prefault_first_object, nullptr); }

}  // namespace particlebench::bench::os
