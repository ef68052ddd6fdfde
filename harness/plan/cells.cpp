#include "plan/plan.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "options/limits.hpp"
#include "os/machine.hpp"
#include "workload/disturbance.hpp"
#include "workload/workloads.hpp"

namespace particlebench::bench {
namespace {

constexpr double mebibyte = 1 << 20;
constexpr double process_bytes = 8 * mebibyte;
constexpr std::uint64_t classic_loops = 10000;
constexpr double busy_particles = 10000;
constexpr double pass_ns = 15e6;  // what a default --loops aims at, for a fast plain strategy

// Replaces each cell with one copy for each value, which `apply` sets or is the member for.
template <class Value>
void multiply(std::vector<Cell>& cells, const std::vector<Value>& values, auto apply) {
  if (cells.size() * values.size() > limits::cases) {
    throw UsageError("the sweep is over the limit of " + with_commas(limits::cases) + " cases");
  }
  std::vector<Cell> product;
  for (const Cell& cell : cells) {
    for (const Value& value : values) {
      if constexpr (std::is_member_pointer_v<decltype(apply)>) {
        product.emplace_back(cell).*apply = value;
      } else {
        apply(product.emplace_back(cell), value);
      }
    }
  }
  cells = std::move(product);
}

template <class Value>
std::vector<Value> given_or(const std::vector<Value>& given, const std::vector<Value>& fallback) {
  return given.empty() ? fallback : given;
}

// The last-level cache, within limits: a server's is shared, and far more than a game's frame uses.
std::uint64_t bytes_to_displace() {
  const auto& caches = os::machine().cache_bytes;
  return std::clamp<std::uint64_t>(std::max(2 * caches[1], caches[2]), 8 << 20, 32 << 20);
}

std::uint64_t frames_in(double seconds, double dt) {
  return static_cast<std::uint64_t>(std::ceil(seconds / dt));
}

CellCost particle_cost(const Cell& cell) {
  Population each = estimate_population(cell.workload, cell.dt);
  if (cell.workload.starts_empty && cell.loops != 0 && cell.workload.period_seconds() == 0) {
    each.mean = std::min(each.mean, each.spawns_per_frame * static_cast<double>(cell.loops));
  }
  const auto instances = static_cast<double>(cell.instances);
  const auto bytes = static_cast<double>(cell.particle_bytes);
  const auto containers = static_cast<double>(cell.emitters());
  const double basic_ns = 1.3 + (cell.render ? 1 : 0) + (cell.sort ? 2 : 0) +
                          (bytes - 36) / (cell.kernel == KernelKind::full ? 20 : 300);
  const double update_ns = cell.is_basic() ? basic_ns : 6 * basic_ns;  // a guess from `sprite`
  const double spawns = instances * each.spawns_per_frame;
  const double live = instances * each.peak;
  return {
      .frame_ns = instances * each.mean * update_ns + spawns * (10 + bytes / 8) + containers * 10,
      .between_ns = containers * 20 + spawns * 15 + (cell.aged_heap ? 3000 : 0) +
                    static_cast<double>(cell.displaced_bytes) / 32,
      .live = live,
      // A vector holds three times its contents while it grows, and a pool has a first chunk.
      .worker_bytes = process_bytes + 3 * live * (bytes + 24) + containers * 64 * (bytes + 256) +
                      static_cast<double>(cell.displaced_bytes) +
                      (cell.aged_heap ? AgedHeap::bytes_for(live) : 0)};
}

// Long enough to time, and a whole number of cycles for an effect that repeats.
std::uint64_t default_loops(const Cell& cell) {
  const CellCost cost = particle_cost(cell);
  const auto affordable =
      static_cast<std::uint64_t>(std::min(pass_ns / cost.frame_ns, 4 * pass_ns / cost.between_ns));
  if (cell.workload.name == "classic" && cell.instances == 1 && !cell.disturbed())
    return classic_loops;
  const std::uint64_t ramp =
      cell.workload.starts_empty ? frames_in(cell.workload.settling_seconds(), cell.dt) : 0;
  const std::uint64_t loops = std::max(ramp, std::clamp<std::uint64_t>(affordable, 48, 100000));
  const std::uint64_t period = frames_in(cell.workload.period_seconds(), cell.dt);
  if (period == 0 || cell.instances > 1) return loops;
  return (loops + period - 1) / period * period;
}

void finish_particle_cell(Cell& cell) {
  if (cell.instances == busy_instances) {
    const double each = std::max(1.0, estimate_population(cell.workload, cell.dt).mean);
    cell.instances =
        std::clamp<std::uint64_t>(std::llround(busy_particles / each), 1, limits::instances);
  }
  for (const Emitter& emitter : cell.workload.emitters) {
    if (frames_in(emitter.life.longest(), cell.dt) > limits::life_frames) {
      throw UsageError("at dt " + shortest(cell.dt) + ", a lifespan of " +
                       in_quotes(cell.workload.name) + " is over the limit of " +
                       with_commas(limits::life_frames) + " frames");
    }
  }
  if (!cell.workload.starts_empty) {
    const double staggered = cell.instances > 1 ? cell.workload.period_seconds() : 0;
    // A game's lists go on scattering, and slowing, for about two lifetimes after they are full.
    const double lifetimes = find_model(cell.model)->has_current ? 3 : 1;
    cell.warmup = frames_in(
        lifetimes * cell.workload.settling_seconds() / (1 - cell.paused) + staggered, cell.dt);
  }
  if (cell.loops == 0) cell.loops = default_loops(cell);
}

// Size and kernel are the basic model's own axes, so any other model takes one cell.
void add_models(std::vector<Cell>& cells, const Sweep& sweep) {
  const std::vector<Cell> basic = std::exchange(cells, {});
  for (const std::string& name : sweep.models) {
    if (name == basic_model) {
      cells.insert(cells.end(), basic.begin(), basic.end());
      continue;
    }
    Cell& cell = cells.emplace_back(basic.front());
    cell.model = name;
    cell.kernel = KernelKind::euler;
    cell.particle_bytes = find_model(name)->particle_bytes;
    cell.one_array = find_model(name)->one_array;
    cell.render = sweep.render && find_model(name)->draws;
  }
}

std::vector<Cell> cells_of_workload(const Sweep& sweep, const std::string& name) {
  const BuiltinWorkload* const builtin = find_builtin_workload(name);
  const bool classic = builtin != nullptr && builtin->name == "classic";
  std::vector<Cell> cells{{.seed = sweep.seed, .render = sweep.render, .sort = sweep.sort}};
  if (builtin == nullptr) cells.front().workload = read_workload_file(name);

  multiply(cells, sweep.kernels, &Cell::kernel);
  multiply(cells, sweep.sizes, &Cell::particle_bytes);
  std::erase_if(cells, [](const Cell& cell) {
    return cell.kernel == KernelKind::fixed && cell.particle_bytes != core_particle_bytes;
  });
  add_models(cells, sweep);
  // One array cannot leave an emitter out.
  multiply(cells, sweep.paused,
           [](Cell& cell, double share) { cell.paused = cell.one_array ? 0 : share; });
  multiply(cells, sweep.hidden, [](Cell& cell, double share) {
    cell.hidden = cell.render && !cell.one_array ? share : 0;
  });
  multiply(cells, sweep.aged_heap, &Cell::aged_heap);
  multiply(cells, sweep.cold_cache,
           [](Cell& cell, bool cold) { cell.displaced_bytes = cold ? bytes_to_displace() : 0; });
  multiply(cells, given_or(sweep.threads, {1}), &Cell::threads);
  multiply(cells, sweep.instances, &Cell::instances);
  if (builtin != nullptr && builtin->default_live != 0) {
    multiply(cells, given_or(sweep.live, {builtin->default_live}), &Cell::live);
  }
  multiply(cells, given_or(sweep.loops, {0}), &Cell::loops);
  const std::vector<double> default_dt =
      classic ? std::vector{0.1, 0.01, 0.005, 0.001} : std::vector{1.0 / 60};
  multiply(cells, given_or(sweep.dt, default_dt), [&](Cell& cell, double dt) {
    cell.dt = dt;
    if (builtin != nullptr) cell.workload = builtin->make(cell.live, dt);
    finish_particle_cell(cell);
  });
  return cells;
}

std::vector<std::uint64_t> threads_for(const Sweep& sweep, const PatternInfo& info) {
  if (info.pattern == Pattern::levels) return {1};
  if (info.pattern != Pattern::producer_consumer) return given_or(sweep.threads, {1});
  std::vector<std::uint64_t> pairs = given_or(sweep.threads, {2});
  std::erase_if(pairs, [](std::uint64_t threads) { return threads % 2 != 0; });
  if (pairs.empty() && !sweep.patterns.empty())
    throw UsageError("producer-consumer needs an even number of --threads");
  return pairs;
}

std::vector<Pattern> patterns_of(const Sweep& sweep) {
  if (sweep.threads.empty())
    return given_or(sweep.patterns, {Pattern::engine, Pattern::bulk, Pattern::churn, Pattern::mixed,
                                     Pattern::levels, Pattern::frame});
  return given_or(sweep.patterns, {Pattern::mixed, Pattern::producer_consumer});
}

void require_flags_used(const Sweep& sweep, const std::vector<PlannedCell>& cells) {
  const auto none = [&](auto uses) { return std::none_of(cells.begin(), cells.end(), uses); };
  const auto refuse = [&](const std::string& flag) {
    throw UsageError(flag + " does not apply to the pattern " +
                     in_quotes(cells.front().cell.workload.name));
  };
  if (!sweep.counts.empty() && none([](const PlannedCell& one) { return one.cell.count != 0; }))
    refuse("count");
  if (std::ranges::any_of(sweep.threads, [](std::uint64_t threads) { return threads > 1; }) &&
      none([](const PlannedCell& one) { return one.cell.threads > 1; }))
    refuse("threads");
}

PlannedCell plan_allocator_cell(Cell cell, const PatternShape& shape) {
  cell.warmup = shape.warmup_frames;
  if (cell.loops == 0) cell.loops = shape.default_frames;
  const double op_ns = shape.peak_bytes > 4 * mebibyte ? 40 : 6;
  const bool outlives = cell.pattern != Pattern::frame && cell.pattern != Pattern::trace;
  return {.cell = std::move(cell),
          .cost = {.frame_ns = shape.ops_per_frame * op_ns,
                   .between_ns = shape.ops_per_frame * 3,
                   .worker_bytes = 4 * process_bytes + 3 * shape.peak_bytes},
          .outlives_frames = outlives ? "this pattern's blocks live longer" : ""};
}

}  // namespace

std::vector<PlannedCell> particle_cells(const Sweep& sweep) {
  std::vector<PlannedCell> planned;
  std::vector<std::string> names;
  for (const std::string& source : sweep.workloads) {
    std::vector<Cell> cells = cells_of_workload(sweep, source);
    // Two files may give the same name, and a row must still say which it is.
    const std::string name = cells.front().workload.name;
    const auto earlier = std::count(names.begin(), names.end(), name);
    names.push_back(name);
    for (Cell& cell : cells) {
      if (earlier != 0) cell.workload.name += "#" + std::to_string(earlier + 1);
      planned.push_back({.cell = cell, .cost = particle_cost(cell)});
    }
  }
  return planned;
}

std::vector<PlannedCell> allocator_cells(const Sweep& sweep, const CompiledTrace* trace) {
  const Cell first{.command = Command::alloc, .seed = sweep.seed, .alignment = sweep.alignment};
  if (trace != nullptr) {
    Cell cell = first;
    cell.pattern = Pattern::trace;
    cell.workload.name = as_path(sweep.trace).filename().string() + sweep.frames.words();
    cell.compiled_trace = trace->file.path();
    const double ops_per_frame =
        static_cast<double>(trace->operations) / static_cast<double>(trace->frames);
    PlannedCell planned =
        plan_allocator_cell(cell, {trace->untimed_frames, trace->frames, ops_per_frame,
                                   static_cast<double>(trace->peak_bytes)});
    if (const std::optional<std::uint64_t> frame = trace->first_outlived_frame)
      planned.outlives_frames =
          "a block outlives frame " + std::to_string(*frame) + " of the trace";
    return {planned};
  }
  std::vector<PlannedCell> planned;
  for (const Pattern pattern : patterns_of(sweep)) {
    const PatternInfo& info = allocation_patterns()[static_cast<std::size_t>(pattern)];
    std::vector<Cell> cells{first};
    cells.front().pattern = pattern;
    cells.front().workload.name = info.name;
    multiply(cells, threads_for(sweep, info), &Cell::threads);
    if (info.default_count != 0) {
      multiply(cells, given_or(sweep.counts, {info.default_count}), &Cell::count);
    }
    multiply(cells, given_or(sweep.loops, {0}), &Cell::loops);
    for (const Cell& cell : cells)
      planned.push_back(plan_allocator_cell(cell, pattern_shape(cell)));
  }
  require_flags_used(sweep, planned);
  return planned;
}

}  // namespace particlebench::bench
