// What would this game save, and is its port right?
//   scripts/bench --preset scene --with examples/current_code/embers_model.cpp
#include <particlebench/bench/model.hpp>

#include "embers_port.hpp"

struct EmbersModel : EmbersPort {
  using Current = Embers;
};

PARTICLEBENCH_MODEL(EmbersModel, "embers");
