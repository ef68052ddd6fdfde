// Plays a game's own loop beside its model. Other maths may tip a particle over a threshold a frame
// earlier, so one in a hundred may differ.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <string>
#include <vector>

#include "catalog/lookup.hpp"
#include "core/text.hpp"
#include "particlebench/bench/simulation.hpp"
#include "worker/subject.hpp"
#include "workload/spawn_stream.hpp"

namespace particlebench::bench {
namespace {

using VertexWords = std::vector<std::uint32_t>;

constexpr double share_of_largest = 1e-3;

std::vector<VertexWords> words_of(const Vertices& vertices) {
  const std::size_t bytes = vertices.layout.bytes;
  std::vector<VertexWords> all(vertices.count, VertexWords((bytes + 3) / 4));
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::memcpy(all[i].data(), static_cast<const char*>(vertices.first) + i * bytes, bytes);
    for (std::size_t word = 0; word < all[i].size(); ++word)
      all[i][word] &= vertices.layout.values[word];
  }
  return all;
}

class Tolerance {
 public:
  Tolerance(const VertexLayout& layout, const std::vector<VertexWords>& expected)
      : layout_(layout), limits_((layout.bytes + 3) / 4) {
    double widest = 0;
    for (std::size_t word = 0; word < limits_.size(); ++word) {
      if (!is_float(word)) continue;
      double low = INFINITY, high = -INFINITY;
      for (const VertexWords& vertex : expected) {
        const double value = std::bit_cast<float>(vertex[word]);
        if (!std::isfinite(value)) continue;
        low = std::min(low, value);
        high = std::max(high, value);
      }
      limits_[word] = low > high ? 0 : std::max(share_of_largest * std::max(-low, high), 1e-30);
      if (low <= high && (high - low) / limits_[word] >= widest) {
        widest = (high - low) / limits_[word];
        key_ = word;
      }
    }
  }

  // The float that best tells vertices apart, so that only neighbours need be compared.
  double key_of(const VertexWords& vertex) const {
    const double value = key_ < vertex.size() ? std::bit_cast<float>(vertex[key_]) : 0;
    return std::isfinite(value) ? value : 0;
  }
  double key_limit() const { return key_ < limits_.size() ? limits_[key_] : 0; }

  bool agree(std::size_t word, std::uint32_t a, std::uint32_t b) const {
    if (is_float(word)) {
      const double x = std::bit_cast<float>(a), y = std::bit_cast<float>(b);
      return a == b || std::abs(x - y) <= limits_[word] || (std::isnan(x) && std::isnan(y));
    }
    const auto byte_is_near = [&](int shift) {
      return std::abs(static_cast<int>(a >> shift & 255) - static_cast<int>(b >> shift & 255)) <= 2;
    };
    return a - b == 1 || b - a == 1 ||
           std::ranges::all_of(std::initializer_list<int>{0, 8, 16, 24}, byte_is_near);
  }

  std::size_t differences(const VertexWords& a, const VertexWords& b) const {
    std::size_t count = 0;
    for (std::size_t word = 0; word < a.size(); ++word)
      count += agree(word, a[word], b[word]) ? 0 : 1;
    return count;
  }

  std::string describe(const VertexWords& expected, const VertexWords& found) const {
    std::size_t word = 0;
    while (word < expected.size() && agree(word, expected[word], found[word])) ++word;
    if (word == expected.size()) return "a vertex is missing";
    const std::vector<std::string> names = split(layout_.names, ',');
    const auto spell = [&](std::uint32_t bits) {
      return is_float(word) ? shortest(to_number(significant(std::bit_cast<float>(bits), 6))
                                           .value_or(std::bit_cast<float>(bits)))
                            : "0x" + hexadecimal(bits).substr(10);
    };
    const std::string field = layout_.fields[word] < names.size()
                                  ? "the field " + in_quotes(names[layout_.fields[word]])
                                  : "the field";
    return field + " at byte " + std::to_string(4 * word) + " is " + spell(found[word]) +
           ", where the model has " + spell(expected[word]);
  }

 private:
  bool is_float(std::size_t word) const { return layout_.floats[word] == ~0U; }

  VertexLayout layout_;
  std::vector<double> limits_;
  std::size_t key_ = SIZE_MAX;
};

struct Unmatched {
  std::size_t count = 0;  // among the expected
  std::string first;      // how the first of them differs from the nearest that was found
};

// A float may be off by a thousandth of the largest that its field has among the expected. Any
// other word may be off by 1, or by 2 in each of its bytes, as a colour that is rounded otherwise
// is.
Unmatched match_vertices(const Vertices& expected, const Vertices& found) {
  std::vector<VertexWords> wanted = words_of(expected);
  std::vector<VertexWords> offered = words_of(found);
  const Tolerance tolerance(expected.layout, wanted);
  // Then by all their words, so that equal sets with no telling float pair up at once.
  const auto before = [&](const VertexWords& a, const VertexWords& b) {
    return tolerance.key_of(a) != tolerance.key_of(b) ? tolerance.key_of(a) < tolerance.key_of(b)
                                                      : a < b;
  };
  std::ranges::sort(wanted, before);
  std::ranges::sort(offered, before);
  std::vector<bool> taken(offered.size());
  Unmatched unmatched;
  const VertexWords* first_unmatched = nullptr;
  std::size_t start = 0;
  for (const VertexWords& vertex : wanted) {
    const double key = tolerance.key_of(vertex);
    while (start < offered.size() &&
           (taken[start] || tolerance.key_of(offered[start]) < key - tolerance.key_limit()))
      ++start;
    bool paired = false;
    for (std::size_t i = start; !paired && i < offered.size() &&
                                tolerance.key_of(offered[i]) <= key + tolerance.key_limit();
         ++i) {
      if (!taken[i] && tolerance.differences(vertex, offered[i]) == 0) taken[i] = paired = true;
    }
    if (!paired && unmatched.count++ == 0) first_unmatched = &vertex;
  }
  if (first_unmatched == nullptr) return unmatched;
  const VertexWords* nearest = first_unmatched;
  for (std::size_t i = 0; i < offered.size(); ++i) {
    if (!taken[i] &&
        (nearest == first_unmatched || tolerance.differences(*first_unmatched, offered[i]) <
                                           tolerance.differences(*first_unmatched, *nearest)))
      nearest = &offered[i];
  }
  unmatched.first = tolerance.describe(*first_unmatched, *nearest);
  return unmatched;
}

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
      agreement.all += all;
      agreement.missed += missed;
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
