// What the measured code tells the driver. The two may have different compilers and standard
// libraries, so only plain types cross.
#pragma once

#include <cstddef>

#include "particlebench/bench/simulation.hpp"
#include "particlebench/detail/base/traits.hpp"

namespace particlebench::bench {

class AllocatorDriver;
struct AllocatorSetup;

// The caller owns the result.
using MakeSimulation = Simulation* (*)(const SimulationSetup&);
using MakeDriver = AllocatorDriver* (*)(const AllocatorSetup&);

// A model's name here is that of one variant, such as "basic:36:euler".
void register_case(const char* model, const char* container, MakeSimulation make);
void register_case(const char* allocator, MakeDriver make);

// Each program has its own, which CMake writes.
void register_built_in_cases();

struct UserStrategy {
  const char* name;
  const char* file;
  const char* summary;
  Traits traits;
  bool takes_capacity = false;
  bool thread_safe = false;
};

struct UserModel {
  const char* name;
  const char* type;
  const char* summary;
  std::size_t particle_bytes;
  std::size_t particle_alignment;
  bool draws;
  bool sorts;
  bool has_emitters;
  bool has_current;
  bool has_children;
  bool pure;
  bool simd;
};

// Users' files call these before main.
void register_user_container(const UserStrategy& container);
void register_user_allocator(const UserStrategy& allocator);
void register_user_model(const UserModel& model);

// How this program's measured code was compiled, and where more of it can be.
struct BuildFacts {
  const char* version;
  const char* compiler;
  const char* flags;
  const char* our_flags;  // those among them that keep the arithmetic exact and the comparison fair
  const char* (*simd)();
  bool optimised;
  bool fast_math;
  const char* sizes;  // of the basic particle, which `verify` checks
  const char* compiler_program;
  const char* package_folder;  // absolute, or from this program's folder
  const char* cache_folder;    // empty for the user's own
};

extern const BuildFacts build_facts;

}  // namespace particlebench::bench
