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

// A model's name here is that of one variant, such as "basic:36:euler". With no maker, the
// container cannot hold its particle.
void register_case(const char* model, const char* container, MakeSimulation make);
void register_case(const char* allocator, MakeDriver make);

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
  bool one_array;
};

// Users' files call these before main.
void register_user_container(const UserStrategy& container);
void register_user_allocator(const UserStrategy& allocator);
void register_user_model(const UserModel& model);

// What a program needs to build more measured code. Each but the last is a list, as CMake writes
// it.
struct BuildKit {
  const char* compiler;
  const char* needed_flags;
  const char* flags_for_gcc;  // that keep the arithmetic exact and the comparison fair
  const char* flags_for_clang;
  const char* native_flags;
  const char* vectorise_flags;
  const char* includes;
  const char* link;
  const char* emulator;      // runs what a cross-compiler builds
  const char* cache_folder;  // empty for the user's own
};

// How this program's measured code was compiled.
struct BuildFacts {
  const char* compiler;
  const char* flags;  // a list
  const char* (*simd)();
  bool optimised;
  bool fast_math;
  const BuildKit* kit;  // null in a program that another has built
};

extern const BuildFacts build_facts;

}  // namespace particlebench::bench
