// Plays the same effect on two containers, checks that they draw the same, and times them.
#include <algorithm>
#include <bit>
#include <chrono>
#include <cstdio>
#include <particlebench/containers/soa_simd.hpp>
#include <particlebench/containers/swap_vector.hpp>
#include <vector>

#include "fireworks.hpp"

namespace {

struct Burst {
  double microseconds_a_frame;
  std::span<const Vertex> last_frame;
};

template <class Container>
Burst play(Fireworks<Container>& effect, int frames) {
  std::span<const Vertex> vertices;
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < frames; ++i) vertices = effect.frame(1.0F / 60);
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
  return {time.count() / frames, vertices};
}

// A sum, since each container has an order of its own.
std::uint64_t picture(std::span<const Vertex> vertices) {
  std::uint64_t sum = 0;
  for (const Vertex& vertex : vertices) {
    std::uint64_t hash = vertex.colour;
    for (const float part : {vertex.pos.x, vertex.pos.y, vertex.pos.z, vertex.size})
      hash = hash * 1'000'003 + std::bit_cast<std::uint32_t>(part);
    sum += hash;
  }
  return sum;
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

}  // namespace

int main() {
  Fireworks<pb::SwapVector<Ember>> plain;
  Fireworks<pb::SoaSimd<Ember>> simd;
  play(plain, 200);
  play(simd, 200);

  // They take turns, so that a busy machine slows both.
  std::vector<double> plain_times;
  std::vector<double> ratios;
  std::size_t sparks = 0;
  bool same = true;
  for (int turn = 0; turn < 101; ++turn) {
    const Burst a = play(plain, 20);
    const Burst b = play(simd, 20);
    plain_times.push_back(a.microseconds_a_frame);
    ratios.push_back(a.microseconds_a_frame / b.microseconds_a_frame);
    same = same && picture(a.last_frame) == picture(b.last_frame);
    sparks = b.last_frame.size();
  }

  std::printf("%zu sparks; the two containers drew %s\n", sparks,
              same ? "the same vertices" : "different vertices (is -ffp-contract=off set?)");
  std::printf("swap-vector: %.1f us a frame. soa-simd on %s: %.2fx as fast\n", median(plain_times),
              pb::simd_target_name(), median(ratios));
  return same ? 0 : 1;
}
