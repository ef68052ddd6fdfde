// Decides each case's status from its proof pass and the reference model's.
#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "runner/passes.hpp"

namespace particlebench::bench {
namespace {

constexpr std::uint64_t most_blocks_to_search = 60000;
constexpr std::uint64_t largest_pooled_bytes = 16384;

bool near(std::uint64_t found, std::uint64_t expected) {
  return std::abs(static_cast<double>(found) - static_cast<double>(expected)) <=
         2 + 0.01 * static_cast<double>(expected);
}

CaseEnded differs(const std::string& what, std::uint64_t found, std::uint64_t expected) {
  return {Status::mismatch, with_commas(found) + " " + what + ", where the reference model has " +
                                with_commas(expected)};
}

CaseEnded judge_losses(const Case& one, const Report& proof, const Report& reference) {
  const std::string lost = proof.dropped != 0 ? with_commas(proof.dropped) + " dropped"
                                              : with_commas(proof.evicted) + " evicted";
  if (one.entry->when_full == "grows")
    return {Status::mismatch, lost + " by a container that declares that it grows"};
  const std::uint64_t needed =
      *std::max_element(reference.demand.capacity.begin(), reference.demand.capacity.end());
  const bool had_room = one.entry->parameter == "capacity" &&
                        (one.strategy.parameter == 0 || one.strategy.parameter >= needed);
  if (had_room) return {Status::mismatch, lost + " by a container that had room"};
  return {Status::lossy, lost};
}

// Throws CaseEnded, as skipped, for an allocator that cannot serve what the pattern asks for.
void require_able(const Case& one, const Demand& demand, bool named_by_user) {
  if (one.entry->one_size && !demand.one_size)
    throw CaseEnded{Status::skipped, "serves only one block size"};
  if (one.entry->one_size && demand.largest_bytes > largest_pooled_bytes) {
    throw CaseEnded{Status::skipped,
                    "reserves many blocks at a time, which suits only blocks of up to " +
                        with_commas(largest_pooled_bytes) + " bytes"};
  }
  if (one.entry->largest_block != 0 && demand.largest_bytes > one.entry->largest_block)
    throw CaseEnded{Status::skipped, "its blocks are too small for these requests"};
  if (one.entry->searches && demand.peak_held > most_blocks_to_search && !named_by_user) {
    throw CaseEnded{Status::skipped, "searches linearly, which takes too long among " +
                                         with_commas(demand.peak_held) +
                                         " blocks; name it with --allocator to run it"};
  }
}

// Fast-math changes the rounding, so there only the counts can be compared, and only roughly.
CaseEnded judge(const Case& one, const Report& proof, const Report& reference, bool fast_math) {
  if (one.entry->is_reference()) return {Status::reference, ""};
  if (!proof.fault.empty()) return {Status::mismatch, proof.fault};
  // It has had a check of its own.
  if (one.entry->name == current_code) return {Status::ok, ""};
  if (proof.dropped + proof.evicted != 0) return judge_losses(one, proof, reference);
  const auto agree = [&](std::uint64_t found, std::uint64_t expected) {
    return fast_math ? near(found, expected) : found == expected;
  };
  if (!agree(proof.objects_at_end, reference.objects_at_end))
    return differs("objects at the end", proof.objects_at_end, reference.objects_at_end);
  if (!agree(proof.work, reference.work)) return differs("updates", proof.work, reference.work);
  const bool mixed =
      one.entry->keeps_grouping() && proof.drawn_by_emitter != reference.drawn_by_emitter;
  const std::string unlike = proof.checksum != reference.checksum ? "its checksum differs"
                             : proof.sizes != reference.sizes ? "an emitter's live count differs"
                             : proof.drawn != reference.drawn ? "its vertices differ"
                             : mixed                          ? "an emitter's vertices differ"
                                                              : "";
  if (unlike.empty()) return {Status::ok, ""};
  if (fast_math) return {Status::ok, "fast-math: counts agree within 1%, checksums need not"};
  const char* const hint =
      one.entry->uses_packs ? ". If it has `simd = true`, --flags=-O0 names the field" : "";
  return {Status::mismatch, unlike + " from the reference model's" + hint};
}

// Every build must match one whose arithmetic is exact, if there is one.
const Build& reference_build(const RunContext& context) {
  return *std::ranges::min_element(context.builds, {},
                                   [](const Build& build) { return build.info.fast_math; });
}

// No container has a part in this, so whatever goes wrong is the model's fault.
Report play_reference(const CellWorkers& workers) {
  const Cell& cell = workers.planned->cell;
  const Build& build = reference_build(*workers.context);
  const auto launch = [&](Job job) {
    job.strategy.name =
        cell.command == Command::run ? plain_reference : usual_baseline(cell.command);
    return std::make_unique<WorkerHandle>(build, job, workers.planned->sweep->timeout_seconds);
  };
  const std::string model =
      cell.is_basic() ? "in the reference model: "
                      : "the model " + in_quotes(cell.model) + " fails in a plain vector: ";
  try {
    if (!cell.is_basic()) launch({.pass = Pass::trial, .cell = cell})->await_answer();
    Report forwards = workers.play_alone(*launch({.pass = Pass::reference, .cell = cell}));
    if (cell.is_basic() || build.info.fast_math) return forwards;
    const Report backwards = workers.play_alone(*launch({Pass::reference, cell, {.parameter = 1}}));
    if (backwards.checksum == forwards.checksum && backwards.drawn == forwards.drawn)
      return forwards;
    throw CaseEnded{Status::mismatch,
                    "it is not deterministic. Set every field in spawn, take random numbers only "
                    "from the Birth or the particle, and keep no state outside the particle"};
  } catch (const CaseEnded& ended) {
    throw CaseEnded{ended.status, model + ended.note};
  }
}

// If the port is wrong, no container's time says anything about the game.
void check_current(const CellWorkers& cell) {
  for (std::size_t i = 0; i < cell.outcomes.size(); ++i) {
    const Case& one = cell.case_at(i);
    if (one.entry->name != current_code || one.role != Role::row || !cell.outcomes[i].running())
      continue;
    const std::string whose = "the Current of the model " + in_quotes(cell.planned->cell.model);
    std::string fault;
    try {
      fault = cell.play_alone(*cell.launch(i, Pass::current, {})).fault;
    } catch (const CaseEnded& ended) {
      throw CaseEnded{ended.status, whose + " fails: " + ended.note};
    }
    if (!fault.empty()) throw CaseEnded{Status::mismatch, whose + " does other work: " + fault};
  }
}

}  // namespace

void prove(CellWorkers& cell) {
  const RunContext& context = *cell.context;
  for (std::size_t i = 0; i < cell.outcomes.size(); ++i) {
    if (!cell.case_at(i).skip_reason.empty())
      cell.end(i, {Status::skipped, cell.case_at(i).skip_reason});
  }
  Report reference;
  try {
    reference = play_reference(cell);
    cell.demand = reference.demand;
    check_current(cell);
  } catch (const CaseEnded& ended) {
    cell.for_each_running([&](std::size_t) { throw CaseEnded(ended); });
  }
  cell.for_each_running([&](std::size_t i) {
    const Case& one = cell.case_at(i);
    require_able(one, reference.demand, cell.planned->sweep->strategies_named);
    if (one.role != Role::row) return;
    cell.outcomes[i].making_ns = reference.making_ns;
    if (one.entry->fits_classes) cell.outcomes[i].tuned_classes = reference.demand.tuned_classes;
    const Report& proof =
        cell.outcomes[i].proof.emplace(cell.play_alone(*cell.launch(i, Pass::proof, {})));
    cell.end(i, judge(one, proof, reference, context.builds[one.build].info.fast_math));
    context.on_progress(proof_share * static_cast<double>(i) /
                        static_cast<double>(cell.outcomes.size()));
  });
}

}  // namespace particlebench::bench
