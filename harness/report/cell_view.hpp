// The rows of one cell and one build, which a ranking or a winner is about, and the words for them.
#pragma once

#include <string>
#include <vector>

#include "catalog/lookup.hpp"
#include "report/record.hpp"

namespace particlebench::bench {

using CellView = std::vector<const Record*>;

std::string percent(double share);

// In the order of the records.
std::vector<CellView> by_cell(const std::vector<Record>& records);

// What sets the cell apart besides its dt and loops, such as "steady, 2,500 live, 128 bytes".
std::string setting_title(const Record& record);
std::string cell_title(const Record& record);
std::vector<std::string> title_parts(const Record& record);
std::string dt_words(double dt);

// Of cells that differ only in their loops, the longest speaks for all.
std::vector<CellView> longest_cells(const std::vector<Record>& records);

// Each may give null.
inline bool is_classic(const Record& row) {
  return row.workload == "classic" && row.command == "run";
}

const CatalogEntry& entry_of(const Record& record);

// Whether the SIMD containers give this row's kernel packs.
bool takes_packs(const Record& record);

const Record* winner_of(const CellView& cell);
const Record* row_of(const CellView& cell, std::string_view strategy);  // if it did all the work

bool keeps(const Record& record, std::string_view trait);
double frame_seconds(const Record& record);

// Why those of the rows that are not settled are not; empty if all are.
std::string doubts_about(const CellView& rows);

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
