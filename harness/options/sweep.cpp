#include "options/sweep.hpp"

#include <filesystem>
#include <limits>
#include <set>

#include "catalog/lookup.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "options/limits.hpp"
#include "options/settings.hpp"
#include "workload/allocation_patterns.hpp"
#include "workload/workloads.hpp"

namespace particlebench::bench {
namespace {

using Texts = std::vector<std::string>;

Texts texts(const Settings& settings, const std::string& key, const Texts& fallback = {}) {
  const auto found = settings.values.find(key);
  return found == settings.values.end() ? fallback : found->second;
}

std::string text(const Settings& settings, const std::string& key, const std::string& fallback) {
  return texts(settings, key, {fallback}).front();
}

// A value that is named twice is measured once.
auto axis(const Texts& items, auto parse) {
  if (items.size() > limits::cases)
    throw UsageError("a list is over the limit of " + with_commas(limits::cases) + " cases");
  std::vector<decltype(parse(std::string()))> values;
  for (const std::string& item : items) {
    const auto value = parse(item);
    if (std::find(values.begin(), values.end(), value) == values.end()) values.push_back(value);
  }
  return values;
}

std::vector<std::uint64_t> counts(const Settings& settings, const std::string& key,
                                  std::uint64_t most, const Texts& fallback = {}) {
  return axis(texts(settings, key, fallback),
              [&](const std::string& item) { return parse_count(key, item, 1, most); });
}

std::vector<bool> either(const Settings& settings, const std::string& key,
                         const Texts& off_and_on) {
  return axis(texts(settings, key, {off_and_on.front()}),
              [&](const std::string& item) { return parse_choice(key, item, off_and_on) == 1; });
}

Texts every_strategy(Command command) {
  Texts names;
  for (const CatalogEntry& entry : catalog_for(command)) {
    if (!entry.only_when_named) names.emplace_back(entry.name);
    if (!entry.is_malloc()) continue;
    for (const MallocInfo& choice : mallocs)
      names.push_back(entry.name + "@" + std::string(choice.name));
  }
  return names;
}

void read_strategies(const Settings& settings, Sweep& sweep) {
  const std::string key = sweep.command == Command::run ? "strategy" : "allocator";
  sweep.strategies_named = settings.values.contains(key);
  std::map<std::string, int> times_named;
  for (const std::string& item : texts(settings, key, every_strategy(sweep.command))) {
    StrategyName& strategy = sweep.strategies.emplace_back(parse_strategy(sweep.command, item));
    if (const int times = ++times_named[strategy.label]; times > 1)
      strategy.label += "#" + std::to_string(times);
  }
  const bool has_current =
      !sweep.models.empty() && std::ranges::all_of(sweep.models, [](const std::string& model) {
        return find_model(model)->has_current;
      });
  const std::string usual(has_current ? current_code : usual_baseline(sweep.command));
  sweep.baseline = parse_strategy(
      sweep.command,
      text(settings, "baseline",
           has_current || times_named.contains(usual) ? usual : sweep.strategies.front().label));
  if (!times_named.contains(sweep.baseline.label)) sweep.strategies.push_back(sweep.baseline);
  // The ladder's first step, for a game that needs its order.
  const bool needs_order = std::ranges::count(sweep.needs, "order") != 0;
  if (has_current && needs_order && !settings.typed.contains(key) &&
      !times_named.contains("stable-vector"))
    sweep.strategies.push_back(parse_strategy(sweep.command, "stable-vector"));
  sweep.skips = settings.skips;
}

std::string checked_workload(const std::string& item) {
  if (const BuiltinWorkload* const builtin = find_builtin_workload(item))
    return std::string(builtin->name);
  std::error_code ignored;
  const Texts editors{".pex", ".plist", ".p", ".tscn", ".scn", ".prefab", ".unity"};
  if (std::ranges::count(editors, lower(as_path(item).extension().string())) != 0 ||
      std::filesystem::is_directory(as_path(item), ignored))
    throw UsageError(in_quotes(item) +
                     " is a folder or an editor's effect; import-effect makes a workload of it, "
                     "and scripts/bench does so by itself");
  if (item.find_first_of("./") != std::string::npos ||
      std::filesystem::exists(as_path(item), ignored))
    return item;
  Texts names;
  for (const BuiltinWorkload& workload : builtin_workloads()) names.emplace_back(workload.name);
  throw UsageError(unknown_name("workload", item, names));
}

void read_models(const Settings& settings, Sweep& sweep) {
  Texts names;
  Texts usual;
  for (const ModelEntry& model : models()) {
    names.push_back(model.name);
    if (has_user_models() ? !model.users_type.empty() : model.name == basic_model)
      usual.push_back(model.name);
  }
  sweep.models = axis(texts(settings, "model", usual), [&](const std::string& item) {
    return names[parse_choice("model", item, names)];
  });
  for (const std::string key : {"size", "kernel"}) {
    if (settings.values.contains(key) &&
        std::count(sweep.models.begin(), sweep.models.end(), basic_model) == 0)
      throw UsageError(key + " applies only to the model basic, and not to " +
                       in_quotes(sweep.models.front()));
  }
}

void read_scene(const Settings& settings, Sweep& sweep) {
  const auto shares = [&](const std::string& key) {
    return axis(texts(settings, key, {"0"}),
                [&](const std::string& item) { return parse_share(key, item, limits::percent); });
  };
  sweep.paused = shares("paused");
  sweep.hidden = shares("hidden");
  sweep.sort = either(settings, "sort", {"false", "true"}).front();
  sweep.render = either(settings, "render", {"false", "true"}).front() || sweep.sort ||
                 std::ranges::max(sweep.hidden) != 0;
  for (const std::string& name : sweep.models) {
    if (sweep.sort && !find_model(name)->sorts)
      throw UsageError("sort needs the model " + in_quotes(name) +
                       " to draw, and to have: static float depth(const Vertex& vertex)");
  }
}

void read_particle_axes(const Settings& settings, Sweep& sweep) {
  sweep.live = counts(settings, "live", limits::live);
  sweep.workloads = axis(texts(settings, "workload", {sweep.live.empty() ? "classic" : "steady"}),
                         checked_workload);
  if (!sweep.live.empty() &&
      std::none_of(sweep.workloads.begin(), sweep.workloads.end(), takes_live)) {
    throw UsageError("live does not apply to the workload " + in_quotes(sweep.workloads.front()) +
                     ", which sets its own rate; use steady");
  }
  sweep.dt = axis(texts(settings, "dt"), [](const std::string& item) {
    return parse_seconds("dt", item, limits::shortest_dt, limits::longest_dt);
  });
  read_models(settings, sweep);
  sweep.sizes = axis(texts(settings, "size", {"36"}), [](const std::string& item) {
    const std::uint64_t size =
        parse_count("size", item, core_particle_bytes, limits::particle_bytes);
    if (size % 4 != 0) throw UsageError("size must be a multiple of 4, not " + in_quotes(item));
    return size;
  });
  sweep.kernels = axis(texts(settings, "kernel", {"euler"}), [](const std::string& item) {
    return static_cast<KernelKind>(
        parse_choice("kernel", item, {kernel_names.begin(), kernel_names.end()}));
  });
  if (std::count(sweep.kernels.begin(), sweep.kernels.end(), KernelKind::fixed) != 0 &&
      std::count(sweep.sizes.begin(), sweep.sizes.end(), core_particle_bytes) == 0) {
    throw UsageError("the fixed kernel runs only at size 36");
  }
  sweep.instances = axis(texts(settings, "instances", {"1"}), [](const std::string& item) {
    return lower(item) == busy_name ? busy_instances
                                    : parse_count("instances", item, 1, limits::instances);
  });
  sweep.aged_heap = either(settings, "heap", {"fresh", "aged"});
  sweep.cold_cache = either(settings, "cache", {"warm", "cold"});
  read_scene(settings, sweep);
  sweep.split = either(settings, "split", {"false", "true"}).front();
  sweep.needs = axis(texts(settings, "needs"), [](const std::string& item) {
    const Texts needs{"order", "address", "handle", "grouping"};
    return needs[parse_choice("need", item, needs)];
  });
}

FrameRange parse_frames(const std::string& text) {
  const Texts ends = split(text, '-');
  if (std::ranges::count(text, '-') != 1 || text == "-")
    throw UsageError("frames must be FIRST-LAST, FIRST- or -LAST, such as 120-600, not " +
                     in_quotes(text));
  FrameRange range;
  if (!text.starts_with('-'))
    range.first = parse_count("the first frame", ends.front(), 0, FrameRange::end);
  if (!text.ends_with('-'))
    range.last = parse_count("the last frame", ends.back(), range.first, FrameRange::end);
  return range;
}

void read_allocator_axes(const Settings& settings, Sweep& sweep) {
  Texts names;
  for (const PatternInfo& info : allocation_patterns()) names.emplace_back(info.name);
  sweep.patterns = axis(texts(settings, "pattern"), [&](const std::string& item) {
    return static_cast<Pattern>(parse_choice("pattern", item, names));
  });
  sweep.counts = counts(settings, "count", limits::live);
  const bool has_trace = settings.values.contains("trace");
  const bool as_malloc =
      parse_choice("alignment", text(settings, "alignment", has_trace ? "16" : "8"), {"8", "16"}) ==
      1;
  sweep.alignment = as_malloc ? malloc_alignment : pointer_alignment;
  if (settings.values.contains("frames")) {
    if (!has_trace) throw UsageError("frames chooses a part of a --trace; a pattern has --loops");
    sweep.frames = parse_frames(text(settings, "frames", ""));
  }
  if (!has_trace) return;
  sweep.trace = text(settings, "trace", "");
  if (sweep.trace.empty()) throw UsageError("trace needs a file's name");
  if (sweep.trace.ends_with(".zst") || sweep.trace.ends_with(".gz")) {
    throw UsageError(
        in_quotes(sweep.trace) +
        " is compressed; a trace is a CSV, which import-heaptrack makes of a recording");
  }
  for (const std::string key : {"pattern", "count", "loops", "threads"}) {
    if (settings.values.contains(key))
      throw UsageError(key + " cannot be used with a trace, which is replayed as it is");
  }
}

void read_shard(const std::string& shard, Sweep& sweep) {
  if (shard.empty()) return;
  const Texts parts = split(shard, '/');
  if (parts.size() != 2)
    throw UsageError("shard must be K/N, such as 2/8, not " + in_quotes(shard));
  sweep.shards = parse_count("the N of shard K/N", parts[1], 1, limits::cases);
  sweep.shard = parse_count("the K of shard K/N", parts[0], 1, sweep.shards);
}

RoundBudget read_budget(const Settings& settings) {
  const double seconds =
      parse_seconds("max-time", text(settings, "max_time", "20"), 0.001, limits::run_seconds);
  if (settings.values.contains("rounds")) {
    const std::uint64_t rounds = counts(settings, "rounds", limits::rounds).front();
    return {.exact = true, .least_rounds = rounds, .most_rounds = rounds};
  }
  // The default leaves a slow cell enough rounds to settle. A user's limit yields only to the two
  // rounds that an interval takes.
  return {.least_rounds = counts(settings, "min_rounds", limits::rounds,
                                 {settings.values.contains("max_time") ? "2" : "7"})
                              .front(),
          .most_rounds = limits::rounds,
          .seconds = seconds};
}

// Our own tables print 2,500, and a list is written the same way.
Texts notes_on_lists(const Settings& settings) {
  Texts notes;
  for (const auto& [key, items] : settings.values) {
    const auto digits = [](const std::string& item) {
      return item.find_first_not_of("0123456789") == std::string::npos;
    };
    if (settings.from_preset && !settings.typed.contains(key)) continue;
    if (items.size() < 2 || items.front().size() > 3 || items.front().starts_with('0') ||
        !std::ranges::all_of(items, digits) ||
        !std::all_of(items.begin() + 1, items.end(),
                     [](const std::string& item) { return item.size() == 3; }))
      continue;
    Texts read;
    for (const std::string& item : items)
      read.push_back(std::to_string(to_unsigned(item).value_or(0)));
    const std::string note =
        key + " " + join(items, ",") +
        " is read as a list, since a comma separates values: " + join(read, " and ") +
        ". For one number, leave out the thousands separator: " + join(items, "");
    if (std::ranges::count(items, "000") != 0) throw UsageError(note);
    notes.push_back(note);
  }
  return notes;
}

Sweep read_sweep(Command command, const Settings& settings, const SweepFlags& flags) {
  Sweep sweep{
      .command = command, .builds = choose_builds(flags.build), .notes = notes_on_lists(settings)};
  command == Command::run ? read_particle_axes(settings, sweep)
                          : read_allocator_axes(settings, sweep);
  read_strategies(settings, sweep);
  sweep.loops = counts(settings, "loops", limits::frames);
  sweep.threads = counts(settings, "threads", limits::threads);
  if (settings.values.contains("memory_budget"))
    sweep.memory_budget = parse_bytes("memory-budget", text(settings, "memory_budget", ""));
  sweep.budget = read_budget(settings);
  sweep.seed = parse_count("seed", text(settings, "seed", std::to_string(default_seed)), 0,
                           std::numeric_limits<std::uint64_t>::max());
  sweep.timeout_seconds =
      parse_seconds("timeout", text(settings, "timeout", "60"), 0.001, limits::run_seconds);
  sweep.label = text(settings, "label", "");
  if (!is_utf8(sweep.label)) throw UsageError("label must be UTF-8 text");
  if (sweep.label.size() > limits::label_bytes)
    throw UsageError("label is over the limit of " + with_commas(limits::label_bytes) + " bytes");
  sweep.out = text(settings, "out", "");
  read_shard(flags.shard.empty() ? settings.shard : flags.shard, sweep);
  return sweep;
}

}  // namespace

Sweep make_sweep(Command command, const SweepFlags& flags) {
  const std::vector<Settings> all = gather_settings(command, flags);
  try {
    std::vector<Sweep> parts;
    std::set<std::string> notes;
    for (const Settings& settings : all) {
      const Sweep& part = parts.emplace_back(read_sweep(command, settings, flags));
      notes.insert(part.notes.begin(), part.notes.end());
      if (all.size() > 1 && !part.trace.empty())
        throw UsageError("a trace cannot be one of several sweeps");
    }
    Sweep whole = parts.front();
    whole.notes.assign(notes.begin(), notes.end());
    whole.settings_json = to_config(all);
    if (parts.size() > 1) whole.parts = std::move(parts);
    return whole;
  } catch (const UsageError& error) {
    if (flags.config.empty()) throw;
    throw UsageError(printable(flags.config) + (flags.settings.empty() ? ": " : " or the flags: ") +
                     error.what());
  }
}

}  // namespace particlebench::bench
