#include "report/summarise.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "catalog/lookup.hpp"
#include "os/machine.hpp"
#include "support/text.hpp"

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
    return;
  }
  record.command = "run";
  record.dt = cell.dt;
  record.live = unless_zero(cell.live);
  record.particle_bytes = cell.particle_bytes;
  record.kernel = kernel_names[static_cast<std::size_t>(cell.kernel)];
  record.instances = cell.instances;
  record.heap = cell.aged_heap ? "aged" : "fresh";
  record.cache = cell.displaced_bytes != 0 ? "cold" : "warm";
  record.render = cell.render ? 1 : 0;
}

void add_proof(const Report& proof, const Case& one, const Cell& cell, Record& record) {
  (cell.command == Command::run ? record.updates : record.operations) = proof.work;
  record.malloc = proof.malloc_library;
  if (one.entry->info.reference) return;
  record.objects_at_end = proof.objects_at_end;
  record.peak_live = proof.peak_live;
  record.checksum = hexadecimal(proof.checksum);
  record.peak_bytes = proof.peak_bytes;
  record.bytes_per_live = per(proof.peak_bytes, proof.peak_live);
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
  record.upstream_share = rounded(proof.upstream_share);
  for (const std::uint64_t bytes : proof.held_after_unload) {
    record.held_after_unload +=
        (record.held_after_unload.empty() ? "" : " / ") + std::to_string(bytes);
  }
  if (cell.pattern == Pattern::levels && record.note.empty() &&
      record.memory_bytes() > level_budget_bytes) {
    record.note = "over the 64 MiB budget";
  }
}

void add_times(const CaseOutcome& outcome, const Report& proof, const Cell& cell, double total_ns,
               Record& record) {
  record.seconds = rounded(total_ns / 1e9);
  (cell.command == Command::run ? record.ns_per_update : record.ns_per_op) =
      per(total_ns, proof.work);
  if (const std::optional<double> rate =
          cell.command == Command::alloc ? os::ticks_per_second() : std::nullopt) {
    record.ticks_per_allocation =
        per(total_ns / 1e9 * *rate * static_cast<double>(cell.threads), proof.requests);
  }
  if (outcome.frames) {
    record.frame_p50_ns = std::round(outcome.frames->p50_ns);
    record.frame_p99_ns = std::round(outcome.frames->p99_ns);
    record.frame_max_ns = std::round(outcome.frames->max_ns);
  }
  const std::array counters{&record.cycles_per_update, &record.instructions_per_update,
                            &record.cache_misses_per_update, &record.branch_misses_per_update};
  for (std::size_t i = 0; i < outcome.counters.size(); ++i)
    *counters.at(i) = per(outcome.counters[i], proof.work);
  record.samples_ns = outcome.samples;
}

// Compares any two cases of a cell, even if they ran in different groups.
class Comparer {
 public:
  Comparer(const PlannedCell& planned, const std::vector<CaseOutcome>& outcomes)
      : cases_(&planned.cases), outcomes_(&outcomes) {}

  // The first that matches, if it was timed.
  const CaseOutcome* find(auto matches) const {
    const auto found = std::find_if(cases_->begin(), cases_->end(), matches);
    if (found == cases_->end()) return nullptr;
    const CaseOutcome& outcome = (*outcomes_)[static_cast<std::size_t>(found - cases_->begin())];
    return outcome.running() ? &outcome : nullptr;
  }

  const CaseOutcome* named(const std::string& label, std::size_t build) const {
    return find([&](const Case& one) { return one.strategy.label == label && one.build == build; });
  }

  // What `other` would have taken in the subject's turns. Groups are joined through the anchor.
  static Samples beside(const CaseOutcome& subject, const CaseOutcome& other) {
    Samples samples = other.samples;
    if (subject.anchor_samples.empty() || other.anchor_samples.empty()) return samples;
    for (std::size_t round = 0; round < samples.size(); ++round) {
      for (std::size_t slice = 0; slice < samples[round].size(); ++slice) {
        samples[round][slice] *=
            subject.anchor_samples[round][slice] / other.anchor_samples[round][slice];
      }
    }
    return samples;
  }

  static void put(const CaseOutcome& subject, const CaseOutcome* other, Record::Real& value,
                  Record::Real* low = nullptr, Record::Real* high = nullptr) {
    if (other == nullptr) return;
    const Ratio ratio = estimate_ratio(subject.samples, beside(subject, *other));
    value = rounded(ratio.value);
    if (low != nullptr) *low = rounded(ratio.low);
    if (high != nullptr) *high = rounded(ratio.high);
  }

 private:
  const std::vector<Case>* cases_;
  const std::vector<CaseOutcome>* outcomes_;
};

