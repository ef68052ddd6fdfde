#include "workload/workloads.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/user_file.hpp"

namespace particlebench::bench {
namespace {

constexpr Range article_lifespans{0, 5};

// Emits at the rate that leaves `live` particles after each frame.
Emitter holding(double live, Range life, double dt) {
  double frames_survived = 0;
  // NOLINTNEXTLINE(bugprone-float-loop-counter): whole numbers are exact
  for (double frame = 1; frame * dt < life.high; ++frame) {
    frames_survived +=
        frame * dt < life.low ? 1 : (life.high - frame * dt) / (life.high - life.low);
  }
  if (frames_survived == 0) {
    throw UsageError("no particle of this workload survives a frame of dt " + shortest(dt) +
                     ": the longest lifespan is " + shortest(life.high) + " s");
  }
  const double rate = live / frames_survived / dt;
  return {.rate = {rate, rate}, .life = {.range = life}};
}

Emitter classic(double /*live*/, double dt) {
  return {.rate = {1 / dt, 1 / dt}, .life = {.range = article_lifespans}};
}
Emitter steady(double live, double dt) { return holding(live, article_lifespans, dt); }
// Just under 2 s, so that no common frame length ends exactly on it.
Emitter fountain(double live, double dt) { return holding(live, {1.9995, 1.9995}, dt); }
Emitter sparks(double live, double dt) { return holding(live, {0.02, 0.12}, dt); }

Emitter explosions(double live, double /*dt*/) {
  return {.bursts = {{.time = 0, .count = {std::ceil(0.8 * live), std::ceil(1.2 * live)}}},
          .life = {.range = {0.3, 1.2}},
          .endless = false};
}

Emitter waves(double live, double dt) {
  Emitter emitter = holding(live, {0.5, 1.5}, dt);
  emitter.rate_curve = {{0, 0.01}, {0.1, 1}, {0.4, 1}, {0.5, 0.01}};
  emitter.duration = {6, 6};
  emitter.endless = false;
  emitter.loop = true;
  return emitter;
}

constexpr auto workloads = std::to_array<BuiltinWorkload>({
    {"classic", "The 2004 workload: starts empty, one spawn a frame, lifespans of 0 to 5 s", 0,
     classic},
    {"steady", "The same lifespans, at the rate that holds --live particles", 2500, steady},
    {"fountain", "A constant lifespan of 2 s, so particles die in order", 2500, fountain},
    {"sparks", "Lifespans of 20 to 120 ms: heavy churn", 2500, sparks},
    {"explosions", "One-shot bursts of about --live, each in a new container", 1000, explosions},
    {"waves", "Every 6 s a peak of --live, then near-empty", 10000, waves},
});

using nlohmann::json;

constexpr std::size_t most_emitters = 256;
constexpr std::size_t most_items = 1000;  // in a curve or a list of bursts
constexpr double most_particles = 1e9;
constexpr double highest_rate = 1e12;
constexpr double longest_time = 86400;

// One object of the file, with its place for error messages.
class Section {
 public:
  Section(const json& object, std::string where, const std::vector<std::string>& keys)
      : object_(&object), where_(std::move(where)) {
    require_known_keys(object, keys, where_);
  }

  bool has(const char* key) const { return object_->contains(key) && !(*object_)[key].is_null(); }
  const std::string& where() const { return where_; }

  [[noreturn]] void fail(const char* key, const std::string& problem) const {
    throw UsageError(where_ + ": '" + key + "' " + problem);
  }

  const json& at(const char* key) const {
    if (!has(key)) fail(key, "is missing");
    return (*object_)[key];
  }

  double number(const char* key, double most) const { return checked(key, at(key), most); }

  std::uint64_t count(const char* key) const {
    const double value = has(key) ? number(key, most_particles) : 0;
    if (value != std::floor(value)) fail(key, "must be a whole number");
    return static_cast<std::uint64_t>(value);
  }

  bool flag(const char* key) const {
    if (has(key) && !at(key).is_boolean()) fail(key, "must be true or false");
    return has(key) && at(key).get<bool>();
  }

  std::string text(const char* key, const std::string& fallback) const {
    if (has(key) && !at(key).is_string()) fail(key, "must be text, in quotes");
    return has(key) ? at(key).get<std::string>() : fallback;
  }

  const json& list(const char* key, std::size_t most) const {
    static const json none = json::array();
    if (!has(key)) return none;
    if (!at(key).is_array()) fail(key, "must be a list, in [ ]");
    if (at(key).size() > most) fail(key, "is over the limit of " + with_commas(most) + " items");
    return at(key);
  }

  Range range(const char* key, double most) const {
    if (!has(key)) return {};
    const json& value = at(key);
    if (!value.is_array()) return {number(key, most), number(key, most)};
    if (value.size() != 2) fail(key, "must be a number or [low, high]");
    const Range range{checked(key, value[0], most), checked(key, value[1], most)};
    if (range.low > range.high) fail(key, "has its low end above its high end");
    return range;
  }

  Factors curve(const char* key) const {
    Factors curve;
    for (const json& point : list(key, most_items)) {
      if (!point.is_array() || point.size() != 2)
        fail(key, "must be a list of [time, factor] points");
      curve.push_back({checked(key, point[0], 1), checked(key, point[1], 1e6)});
    }
    const auto earlier = [](const auto& a, const auto& b) { return a[0] < b[0]; };
    if (!std::is_sorted(curve.begin(), curve.end(), earlier))
      fail(key, "must have its times in order");
    if (!curve.empty() && !has("duration")) fail(key, "needs a 'duration' to run over");
    return curve;
  }

