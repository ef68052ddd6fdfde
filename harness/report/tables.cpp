#include "report/tables.hpp"

#include <algorithm>
#include <boost/format.hpp>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

#include "core/text.hpp"
#include "report/cell_view.hpp"

namespace particlebench::bench {
namespace {

// Cells with the same rows, which share a table.
using Block = std::vector<CellView>;
using Parts = std::vector<std::string>;

constexpr std::size_t most_columns = 6;

bool share_a_table(const CellView& a, const CellView& b) {
  const auto setting = [](const Record& row) {
    return is_classic(row) ? setting_title(row) + with_commas(row.loops.value_or(0))
                           : row.build + row.model + row.baseline;
  };
  return setting(*a.front()) == setting(*b.front()) &&
         std::ranges::equal(a, b, {}, &Record::strategy, &Record::strategy);
}

std::string marked(const Record& row, const std::string& figure) {
  if (!row.timed()) return row.status == "skipped" ? "-" : row.status;
  return (row.winner == 1U ? "> " : row.status == "lossy" ? "* " : "") + figure;
}

bool shows(const Block& block, std::size_t row) {
  return std::ranges::any_of(block,
                             [&](const CellView& cell) { return cell[row]->status != "skipped"; });
}

void print_article_table(std::ostream& out, const Block& block, bool as_in_2004,
                         std::string& last_title) {
  const Record& first = *block.front().front();
  std::vector<TextRow> rows{{std::to_string(first.loops.value_or(0)) + " Loops"}};
  TextRow objects{as_in_2004 ? "Objects At End" : "Particles alive"};
  for (const CellView& cell : block) {
    rows.front().push_back(shortest(cell.front()->dt.value_or(0)));
    const auto first_ok = std::ranges::find(cell, "ok", &Record::status);
    objects.push_back(first_ok == cell.end()
                          ? "-"
                          : std::to_string(as_in_2004 ? (*first_ok)->objects_at_end.value_or(0)
                                                      : particles_in_all(**first_ok)));
  }
  for (std::size_t i = 0; i < block.front().size(); ++i) {
    if (!shows(block, i)) continue;
    TextRow& row = rows.emplace_back(TextRow{block.front()[i]->strategy});
    for (const CellView& cell : block)
      row.push_back(marked(*cell[i], as_in_2004 ? significant(cell[i]->seconds.value_or(0), 3)
                                                : human_time(cell[i]->seconds.value_or(0))));
  }
  rows.push_back(objects);
  if (std::exchange(last_title, setting_title(first)) != setting_title(first))
    out << last_title << (as_in_2004 ? ": seconds" : ": time")
        << " for all the loops, with a column for each dt\n";
  print_table(out, rows, "l" + std::string(block.size(), 'r'), as_in_2004 ? ", " : "  ");
}

std::string gain_with_margin(const Record& row) {
  if (!row.ratio) return human_time(frame_seconds(row));
  const std::string gain = significant(1 / *row.ratio, 3);
  if (!row.ratio_high || row.strategy == row.baseline) return gain + "        ";
  const double margin = std::ceil(100 * (*row.ratio_high / *row.ratio - 1));
  const std::string words = margin > 99 ? "?" : "+-" + shortest(margin) + "%";
  return gain + (row.settled == 1U ? "  " : " ~") + words + std::string(6 - words.size(), ' ');
}

// What all the cells' titles have goes above the table, and the rest over each column.
void print_gain_table(std::ostream& out, const Block& block) {
  std::vector<Parts> titles;
  for (const CellView& cell : block) titles.push_back(title_parts(*cell.front()));
  Parts shared = titles.front();
  for (const Parts& title : titles)
    std::erase_if(shared,
                  [&](const std::string& part) { return std::ranges::count(title, part) == 0; });
  const Record& first = *block.front().front();
  std::vector<TextRow> rows{{""}};
  for (Parts& title : titles) {
    std::erase_if(title,
                  [&](const std::string& part) { return std::ranges::count(shared, part) != 0; });
    // Each cell has its own number of loops unless that is what was swept.
    if (title.size() > 1)
      std::erase_if(title, [](const std::string& part) { return part.ends_with(" loops"); });
    rows.front().push_back(join(title, ", "));
  }
  std::vector<std::pair<double, TextRow>> ranked;
  for (std::size_t i = 0; i < block.front().size(); ++i) {
    if (!shows(block, i)) continue;
    TextRow row{block.front()[i]->strategy};
    std::set<std::string> remarks;
    double slowness = 0;
    for (const CellView& cell : block) {
      row.push_back(marked(*cell[i], gain_with_margin(*cell[i])));
      if (cell[i]->timed() && cell[i]->status != "lossy") remarks.insert(remark_on(*cell[i]));
      slowness += cell[i]->timed() ? std::log(cell[i]->speed()) : 1;
    }
    remarks.erase("");
    row.push_back(join({remarks.begin(), remarks.end()}, "; "));
    ranked.emplace_back(slowness, row);
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
  for (const auto& entry : ranked) rows.push_back(entry.second);
  out << join(shared, ", ") << (shared.empty() ? "Times" : ": times") << " as fast as "
      << first.baseline << '\n';
  print_table(out, rows, "l" + std::string(block.size(), 'r') + "l");
}

void print_legend(std::ostream& out, const std::vector<Record>& records) {
  Parts marks;
  const auto add = [&](auto applies, const char* words) {
    if (std::ranges::any_of(records, applies)) marks.emplace_back(words);
  };
  const auto has_margin = [](const Record& row) { return !is_classic(row) && row.ratio_high; };
  add([](const Record& row) { return row.winner == 1U; }, "> the winner");
  add([](const Record& row) { return row.status == "lossy"; }, "* lossy, so it did less work");
  add(has_margin, "+- the 95% interval");
  add([&](const Record& row) { return has_margin(row) && row.settled == 0U; },
      "~ not settled, so it may miss");
  if (!marks.empty()) out << join(marks, "   ") << "   --detail ranks each cell\n";
}

// Those with the same reason share a line.
void print_untimed(std::ostream& out, const std::vector<Record>& records) {
  std::vector<std::pair<std::string, Parts>> reasons;
  for (const Record& row : records) {
    if (row.timed()) continue;
    const std::string reason =
        remark_on(row) + (row.status == "skipped" ? "" : " (" + cell_title(row) + ")");
    auto same = std::ranges::find(reasons, reason, [](const auto& entry) { return entry.first; });
    if (same == reasons.end()) same = reasons.insert(same, {reason, {}});
    if (std::ranges::count(same->second, row.strategy) == 0) same->second.push_back(row.strategy);
  }
  // A reason that many share, such as a model's fault, is no strategy's.
  for (const auto& [reason, names] : reasons)
    out << (names.size() > 8 ? counted(names.size(), "case") : join(names, ", ")) << ": " << reason
        << '\n';
}

std::string number(const Record::Real& value) { return value ? significant(*value, 3) : ""; }
std::string count(const Record::Count& value) { return value ? with_commas(*value) : ""; }
std::string bytes(const Record::Count& value) {
  return value ? human_bytes(static_cast<double>(*value)) : "";
}
std::string time(const Record::Real& ns) { return ns ? human_time(*ns / 1e9) : ""; }

std::string interval(const Record& record) {
  std::string mark = record.settled == 1U ? "" : "~";
  if (!record.ratio_low || record.strategy == record.baseline) return mark;
  return mark + number(record.ratio_low) + "-" + number(record.ratio_high);
}

std::string interval_heading(const CellView& cell) {
  return doubts_about(cell).empty() ? "95% interval" : "interval";
}

std::string rank(const CellView& cell, const Record& record) {
  if (!record.rank) return "";
  const auto sharing = std::count_if(
      cell.begin(), cell.end(), [&](const Record* other) { return other->rank == record.rank; });
  return count(record.rank) + (record.best_rank < record.rank ? "?" : sharing > 1 ? "=" : " ");
}

// Ranked first, then the lossy, then the references.
CellView in_ranking_order(CellView cell) {
  std::erase_if(cell, [](const Record* record) { return !record->timed(); });
  const auto key = [](const Record* record) {
    return std::tuple(record->status != "ok", record->status, record->rank, record->speed());
  };
  std::stable_sort(cell.begin(), cell.end(),
                   [&](const Record* a, const Record* b) { return key(a) < key(b); });
  return cell;
}

void print_container_ranking(std::ostream& out, const CellView& cell) {
  std::vector<TextRow> rows{{"rank", "strategy", "ns/update", "ratio", interval_heading(cell),
                             "p50", "p99", "worst", "memory", "allocs", ""}};
  for (const Record* r : cell) {
    rows.push_back({rank(cell, *r), r->strategy, number(r->ns_per_update), number(r->ratio),
                    interval(*r), time(r->frame_p50_ns), time(r->frame_p99_ns),
                    time(r->frame_max_ns), bytes(r->memory_bytes), count(r->allocations),
                    remark_on(*r)});
  }
  print_table(out, rows, "rlrrrrrrrrl");
}

std::string held_after_unloads(const Record& record) {
  std::vector<std::string> sizes;
  for (const std::string& size : split(record.held_after_unload, '/'))
    sizes.push_back(bytes(to_unsigned(size)));
  return join(sizes, ", ");
}

void print_allocator_ranking(std::ostream& out, const CellView& cell) {
  std::vector<TextRow> rows{{"rank", "allocator", "ns/op", "ratio", interval_heading(cell), "ticks",
                             "worst frame", "memory", "rounding", "unused", "upstream",
                             "held after each unload", ""}};
  for (const Record* r : cell) {
    const std::string upstream =
        r->upstream_share > 0.0 ? significant(100 * r->upstream_share.value_or(0), 2) + "%" : "";
    rows.push_back({rank(cell, *r), r->strategy, number(r->ns_per_op), number(r->ratio),
                    interval(*r), number(r->ticks_per_allocation), time(r->frame_max_ns),
                    bytes(r->memory_bytes), bytes(r->rounding_waste_bytes),
                    bytes(r->page_waste_bytes), upstream, held_after_unloads(*r), remark_on(*r)});
  }
  print_table(out, rows, "rlrrrrrrrrrll");
  out << "Live at the peak: " << bytes(cell.front()->peak_live_bytes) << ".\n";
}

void print_ranking(std::ostream& out, const CellView& cell) {
  const CellView timed = in_ranking_order(cell);
  if (timed.empty()) return;
  out << '\n' << cell_title(*cell.front()) << '\n';
  timed.front()->command == "run" ? print_container_ranking(out, timed)
                                  : print_allocator_ranking(out, timed);
  if (std::ranges::any_of(timed, [](const Record* r) { return r->best_rank < r->rank; }))
    out << "? Unresolved: neither shown to be slower than the rank above, nor to be within 2%.\n";
  if (const std::string doubts = doubts_about(timed); !doubts.empty())
    out << "~ Not settled: " << doubts << ". The true ratio may lie outside the interval.\n";
  if (const Record::Real noise = timed.front()->noise_floor) {
    out << "Noise floor: " << timed.front()->baseline << " against itself gave "
        << significant(*noise, *noise < 1 ? 3 : 4) << ".\n";
  } else if (!timed.front()->ratio) {
    out << "The baseline has no time, so there are no ratios, and the times are less certain.\n";
  }
}

}  // namespace

void print_tables(std::ostream& out, const std::vector<Record>& records, bool as_in_2004) {
  std::vector<Block> blocks;
  for (const CellView& cell : by_cell(records)) {
    if (std::ranges::none_of(cell, &Record::timed)) continue;
    const auto block = std::ranges::find_if(blocks, [&](const Block& other) {
      return other.size() < most_columns && share_a_table(other.front(), cell);
    });
    (block == blocks.end() ? blocks.emplace_back() : *block).push_back(cell);
  }
  std::string article_title;
  for (const Block& block : blocks) {
    // The article's tables for one setting share a title, and follow each other closely.
    const Record& first = *block.front().front();
    if (&block != blocks.data() && !(is_classic(first) && setting_title(first) == article_title))
      out << '\n';
    is_classic(*block.front().front()) ? print_article_table(out, block, as_in_2004, article_title)
                                       : print_gain_table(out, block);
  }
  print_legend(out, records);
  print_untimed(out, records);
}

void print_table(std::ostream& out, const std::vector<TextRow>& rows, std::string_view alignment,
                 std::string_view separator) {
  std::vector<std::string> lines(rows.size());
  for (std::size_t column = 0; column < alignment.size(); ++column) {
    const auto cell = [&](const TextRow& row) {
      return column < row.size() ? row[column] : std::string();
    };
    if (std::all_of(rows.begin() + 1, rows.end(),
                    [&](const TextRow& row) { return cell(row).empty(); }))
      continue;
    std::size_t width = 0;
    for (const TextRow& row : rows) width = std::max(width, cell(row).size());
    boost::format padded((alignment[column] == 'l' ? "%s%-" : "%s%") + std::to_string(width) + "s");
    for (std::size_t i = 0; i < rows.size(); ++i)
      lines[i] += (padded % (lines[i].empty() ? "" : separator) % cell(rows[i])).str();
  }
  for (const std::string& line : lines) {
    if (!trim(line).empty()) out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  }
}

void print_detail(std::ostream& out, const std::vector<Record>& records) {
  for (const CellView& cell : by_cell(records)) print_ranking(out, cell);
}

}  // namespace particlebench::bench
