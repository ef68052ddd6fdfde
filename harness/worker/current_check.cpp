// Plays a game's own loop beside its model. Other maths may tip a particle over a threshold a frame
// earlier, so one in a hundred may differ.
#include <algorithm>

#include "catalog/lookup.hpp"
#include "core/text.hpp"
#include "worker/subject.hpp"
#include "worker/vertex_match.hpp"
#include "workload/spawn_stream.hpp"

namespace particlebench::bench {
namespace {

struct Agreement {
  std::string fault(const std::string& things) const {
    if (100 * missed <= all) return "";
    return "its " + things + " differ from the model's by " +
           significant(
               100.0 * static_cast<double>(missed) / static_cast<double>(std::max(all, missed)),
               2) +
           "%. " + first;
  }

  std::uint64_t all = 0;
  std::uint64_t missed = 0;
  std::string first;
};

class CurrentCheck final : public Subject {
 public:
  explicit CurrentCheck(const Job& job)
      : sizings_(job.cell.kinds_of_container(), {.containers = job.cell.containers()}),
        stream_(job.cell) {
    const SimulationSetup setup{.dt = static_cast<float>(job.cell.dt),
                                .render = find_model(job.cell.model)->draws,
                                .steps_differ = job.cell.steps_differ(),
                                .seed = job.cell.seed,
                                .most_held = job.demand.peak_held,
                                .emitters = sizings_};
    model_.reset(makers_for(case_name(job.cell, plain_reference)).simulation(setup));
    current_.reset(makers_for(case_name(job.cell, current_code)).simulation(setup));
  }

  void prepare(std::uint64_t frames) override {
    stream_.generate(frames, script_);
    for (Simulation* const simulation : {model_.get(), current_.get()}) {
      simulation->prepare(script_.steps, script_.spawns);
      simulation->make_newborns();
    }
  }

  void prove(std::size_t frame) override {
    const Particle* spawns = script_.spawns.data() + script_.frame_starts[frame].spawn;
    for (std::size_t i = script_.frame_starts[frame].step;
         i != script_.frame_starts[frame + 1].step; ++i) {
      const Step& step = script_.steps[i];
      model_->play({&step, 1}, spawns);
      current_->play({&step, 1}, spawns);
      spawns += step.spawns;
      compare(step.container);
    }
    ++frame_;
  }

  void play(std::size_t /*first*/, std::size_t /*count*/) override {}
  void begin_turn() override {}

  Report report() override {
    const std::string counts = counts_.fault("live counts");
    return {.fault = counts.empty() ? vertices_.fault("vertices") : counts};
  }

 private:
  void compare(std::size_t emitter) {
    const auto note = [&](Agreement& agreement, std::uint64_t all, std::uint64_t missed, auto how) {
      if (missed != 0 && agreement.missed == 0)
        agreement.first = "First in frame " + std::to_string(frame_ + 1) + ", emitter " +
                          std::to_string(emitter + 1) + ": " + how();
      agreement.all += all, agreement.missed += missed;
    };
    // A game may add children at once, where the model's wait for the next frame.
    const std::size_t fewest = model_->size(emitter);
    const std::size_t live = current_->size(emitter);
    const std::size_t nearest = std::clamp(live, fewest, fewest + model_->children(emitter));
    note(counts_, fewest, std::max(live, nearest) - std::min(live, nearest), [&] {
      return "it has " + counted(live, "particle") + ", where the model has " + with_commas(fewest);
    });
    const Vertices expected = model_->take_vertices();
    const Vertices found = current_->take_vertices();
    const Unmatched unmatched = match_vertices(expected, found);
    const std::size_t allowed = expected.count + model_->children(emitter);
    note(vertices_, expected.count,
         std::max(unmatched.count, found.count - std::min(found.count, allowed)),
         [&] { return unmatched.count != 0 ? unmatched.first : "it draws a vertex too many"; });
  }

  std::vector<Sizing> sizings_;
  SpawnStream stream_;
  FrameScript script_;
  std::unique_ptr<Simulation> model_;
  std::unique_ptr<Simulation> current_;
  std::uint64_t frame_ = 0;
  Agreement counts_;
  Agreement vertices_;
};

}  // namespace

std::unique_ptr<Subject> make_current_check(const Job& job) {
  return std::make_unique<CurrentCheck>(job);
}

}  // namespace particlebench::bench
