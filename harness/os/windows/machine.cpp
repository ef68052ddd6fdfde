#include "os/machine.hpp"

#include "core/text.hpp"
#include "os/libuv.hpp"

namespace particlebench::bench::os {

void complete_description(Machine& machine) {
  uv_cpu_info_t* cpus = nullptr;
  if (int count = 0; uv_cpu_info(&cpus, &count) == 0) {
    machine.cpu = trim(cpus[0].model);
    uv_free_cpu_info(cpus, count);
  }
  uv_utsname_t names{};
  uv_os_uname(&names);
  machine.system = std::string("Windows ") + names.release;
  machine.emulated = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != nullptr;
  if (machine.emulated) machine.system += " under Wine";
}

}  // namespace particlebench::bench::os
