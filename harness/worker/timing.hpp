// The ways to play a subject's prepared frames.
#pragma once

#include <cstdint>
#include <vector>

#include "protocol/protocol.hpp"
#include "worker/subject.hpp"

namespace particlebench::bench {

void warm_up(Subject& subject, const Cell& cell, std::uint64_t frames);

// Nanoseconds for each frame, less the clock's own time. Disturbances fall between the readings.
std::vector<float> time_each_frame(Subject& subject, const Cell& cell, std::uint64_t frames);

// The same, with two times for each frame: its births, and the rest.
std::vector<float> time_in_parts(Subject& subject, std::uint64_t frames);

// Nanoseconds for them all, from Google Benchmark. It begins the subject's turn itself.
Answer time_slice(Subject& subject, const Cell& cell, std::uint64_t frames);

void count_events(Subject& subject, const Cell& cell, std::uint64_t frames);

}  // namespace particlebench::bench
