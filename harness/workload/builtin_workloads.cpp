#include "workload/builtin_workloads.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/errors.hpp"
#include "core/text.hpp"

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

}  // namespace particlebench::bench
