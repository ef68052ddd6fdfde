#include "particlebench/containers/double_buffer.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <span>
#include <thread>

#include "particlebench/bench/kernels.hpp"
#include "particlebench/bench/particle.hpp"

namespace particlebench::test {
namespace {

constexpr int lifespan_frames = 20;

int births_in(int frame) { return 1 + frame * 7 % 13; }

// A particle's x counts the frames, and its colour is the frame of its birth, so a frame's first
// particle tells exactly what the rest must be.
bool is_whole(std::span<const Particle> particles) {
  const int frames_done = static_cast<int>(particles.front().x);
  std::size_t next = 0;
  for (int born = std::max(0, frames_done - lifespan_frames + 1); born < frames_done; ++born) {
    for (int i = 0; i < births_in(born); ++i) {
      if (next == particles.size()) return false;
      const Particle& p = particles[next++];
      if (p.x != static_cast<float>(frames_done) ||
          p.age != static_cast<float>(frames_done - born) ||
          p.colour != static_cast<std::uint32_t>(born)) {
        return false;
      }
    }
  }
  return next == particles.size();
}

TEST(DoubleBuffer, AReaderThreadNeverSeesATornFrame) {
  DoubleBuffer<Particle> buffer;
  std::atomic<bool> finished = false;
  // Relaxed, so that the test adds no ordering that would hide a race in the container.
  std::atomic<int> distinct_frames_seen = 0;
  int torn = 0;
  int backwards = 0;

  std::thread reader([&] {
    float latest = 0;
    while (!finished) {
      buffer.read_frame([&](std::span<const Particle> particles) {
        if (particles.empty()) return;
        const float frame = particles.front().x;
        if (frame > latest) distinct_frames_seen.fetch_add(1, std::memory_order_relaxed);
        backwards += frame < latest;
        latest = frame;
        std::this_thread::yield();  // gives the writer its chance, even on one core
        torn += particles.front().x != frame || !is_whole(particles);
      });
    }
  });

  for (int frame = 0; distinct_frames_seen.load(std::memory_order_relaxed) < 200; ++frame) {
    for (int i = 0; i < births_in(frame); ++i) {
      buffer.spawn({.x = static_cast<float>(frame),
                    .vx = 1,
                    .lifespan = lifespan_frames,
                    .colour = static_cast<std::uint32_t>(frame)});
    }
    buffer.update(EulerKernel(1));
  }
  finished = true;
  reader.join();
  EXPECT_EQ(torn, 0);
  EXPECT_EQ(backwards, 0);
}

}  // namespace
}  // namespace particlebench::test
