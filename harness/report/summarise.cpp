#include "report/result_store.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "analysis/standings.hpp"
#include "catalog/lookup.hpp"
#include "core/text.hpp"
#include "os/machine.hpp"
#include "report/answer.hpp"
#include "report/cell_view.hpp"
#include "workload/allocation_patterns.hpp"

namespace particlebench::bench {
namespace {

Record::Count unless_zero(std::uint64_t count) {
  return count != 0 ? Record::Count(count) : std::nullopt;
}

// Six digits are more than any timing can vouch for.
Record::Real rounded(Record::Real value) {
  return value ? to_number(significant(*value, 6)) : std::nullopt;
}

Record::Real per(Record::Real total, std::uint64_t count) {
  return total && count != 0 ? rounded(*total / static_cast<double>(count)) : std::nullopt;
}

void describe_cell(const Cell& cell, Record& record) {
  record.workload = cell.workload.name;
  record.loops = cell.loops;
  record.threads = cell.threads;
  record.seed = cell.seed;
  if (cell.command == Command::alloc) {
    record.command = "alloc";
    record.pattern = cell.pattern == Pattern::trace ? "trace" : cell.workload.name;
    record.count = unless_zero(cell.count);
    record.alignment = cell.alignment;
    return;
  }
  record.command = "run";
  record.dt = cell.dt;
  record.live = unless_zero(cell.live);
  record.particle_bytes = cell.particle_bytes;
  record.model = cell.model;
  if (cell.is_basic()) record.kernel = kernel_names[static_cast<std::size_t>(cell.kernel)];
  record.instances = cell.instances;
  record.heap = cell.aged_heap ? "aged" : "fresh";
  record.cache = cell.displaced_bytes != 0 ? "cold" : "warm";
  record.render = cell.render ? 1 : 0;
  record.sort = cell.sort ? 1 : 0;
  record.paused = cell.paused;
  record.hidden = cell.hidden;
  record.emitters = cell.emitters();
}

void add_proof(const Report& proof, const Case& one, const Cell& cell, Record& record) {
  (cell.command == Command::run ? record.updates : record.operations) = proof.work;
  record.malloc = proof.malloc_library;
  if (one.entry->is_reference()) return;
  record.objects_at_end = proof.objects_at_end;
  record.peak_live = proof.peak_live;
  record.checksum = hexadecimal(proof.checksum);
  record.peak_bytes = proof.peak_bytes;
  record.bytes_per_live = per(proof.peak_bytes, std::max(proof.peak_live, proof.demand.peak_held));
  record.end_bytes = proof.end_bytes;
  record.container_bytes = proof.container_bytes;
  record.allocations = proof.allocations;
  record.steady_allocations = proof.steady_allocations;
  if (cell.command == Command::run) {
    record.dropped = proof.dropped;
    record.evicted = proof.evicted;
    return;
  }
  record.peak_live_bytes = proof.peak_live_bytes;
  record.peak_resident_bytes = proof.peak_resident_bytes;
  record.rounding_waste_bytes = proof.rounding_waste_bytes;
  record.page_waste_bytes = proof.page_waste_bytes;
  record.trimmed_bytes = proof.trimmed_bytes;
  record.upstream_share = rounded(proof.upstream_share);
  for (const std::uint64_t bytes : proof.held_after_unload) {
    record.held_after_unload +=
        (record.held_after_unload.empty() ? "" : " / ") + std::to_string(bytes);
  }
  if (cell.pattern == Pattern::levels && record.note.empty() &&
      record.memory_bytes > level_budget_bytes) {
    record.note = "over the 64 MiB budget";
  }
}

void add_times(const CaseOutcome& outcome, const Report& proof, const Cell& cell,
               const Standing& standing, Record& record) {
  const double total_ns = standing.total_ns;
  record.seconds = rounded(total_ns / 1e9);
  (cell.command == Command::run ? record.ns_per_update : record.ns_per_op) =
      per(total_ns, proof.work);
  if (const std::optional<double> rate =
          cell.command == Command::alloc ? os::ticks_per_second() : std::nullopt) {
    record.ticks_per_allocation =
        per(total_ns / 1e9 * *rate * static_cast<double>(cell.threads), proof.requests);
  }
  if (standing.frames) {
    record.frame_p50_ns = std::round(standing.frames->p50_ns);
    // With fewer frames, it would only be the worst.
    if (cell.loops >= 200) record.frame_p99_ns = std::round(standing.frames->p99_ns);
    record.frame_max_ns = std::ceil(standing.frames->max_ns);
  }
  if (cell.command == Command::run && !cell.is_basic())
    record.making_ns = per(outcome.making_ns, cell.loops);
  if (standing.shares) {
    record.births_share = rounded(standing.shares->births);
    record.draw_share = rounded(standing.shares->draw);
  }
  const std::array counters{&record.cycles_per_update, &record.instructions_per_update,
                            &record.cache_misses_per_update, &record.branch_misses_per_update};
  for (std::size_t i = 0; i < outcome.counters.size(); ++i)
    *counters.at(i) = per(outcome.counters[i], proof.work);
}

void remark(Record& record, const std::string& text) {
  record.note += (record.note.empty() ? "" : "; ") + text;
}

void withhold_unknowable(const os::Capabilities& system, Record& record) {
  if (!system.pinning) record.cpus.clear();
  // A slice is thousands of the clock's ticks, but a lone frame may be less than one.
  if (system.clock_tick_ns > 1 &&
      record.frame_p50_ns.value_or(INFINITY) < 10 * system.clock_tick_ns) {
    record.frame_p50_ns = record.frame_p99_ns = record.frame_max_ns = std::nullopt;
    record.births_share = record.draw_share = std::nullopt;
    remark(record, "frames too short for this system's clock");
  }
}

void add_remarks(const Case& one, Record& record) {
  if (record.peak_bytes && !record.memory_bytes)
    remark(record, "memory unknown: it holds more than it takes from malloc");
  if (one.entry->name == current_code) remark(record, "your code today");
  if (one.entry->name == by_hand) remark(record, "a rival, with no header to ship");
}

void add_ratios(const Standing& standing, const Case& one, Record& record) {
  const auto value = [](const std::optional<Ratio>& ratio) {
    return ratio ? rounded(ratio->value) : std::nullopt;
  };
  const auto put = [&](const std::optional<Ratio>& ratio, bool with_itself, auto columns) {
    if (!ratio) return;
    const Gap gap = with_itself ? Gap::tied : judge_gap(*ratio);
    columns = std::tuple(value(ratio), rounded(ratio->low()), rounded(ratio->high()),
                         gap == Gap::tied, gap == Gap::unresolved);
  };
  put(standing.to_baseline, one.is_baseline,
      std::tie(record.ratio, record.ratio_low, record.ratio_high, record.tied_with_baseline,
               record.unresolved_with_baseline));
  if (!record.build.empty()) {
    put(standing.to_first_build, one.build == 0,
        std::tie(record.build_ratio, record.build_ratio_low, record.build_ratio_high,
                 record.tied_with_first_build, record.unresolved_with_first_build));
  }
  record.swap_vector_ratio = value(standing.to_swap_vector);
  record.update_only_ratio = value(standing.to_update_only);
  record.noise_floor = value(standing.noise_floor);
  record.speed_shift = rounded(standing.speed_shift);
}

void add_conditions(const CaseOutcome& outcome, const Standing& standing,
                    std::optional<double> floor, Record& record) {
  // In the order of Doubt.
  constexpr std::array doubts{"", "too few rounds to rule out a busy host", "the host was busy",
                              "the rounds disagree, as when the host's memory is busy"};
  record.settled = standing.doubt == Doubt::none;
  record.why_unsettled = doubts.at(static_cast<std::size_t>(standing.doubt));
  record.quiet_share = rounded(standing.quiet_share);
  record.rounds = standing.samples.size();
  record.probe_floor = rounded(floor);
  record.probe_multiply_ns = rounded(standing.multiply_ns);
  for (const int cpu : outcome.cpus)
    record.cpus += (record.cpus.empty() ? "" : " ") + std::to_string(cpu);
  const auto column = [&](double Pair::* member, double scale) {
    Record::Samples rounds;
    for (const std::vector<Pair>& round : standing.samples) {
      rounds.emplace_back();
      for (const Pair& pair : round) rounds.back().push_back(pair.*member * scale);
    }
    return rounds;
  };
  record.samples_ns = column(&Pair::subject_ns, 1);
  if (standing.to_baseline) record.baseline_samples_ns = column(&Pair::baseline_ns, 1);
  if (floor) record.crowding_percent = column(&Pair::crowding, 100 / *floor);
}

}  // namespace

Record describe_case(const RunContext& context, const PlannedCell& planned, const Case& one) {
  const Sweep& sweep = *planned.sweep;
  const Build& build = context.builds[one.build];
  const os::Machine& machine = os::machine();
  Record record{.strategy = one.strategy.label,
                .baseline = sweep.baseline.label,
                .schema = results_schema,
                .label = sweep.label,
                .machine = machine.name(),
                .compiler = build.info.compiler,
                .flags = build.info.flags,
                .simd = build.info.simd,
                .cell = planned.index + 1,
                .family = one.entry->family,
                .keeps = one.entry->keeps,
                .needs = join(sweep.needs, " "),
                .memory_budget = unless_zero(sweep.memory_budget),
                .header = one.entry->header,
                .rounds = sweep.budget.exact ? sweep.budget.most_rounds : 0,
                .version = build.info.version,
                .host = machine.host,
                .os = machine.system,
                .l1d_bytes = unless_zero(machine.cache_bytes[0]),
                .l2_bytes = unless_zero(machine.cache_bytes[1]),
                .l3_bytes = unless_zero(machine.cache_bytes[2]),
                .core_kind = context.cpus.kind};
  describe_cell(planned.cell, record);
  record.catalog_name = one.entry->name;
  record.title = cell_title(record);
  record.build = build.choice.name;  // which is no part of that title
  return record;
}

std::vector<Record> summarise(const RunContext& context, const PlannedCell& planned,
                              const std::vector<CaseOutcome>& outcomes, const ProbeFloor& floor) {
  const std::vector<Standing> standings =
      analyse(*planned.sweep, planned, outcomes, quiet_limit(floor));
  std::vector<Record> records;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const Case& one = planned.cases[i];
    const CaseOutcome& outcome = outcomes[i];
    if (one.role != Role::row) continue;
    Record& record = records.emplace_back(describe_case(context, planned, one));
    record.status = status_names[static_cast<std::size_t>(outcome.status)];
    record.note = outcome.note;
    const Standing& standing = standings[i];
    record.memory_bytes = standing.memory_bytes;
    record.declaration = declaration_of(*one.entry, one.strategy.parameter, outcome.tuned_classes);
    record.link = link_for(*one.entry, one.strategy.malloc);
    if (outcome.proof) add_proof(*outcome.proof, one, planned.cell, record);
    if (!outcome.running()) continue;
    add_remarks(one, record);
    add_times(outcome, *outcome.proof, planned.cell, standing, record);
    add_ratios(standing, one, record);
    add_conditions(outcome, standing, floor.value(), record);
    withhold_unknowable(context.system, record);
    if (outcome.status != Status::ok || outcome.proof->work == 0) continue;
    record.rank = standing.place.rank;
    record.best_rank = standing.place.best_rank;
    record.qualifies = standing.qualifies;
    if (planned.cell.command == Command::run)
      record.swap_vector_qualifies = standing.swap_vector_qualifies;
    record.winner = standing.winner;
    record.tied_with_winner = standing.to_winner == Gap::tied;
    record.unresolved_with_winner = standing.to_winner == Gap::unresolved;
  }
  return records;
}

}  // namespace particlebench::bench
