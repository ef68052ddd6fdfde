#include "report/detail.hpp"

#include <algorithm>
#include <tuple>

#include "core/text.hpp"
#include "report/cell_view.hpp"
#include "report/cell_words.hpp"
#include "report/text_table.hpp"

namespace particlebench::bench {
namespace {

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

void print_detail(std::ostream& out, const std::vector<Record>& records) {
  for (const CellView& cell : by_cell(records)) print_ranking(out, cell);
}

}  // namespace particlebench::bench
