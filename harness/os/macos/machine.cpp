#include "os/machine.hpp"

#include "os/macos/sysctl.hpp"

namespace particlebench::bench::os {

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

}  // namespace particlebench::bench::os