 private:
  double checked(const char* key, const json& value, double most) const {
    if (!value.is_number() || value.get<double>() < 0 || value.get<double>() > most) {
      fail(key, "needs a number from 0 to " + with_commas(static_cast<std::uint64_t>(most)) +
                    ", not " + value.dump().substr(0, 60));
    }
    return value.get<double>();
  }

  const json* object_;
  std::string where_;
};

Lifespan read_life(const Section& emitter) {
  const json& value = emitter.at("life");
  if (!value.is_object()) return {.range = emitter.range("life", longest_lifespan)};
  const std::string where = emitter.where() + ", life";
  const std::string kind =
      lower(Section(value, where,
                    {"distribution", "seconds", "min", "max", "mean", "spread", "per_cycle"})
                .text("distribution", ""));
  const auto with = [&](std::vector<std::string> keys) {
    keys.insert(keys.end(), {"distribution", "per_cycle"});
    return Section(value, where + " (" + kind + ")", keys);
  };
  if (kind == "constant") {
    const double seconds = with({"seconds"}).number("seconds", longest_lifespan);
    return {.range = {seconds, seconds}};
  }
  if (kind == "uniform") {
    const Section life = with({"min", "max"});
    const Range range{life.number("min", longest_lifespan), life.number("max", longest_lifespan)};
    if (range.low > range.high) life.fail("min", "is above 'max'");
    return {.range = range, .per_cycle = life.flag("per_cycle")};
  }
  if (kind == "clamped") {
    const Section life = with({"mean", "spread"});
    const double mean = life.number("mean", longest_lifespan);
    const double spread = life.number("spread", longest_lifespan - mean);
    return {.range = {mean - spread, mean + spread}, .per_cycle = life.flag("per_cycle")};
  }
  if (kind == "exponential") {
    const Section life = with({"mean"});
    const double mean = life.number("mean", longest_lifespan);
    return {.range = {mean, mean}, .exponential = true, .per_cycle = life.flag("per_cycle")};
  }
  throw UsageError(
      where + ": " +
      unknown_name("distribution", kind, {"constant", "uniform", "clamped", "exponential"}));
}

std::vector<Burst> read_bursts(const Section& emitter, const Emitter& timing) {
  std::vector<Burst> bursts;
  for (const json& item : emitter.list("bursts", most_items)) {
    const Section burst(item, emitter.where() + ", burst " + std::to_string(bursts.size() + 1),
                        {"time", "count"});
    if (!burst.has("count")) burst.fail("count", "is missing");
    const double time = burst.has("time") ? burst.number("time", longest_time) : 0;
    if (!timing.endless && time > timing.duration.high)
      burst.fail("time", "is after the emitter's 'duration'");
    bursts.push_back({time, burst.range("count", most_particles)});
  }
  std::stable_sort(bursts.begin(), bursts.end(),
                   [](const Burst& a, const Burst& b) { return a.time < b.time; });
  return bursts;
}

Emitter read_emitter(const json& object, const std::string& where) {
  const Section section(object, where,
                        {"name", "rate", "rate_curve", "bursts", "life", "life_curve", "delay",
                         "duration", "loop", "cap", "min_live"});
  Emitter emitter{.rate = section.range("rate", highest_rate),
                  .rate_curve = section.curve("rate_curve"),
                  .life = read_life(section),
                  .delay = section.range("delay", longest_time),
                  .duration = section.range("duration", longest_time),
                  .endless = !section.has("duration"),
                  .loop = section.flag("loop"),
                  .cap = section.count("cap"),
                  .min_live = section.count("min_live")};
  emitter.life.curve = section.curve("life_curve");
  emitter.bursts = read_bursts(section, emitter);
  if (section.has("cap") && emitter.cap == 0)
    section.fail("cap", "must be at least 1; leave it out for no cap");
  if (emitter.loop && emitter.endless && !emitter.bursts.empty())
    section.fail("loop", "needs a 'duration' to repeat bursts over");
  if (emitter.rate.high == 0 && emitter.bursts.empty() && emitter.min_live == 0) {
    throw UsageError(where + " spawns nothing: give it a 'rate' or 'bursts'");
  }
  // Bursts alone are a one-shot effect, not an emitter that then idles for ever.
  if (emitter.endless && emitter.rate.high == 0 && emitter.min_live == 0) {
    emitter.endless = false;
    emitter.duration = {emitter.bursts.back().time, emitter.bursts.back().time};
  }
  return emitter;
}

}  // namespace

Workload BuiltinWorkload::make(std::uint64_t live, double dt) const {
  return {.name = std::string(name),
          .emitters = {emitter(static_cast<double>(live), dt)},
          .starts_empty = emitter == classic};
}

std::span<const BuiltinWorkload> builtin_workloads() { return workloads; }

bool takes_live(const std::string& workload) {
  const BuiltinWorkload* const builtin = find_builtin_workload(workload);
  return builtin != nullptr && builtin->default_live != 0;
}

const BuiltinWorkload* find_builtin_workload(std::string_view name) {
  for (const BuiltinWorkload& workload : workloads) {
    if (workload.name == lower(name)) return &workload;
  }
  return nullptr;
}

Workload read_workload_file(const std::string& path) {
  const json document = read_user_json(path);
  const Section file(document, printable(path),
                     {"name", "description", "emitters", "starts_empty"});
  Workload workload{.name = file.text("name", as_path(path).stem().string()),
                    .starts_empty = file.flag("starts_empty")};
  if (workload.name.empty() || !is_utf8(workload.name))
    file.fail("name", "must be some UTF-8 text");
  for (const json& emitter : file.list("emitters", most_emitters)) {
    workload.emitters.push_back(read_emitter(
        emitter, file.where() + ", emitter " + std::to_string(workload.emitters.size() + 1)));
  }
  if (workload.emitters.empty()) file.fail("emitters", "needs at least one emitter");
  return workload;
}

}  // namespace particlebench::bench
