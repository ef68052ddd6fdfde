// A row in a newcomer's words.
#pragma once

#include <string>
#include <vector>

#include "report/record.hpp"

namespace particlebench::bench {

// "The 64-byte sprite particle, updated and drawn, with cold caches"
std::string setup_words(const Record& record);

// "60 emitters of 250 (explosions)", or briefly "60 of 250 (explosions)"
std::string load_words(const Record& record, bool brief = false);

std::uint64_t particles_in_all(const Record& record);

// "2.00x as fast", or "1.50x the time"
std::string speed_words(double ratio);

// Its status and its note, for a table.
std::string remark_on(const Record& record);

// "-O2 -mavx2": without those that we always add.
std::string chosen_flags(const std::string& flags);
std::string simd_words(const std::string& target);

// " that keeps order and fits in 4 MiB". It may be empty.
std::string conditions_of(const Record& record);

// What a game writes, or links, to use that strategy.
std::vector<std::string> lines_to_paste(const Record& record);

}  // namespace particlebench::bench
