#include <particlebench/bench/model.hpp>

#include "snow.hpp"

struct SnowModel : SnowPort {
  using Current = Snow;
};

PARTICLEBENCH_MODEL(SnowModel, "snow");
