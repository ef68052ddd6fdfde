#pragma once

namespace particlebench::bench::os {

// The instruction sets that the strategies were compiled for, as in "avx2 fma ".
extern const char* const required_instructions;

// Exits with a message if this CPU lacks any. It runs by itself before main; calling it makes sure
// that the linker keeps it.
void check_cpu();

// For each system's check_cpu.
void require_instructions(const char* name_and_space, bool supported);

}  // namespace particlebench::bench::os