void add_comparisons(const Comparer& cases, const Case& one, const CaseOutcome& outcome,
                     const Cell& cell, Record& record) {
  const CaseOutcome* const anchor = cases.named(record.baseline, 0);
  const CaseOutcome* const baseline = cases.named(record.baseline, one.build);
  // A paired ratio is far steadier than a time, so every time is the anchor's times its ratio.
  const double total_ns = anchor != nullptr
                              ? typical_total(anchor->samples) *
                                    estimate_ratio(outcome.samples, outcome.anchor_samples).value
                              : typical_total(outcome.samples);
  if (outcome.proof) add_times(outcome, *outcome.proof, cell, total_ns, record);
  Comparer::put(outcome, baseline, record.ratio, &record.ratio_low, &record.ratio_high);
  if (baseline != nullptr) record.baseline_samples_ns = Comparer::beside(outcome, *baseline);
  Comparer::put(outcome, cases.named("swap-vector", one.build), record.swap_vector_ratio);
  Comparer::put(outcome, cases.named("update-only", one.build), record.update_only_ratio);
  if (!record.build.empty()) {
    Comparer::put(outcome, cases.named(record.strategy, 0), record.build_ratio,
                  &record.build_ratio_low, &record.build_ratio_high);
  }
  if (const CaseOutcome* const twin =
          cases.find([](const Case& other) { return other.role == Role::twin; })) {
    Comparer::put(*twin, anchor, record.noise_floor);
  }
  record.speed_shift = rounded(speed_shift((anchor != nullptr ? *anchor : outcome).samples));
}

bool qualifies(const Sweep& sweep, const Record& record) {
  const auto kept = [&](const std::string& need) {
    return record.keeps.find(need) != std::string::npos;
  };
  const bool fits = sweep.memory_budget == 0 ||
                    record.memory_bytes().value_or(sweep.memory_budget + 1) <= sweep.memory_budget;
  return fits && std::all_of(sweep.needs.begin(), sweep.needs.end(), kept);
}

// Within each build. A strategy that ties with the leader of a rank shares it.
void assign_ranks(std::vector<Record>& records) {
  std::vector<Record*> ranked;
  for (Record& record : records) {
    if (record.status == "ok") ranked.push_back(&record);
  }
  std::stable_sort(ranked.begin(), ranked.end(), [](const Record* a, const Record* b) {
    return std::pair(a->build, a->speed().value) < std::pair(b->build, b->speed().value);
  });
  const Record* leader = nullptr;
  std::uint64_t place = 0;
  for (Record* const record : ranked) {
    const bool same_build = leader != nullptr && leader->build == record->build;
    place = same_build ? place + 1 : 1;
    if (!same_build || !tied(leader->speed(), record->speed())) leader = record;
    record->rank = leader == record ? place : leader->rank;
  }
}

}  // namespace

Record describe_case(const RunContext& context, const PlannedCell& planned, const Case& one) {
  const Sweep& sweep = *context.sweep;
  const Build& build = context.builds[one.build];
  const os::Machine& machine = os::machine();
  Record record{.schema = results_schema,
                .label = sweep.label,
                .machine = machine.name(),
                .compiler = build.info.compiler,
                .flags = build.info.flags,
                .simd = build.info.simd,
                .build = build.choice.name,
                .cell = planned.index + 1,
                .strategy = one.strategy.label,
                .baseline = sweep.baseline.label,
                .family = std::string(one.entry->info.family),
                .keeps = kept_traits(one.entry->traits),
                .needs = join(sweep.needs, " "),
                .memory_budget = unless_zero(sweep.memory_budget),
                .header = std::string(one.entry->info.header),
                .rounds = sweep.rounds,
                .version = build.info.version,
                .host = machine.host,
                .os = machine.system,
                .l1d_bytes = unless_zero(machine.cache_bytes[0]),
                .l2_bytes = unless_zero(machine.cache_bytes[1]),
                .l3_bytes = unless_zero(machine.cache_bytes[2])};
  describe_cell(planned.cell, record);
  return record;
}

std::vector<Record> summarise(const RunContext& context, const PlannedCell& planned,
                              const std::vector<CaseOutcome>& outcomes) {
  const Comparer cases(planned, outcomes);
  std::vector<Record> records;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const Case& one = planned.cases[i];
    const CaseOutcome& outcome = outcomes[i];
    if (one.role != Role::row) continue;
    Record& record = records.emplace_back(describe_case(context, planned, one));
    record.status = status_names[static_cast<std::size_t>(outcome.status)];
    record.note = outcome.note;
    if (outcome.proof) add_proof(*outcome.proof, one, planned.cell, record);
    if (outcome.running()) add_comparisons(cases, one, outcome, planned.cell, record);
    if (outcome.status == Status::ok) record.qualifies = qualifies(*context.sweep, record) ? 1 : 0;
  }
  assign_ranks(records);
  return records;
}

}  // namespace particlebench::bench
