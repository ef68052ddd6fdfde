#pragma once

namespace particlebench::bench::os {

// Has "avx2=1" if the strategies were compiled for AVX2, and likewise for the other sets.
extern const char* const required_instructions;

// Exits with a message if this CPU lacks any. It runs by itself before main; calling it makes sure
// that the linker keeps it.
void check_cpu();

// For each system's check_cpu.
void require_instructions(const char* name, bool supported);

}  // namespace particlebench::bench::os
