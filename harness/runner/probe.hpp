// Sees a neighbour on the same physical core, even one in another virtual machine.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

namespace particlebench::bench {

struct ProbeReading {
  // The time of independent adds, which fill a core, over that of dependent multiplies, which leave
  // it nearly empty. A neighbour slows only the first, and the clock's speed cancels.
  double crowding = 0;
  double multiply_ns = 0;  // which does follow the clock
  // False if the multiplies were themselves disturbed, which can put the crowding below the floor.
  bool steady = true;
};

// Takes about 30 us, on the calling thread's CPU.
ProbeReading read_probe();

// What read_probe() makes of its three times.
ProbeReading reading_from(double multiplies_before, double adds, double multiplies_after);

// Finds an idle core's crowding among the readings.
class ProbeFloor {
 public:
  void add(double crowding);

  // The lowest level at which readings pile up. Those beside a neighbour are smeared out, so a host
  // that is never idle has no floor.
  std::optional<double> value() const;

 private:
  std::map<int, std::uint64_t> histogram_;
};

}  // namespace particlebench::bench
