#include "plan/plan.hpp"

#include <algorithm>
#include <span>
#include <tuple>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "options/limits.hpp"
#include "os/system_memory.hpp"

namespace particlebench::bench {
namespace {

constexpr std::size_t most_workers = 256;  // each takes two of the usual 1,024 descriptors

std::string why_unfit(const Cell& cell, const CatalogEntry& entry) {
  const ModelEntry& model = *find_model(cell.model);
  if (entry.pooled && !entry.keeps_grouping()) {
    if (model.has_emitters) return "its kernel cannot tell one emitter from another";
    if (cell.steps_differ() || cell.sort) return "it cannot pause, hide or sort one emitter";
  }
  if (entry.pooled && model.one_array) return "the model has one array already";
  if (entry.name == current_code) return model.has_current ? "" : "the model has no Current";
  if (!entry.models.empty() && std::ranges::count(split(entry.models, ' '), model.name) == 0)
    return "written only for the models " + join(split(entry.models, ' '), " and ");
  if (entry.ignores_alignment && model.overaligned)
    return "cannot hold a particle with this alignment";
  const bool is_allocators_list =
      entry.name.ends_with("-list") &&
      find_strategy(Command::alloc, entry.name.substr(0, entry.name.size() - 5)) != nullptr;
  if (entry.family == users_family && is_allocators_list && !model.users_type.empty())
    return "your allocator's list runs only with the built-in models";
  return "";
}

std::string why_skipped(const Sweep& sweep, const PlannedCell& planned, const CatalogEntry& entry) {
  if (!entry.package.empty()) return "install " + entry.package + " and rebuild";
  if (sweep.command == Command::run) {
    if (std::string reason = why_unfit(planned.cell, entry); !reason.empty()) return reason;
  }
  if (sweep.command == Command::alloc && planned.cell.threads > 1 && !entry.threaded)
    return "not thread-safe";
  if (entry.per_frame && !planned.outlives_frames.empty())
    return "frees only at a frame's end, and " + planned.outlives_frames;
  for (const SkipRule& rule : sweep.skips) {
    const bool named = std::find(rule.strategies.begin(), rule.strategies.end(), entry.name) !=
                       rule.strategies.end();
    if (named && planned.cell.live * planned.cell.instances > rule.above_live) {
      return "left out above " + with_commas(rule.above_live) +
             " live, where it is far slower; name it with --strategy to run it";
    }
  }
  return "";
}

std::vector<Case> cases_of(const Sweep& sweep, const PlannedCell& planned) {
  std::vector<Case> cases;
  const auto add = [&](const StrategyName& strategy, Role role, std::size_t build) {
    const CatalogEntry* const entry = find_strategy(sweep.command, strategy.name);
    cases.push_back({.strategy = strategy,
                     .entry = entry,
                     .role = role,
                     .build = build,
                     .is_baseline = role == Role::row && strategy.label == sweep.baseline.label,
                     .skip_reason = why_skipped(sweep, planned, *entry)});
  };
  for (std::size_t build = 0; build < sweep.builds.size(); ++build) {
    for (const StrategyName& strategy : sweep.strategies) add(strategy, Role::row, build);
    const std::string vector(usual_baseline(Command::run));
    if (sweep.command == Command::run &&
        std::ranges::count(sweep.strategies, vector, &StrategyName::label) == 0)
      add({.label = vector, .name = vector}, Role::yardstick, build);
  }
  add(sweep.baseline, Role::control, 0);
  return cases;
}

// Shorter than the longest, if that would leave too few to pair.
std::uint64_t frames_per_slice(const PlannedCell& planned) {
  // Every cold frame starts alike, so each can be paired and probed by itself.
  if (planned.cell.displaced_bytes != 0) return 1;
  const double frame_ns = planned.cost.frame_ns + planned.cost.between_ns / 4;
  const double frames = std::clamp(static_cast<double>(planned.cell.loops) / 16,
                                   longest_slice_ns / 4 / frame_ns, longest_slice_ns / frame_ns);
  return std::max(planned.fewest_slice_frames(),
                  static_cast<std::uint64_t>(std::min(frames, 65536.0)));
}

double bytes_reserved_up_front(const Cell& cell, const Case& one) {
  const CatalogEntry& info = *one.entry;
  const std::uint64_t unit = info.parameter.ends_with("bytes") ? 1 : cell.particle_bytes + 28;
  const std::uint64_t units = std::max(info.first_blocks, one.strategy.parameter);
  return static_cast<double>(units * unit) *
         static_cast<double>(std::max<std::size_t>(cell.containers(), 1));
}

void fit_in_memory(PlannedCell& planned, double available) {
  double reserved = 0;
  std::string reserver;
  for (const Case& one : planned.cases) {
    const double bytes = one.skip_reason.empty() ? bytes_reserved_up_front(planned.cell, one) : 0;
    if (bytes > reserved) reserver = one.strategy.label;
    reserved = std::max(reserved, bytes);
  }
  const double worker_bytes = planned.cost.worker_bytes + reserved;
  const double needed = worker_bytes * frame_pass_replicas;
  if (needed > available) {
    const std::string cause = reserved > planned.cost.worker_bytes
                                  ? ", mostly for what " + in_quotes(reserver) + " reserves"
                                  : "";
    throw UsageError("a cell of " + in_quotes(planned.cell.workload.name) + " would need about " +
                     human_bytes(needed) + " of memory, over the limit of " +
                     human_bytes(available) + " that is available" + cause);
  }
  planned.most_workers = std::min(most_workers, static_cast<std::size_t>(available / worker_bytes));
}

double estimate_seconds(const Sweep& sweep, const PlannedCell& planned) {
  constexpr double process_start_ns = 3e6;
  // The typical strategy is slower than the plain one, and more so once it outgrows the caches.
  const double slowdown = planned.cost.worker_bytes > 64e6 ? 3 : 1.7;
  const auto frames = static_cast<double>(planned.cell.warmup + planned.cell.loops);
  const double pass_ns = process_start_ns + frames * planned.cost.frame_ns * slowdown +
                         static_cast<double>(planned.cell.loops) * planned.cost.between_ns;
  double round_seconds = 0;
  double other_seconds = pass_ns / 1e9;
  for (const Case& one : planned.cases) {
    if (!one.skip_reason.empty()) continue;
    round_seconds += pass_ns / 1e9;
    if (one.role == Role::row)
      other_seconds += (1 + frame_pass_replicas + (sweep.split ? 2 : 0)) * pass_ns / 1e9;
  }
  const RoundBudget& budget = sweep.budget;
  constexpr double usual_rounds = 20;
  return other_seconds + std::max(static_cast<double>(budget.least_rounds) * round_seconds,
                                  std::min(budget.seconds, usual_rounds * round_seconds));
}

auto axes_of(const Cell& cell) {
  return std::tuple(cell.workload.name, cell.seed, cell.loops, cell.threads, cell.model, cell.dt,
                    cell.live, cell.particle_bytes, cell.kernel, cell.instances, cell.aged_heap,
                    cell.displaced_bytes, cell.render, cell.count, cell.sort, cell.paused,
                    cell.hidden);
}

// A cell that an earlier part has too is measured once.
std::vector<PlannedCell> cells_of(const Sweep& whole, const CompiledTrace* trace) {
  std::vector<PlannedCell> cells;
  std::set<decltype(axes_of(Cell{}))> seen;
  std::size_t cases = 0;
  for (const Sweep& sweep : whole.parts.empty() ? std::span(&whole, 1) : std::span(whole.parts)) {
    for (PlannedCell& planned :
         sweep.command == Command::run ? particle_cells(sweep) : allocator_cells(sweep, trace)) {
      if (!seen.insert(axes_of(planned.cell)).second) continue;
      planned.sweep = &sweep;
      cells.push_back(std::move(planned));
      cases += sweep.strategies.size() * sweep.builds.size();
    }
    if (cases > limits::cases)
      throw UsageError("the sweep has " + with_commas(cases) + " cases, over the limit of " +
                       with_commas(limits::cases));
  }
  return cells;
}

}  // namespace

std::size_t PlannedCell::anchor() const {
  return static_cast<std::size_t>(std::ranges::find(cases, true, &Case::is_baseline) -
                                  cases.begin());
}

std::size_t Plan::rows() const {
  std::size_t rows = 0;
  for (const PlannedCell& planned : cells) {
    for (const Case& one : planned.cases) rows += one.role == Role::row ? 1 : 0;
  }
  return rows;
}

std::set<std::string> Plan::case_names(bool timed) const {
  std::set<std::string> names;
  for (const PlannedCell& planned : cells) {
    const Cell& cell = planned.cell;
    names.insert(case_name(
        cell, cell.command == Command::run ? plain_reference : usual_baseline(cell.command)));
    for (const Case& one : planned.cases) {
      if (one.skip_reason.empty() && (timed || one.role == Role::row))
        names.insert(case_name(cell, one.strategy.name));
    }
  }
  return names;
}

double Plan::estimated_seconds() const {
  double seconds = 0;
  for (const PlannedCell& planned : cells) seconds += planned.estimated_seconds;
  return seconds;
}

Plan make_plan(const Sweep& sweep) {
  Plan plan;
  if (!sweep.trace.empty()) plan.trace = compile_trace(sweep.trace, sweep.frames);
  std::vector<PlannedCell> cells = cells_of(sweep, plan.trace.get());
  const double available = 0.9 * static_cast<double>(os::available_memory());
  for (std::size_t index = sweep.shard - 1; index < cells.size(); index += sweep.shards) {
    PlannedCell& planned = plan.cells.emplace_back(std::move(cells[index]));
    planned.index = index;
    if (planned.cell.warmup + planned.cell.loops > limits::frames + limits::life_frames) {
      throw UsageError(in_quotes(planned.cell.workload.name) + " needs " +
                       with_commas(planned.cell.warmup + planned.cell.loops) +
                       " frames, over the limit of " + with_commas(limits::frames));
    }
    planned.cases = cases_of(*planned.sweep, planned);
    planned.slice_frames = frames_per_slice(planned);
    fit_in_memory(planned, available);
    planned.estimated_seconds = estimate_seconds(*planned.sweep, planned);
  }
  if (plan.estimated_seconds() > limits::run_seconds) {
    throw UsageError("the sweep would take about " + human_time(plan.estimated_seconds()) +
                     ", over the limit of " + human_time(limits::run_seconds) +
                     "; make it smaller, or split it with --shard");
  }
  return plan;
}

}  // namespace particlebench::bench
