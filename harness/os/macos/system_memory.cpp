#include "os/system_memory.hpp"

#include <mach-o/dyld.h>
#include <mach/mach.h>

#include <cstring>

#include "os/macos/sysctl.hpp"

namespace particlebench::bench::os {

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

}  // namespace particlebench::bench::os
