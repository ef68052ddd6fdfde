#include "os/system.hpp"

#include <mach-o/dyld.h>
#include <mach/mach.h>
#include <mach/mach_time.h>
#include <pthread.h>
#include <sys/event.h>
#include <sys/resource.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <numeric>
#include <thread>

#include "core/errors.hpp"
#include "os/counters.hpp"
#include "os/cpus.hpp"
#include "os/libuv.hpp"
#include "os/machine.hpp"
#include "os/posix/handles.hpp"
#include "os/system_memory.hpp"

namespace particlebench::bench::os {
namespace {

// 0 if there is no such number.
std::uint64_t system_number(const char* name) {
  std::uint64_t number = 0;  // one of 32 bits fills its low half
  std::size_t size = sizeof number;
  return sysctlbyname(name, &number, &size, nullptr, 0) == 0 ? number : 0;
}

std::string system_text(const char* name) {
  std::array<char, 256> text{};
  std::size_t size = text.size() - 1;
  sysctlbyname(name, text.data(), &size, nullptr, 0);
  return text.data();
}

int count_of(const char* name) { return std::max(1, static_cast<int>(system_number(name))); }

}  // namespace

Capabilities capabilities() {
  mach_timebase_info_data_t tick{};
  mach_timebase_info(&tick);
  return {.why_no_counters = Counters({}).refusal(),
          .clock_tick_ns = static_cast<double>(tick.numer) / tick.denom};
}

// A parent that died before this has closed the channel, which ends the worker too.
void follow_parent() {
  const int queue = kqueue();
  struct kevent watch{};
  EV_SET(&watch, getppid(), EVFILT_PROC, EV_ADD, NOTE_EXIT, 0, nullptr);
  if (kevent(queue, &watch, 1, nullptr, 0, nullptr) != 0) return;
  std::thread([queue] {
    struct kevent death{};
    int events = 0;
    do {
      events = kevent(queue, nullptr, 0, &death, 1, nullptr);
    } while (events < 0 && errno == EINTR);
    if (events == 1) std::_Exit(exit_failed);
  }).detach();
}

// It needs a name, since a child here inherits only the descriptors that it is handed.
SharedFile::SharedFile(std::string_view bytes)
    : path_((std::filesystem::temp_directory_path() / "particlebench-XXXXXX").string()) {
  const auto file = std::make_shared<Resource>(mkstemp(path_.data()));
  if (file->fd < 0) throw_errno("cannot write " + path_);
  file->temporary_path = path_;
  check_libuv(write_all(file->fd, bytes), "cannot write " + path_);
  file_ = file;
}

std::uint64_t available_memory(const std::filesystem::path& /*root*/) {
  vm_statistics64_data_t pages{};
  mach_msg_type_number_t count = HOST_VM_INFO64_COUNT;
  if (host_statistics64(mach_host_self(), HOST_VM_INFO64, reinterpret_cast<host_info64_t>(&pages),
                        &count) != KERN_SUCCESS) {
    return system_number("hw.memsize");
  }
  return (std::uint64_t{pages.free_count} + pages.inactive_count) * vm_kernel_page_size;
}

// Unlike the resident size, this leaves out mapped files and the pages that malloc has given up.
std::uint64_t resident_bytes() {
  task_vm_info_data_t info{};
  mach_msg_type_number_t count = TASK_VM_INFO_COUNT;
  task_info(mach_task_self(), TASK_VM_INFO, reinterpret_cast<task_info_t>(&info), &count);
  return info.phys_footprint;
}

// The first image is the program, and its code follows its header in one segment.
void prefault_program() {
  const auto* const header = reinterpret_cast<const mach_header_64*>(_dyld_get_image_header(0));
  const auto* command = reinterpret_cast<const char*>(header + 1);
  for (std::uint32_t i = 0; i < header->ncmds; ++i) {
    const auto& segment = *reinterpret_cast<const segment_command_64*>(command);
    if (segment.cmd == LC_SEGMENT_64 && std::strcmp(segment.segname, SEG_TEXT) == 0)
      touch_pages(header, segment.vmsize);
    command += segment.cmdsize;
  }
}

void complete_description(Machine& machine) {
  machine.cpu = system_text("machdep.cpu.brand_string");
  machine.system = "macOS " + system_text("kern.osproductversion");
  machine.emulated = system_number("sysctl.proc_translated") != 0;
  // The usual names give the efficiency cores' caches.
  if (system_number("hw.nperflevels") > 1) {
    machine.cache_bytes = {system_number("hw.perflevel0.l1dcachesize"),
                           system_number("hw.perflevel0.l2cachesize"),
                           system_number("hw.perflevel0.l3cachesize")};
  }
}

// macOS neither pins a thread nor says where it runs, so the CPUs' numbers serve only to count
// them.
std::vector<int> allowed_cpus() {
  std::vector<int> cpus(static_cast<std::size_t>(count_of("hw.logicalcpu")));
  std::iota(cpus.begin(), cpus.end(), 0);
  return cpus;
}

std::vector<Cpu> describe_cpus(std::span<const int> ids, const std::filesystem::path& /*root*/) {
  const int fast =
      count_of(count_of("hw.nperflevels") > 1 ? "hw.perflevel0.logicalcpu" : "hw.logicalcpu");
  const int on_a_core = std::max(1, count_of("hw.logicalcpu") / count_of("hw.physicalcpu"));
  std::vector<Cpu> cpus;
  for (const int id : ids) {
    Cpu& cpu = cpus.emplace_back(Cpu{.id = id, .efficiency = id >= fast});
    for (int i = 0; i < on_a_core; ++i) cpu.core.push_back(id - id % on_a_core + i);
  }
  return cpus;
}

std::map<int, std::uint64_t> busy_ticks() { return {}; }
int current_cpu() { return 0; }

// The scheduler gives this class the performance cores.
void pin_thread(std::span<const int> /*cpus*/) {
  pthread_set_qos_class_self_np(QOS_CLASS_USER_INTERACTIVE, 0);
}

void pin_with_later_threads(std::span<const int> cpus) { pin_thread(cpus); }

ThreadUsage thread_usage() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return {static_cast<double>(clock_gettime_nsec_np(CLOCK_THREAD_CPUTIME_ID)) / 1e9,
          usage.ru_nvcsw};
}

}  // namespace particlebench::bench::os
