#include "report/tables.hpp"

#include <algorithm>
#include <tuple>

#include "core/text.hpp"
#include "report/cell_view.hpp"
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

std::string remark(const Record& record) {
  // The answer gives the cause.
  const std::size_t cause = record.note.find(without_packs_note);
  const std::string note = printable(record.note.substr(0, record.note.find(':', cause)));
  return record.status == "ok" ? note : record.status + (note.empty() ? "" : ": " + note);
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
                    remark(*r)});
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
                    bytes(r->page_waste_bytes), upstream, held_after_unloads(*r), remark(*r)});
  }
  print_table(out, rows, "rlrrrrrrrrrll");
  out << "Live at the peak: " << bytes(cell.front()->peak_live_bytes) << ".\n";
}

// Those with the same reason share a line.
void print_untimed(std::ostream& out, const CellView& cell) {
  std::vector<std::pair<std::string, std::vector<std::string>>> reasons;
  for (const Record* record : cell) {
    if (record->timed()) continue;
    auto same = std::find_if(reasons.begin(), reasons.end(),
                             [&](const auto& reason) { return reason.first == remark(*record); });
    if (same == reasons.end()) same = reasons.insert(same, {remark(*record), {}});
    same->second.push_back(record->strategy);
  }
  // A reason that most share, such as a model's fault, is no strategy's.
  for (const auto& [reason, names] : reasons) {
    const bool shared =
        names.size() > 1 &&
        std::none_of(cell.begin(), cell.end(), [](const Record* r) { return r->timed(); }) &&
        2 * names.size() > cell.size();
    out << (shared ? counted(names.size(), "case") : join(names, ", ")) << ": " << reason << '\n';
  }
}

void print_ranking(std::ostream& out, const CellView& cell) {
  out << '\n' << cell_title(*cell.front()) << '\n';
  const CellView timed = in_ranking_order(cell);
  if (!timed.empty())
    timed.front()->command == "run" ? print_container_ranking(out, timed)
                                    : print_allocator_ranking(out, timed);
  print_untimed(out, cell);
  if (timed.empty()) return;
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

// A row for each strategy and a column for each dt.
void print_article_block(std::ostream& out, const std::vector<CellView>& block) {
  const Record& first = *block.front().front();
  std::vector<TextRow> rows{{std::to_string(first.loops.value_or(0)) + " Loops"}};
  for (const Record* record : block.front()) rows.push_back({record->strategy});
  rows.push_back({"Objects At End"});
  bool any_lossy = false;
  CellView all;
  for (const CellView& cell : block) {
    rows.front().push_back(shortest(cell.front()->dt.value_or(0)));
    rows.back().emplace_back("-");
    for (std::size_t i = 0; i < cell.size(); ++i) {
      const bool lossy = cell[i]->status == "lossy";
      any_lossy = any_lossy || lossy;
      all.push_back(cell[i]);
      rows[i + 1].push_back(cell[i]->timed() ? (lossy ? "*" : "") + number(cell[i]->seconds)
                                             : cell[i]->status);
      if (cell[i]->status == "ok")
        rows.back().back() = std::to_string(cell[i]->objects_at_end.value_or(0));
    }
  }
  out << '\n' << setting_title(first) << ". All times are in seconds, with a column for each dt.\n";
  print_table(out, rows, "l" + std::string(block.size(), 'r'), ", ");
  if (any_lossy) out << "* lossy: it lost particles, so its time is for less work\n";
  if (const std::string doubts = doubts_about(all); !doubts.empty())
    out << "Not all of these are settled: " << doubts << ".\n";
}

}  // namespace

void print_tables(std::ostream& out, const std::vector<Record>& records, bool brief) {
  std::vector<std::vector<CellView>> blocks;
  for (CellView& cell : by_cell(records)) {
    if (brief) {
      // Whatever is left out, a failure is not.
      CellView failed = cell;
      std::erase_if(failed, [](const Record* row) { return row->status == "skipped"; });
      print_untimed(out, failed);
      std::erase_if(cell, [](const Record* row) { return !entry_of(*row)->info.in_article; });
      if (cell.empty()) continue;
    }
    const auto same_block = [&](const std::vector<CellView>& block) {
      const Record& other = *block.front().front();
      return other.loops == cell.front()->loops &&
             setting_title(other) == setting_title(*cell.front());
    };
    const auto block = std::find_if(blocks.begin(), blocks.end(), same_block);
    (block == blocks.end() ? blocks.emplace_back() : *block).push_back(cell);
  }
  for (const std::vector<CellView>& block : blocks) {
    if (block.front().front()->workload == "classic" && block.front().front()->command == "run")
      print_article_block(out, block);
    if (brief) continue;
    for (const CellView& cell : block) print_ranking(out, cell);
  }
}

}  // namespace particlebench::bench
