// SoaSimd in shards, one for each thread. Newborns wait in a queue, so that the threads share the
// work of placing them too. A small population stays on the calling thread. Needs Highway and
// oneTBB. Costs: waking the threads each frame. The kernel is copied to, and runs on, several
// threads. Keeps: neither order nor addresses.
#pragma once

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

#include "particlebench/concepts.hpp"
#include "particlebench/containers/soa_simd.hpp"

namespace particlebench {

template <class P>
class SoaParallel {
 public:
  using value_type = P;
  static constexpr Traits traits{};

  // Below this many particles, handing out the work takes longer than it saves.
  static constexpr std::size_t default_parallel_from = 16384;

  explicit SoaParallel(std::size_t threads, std::size_t parallel_from = default_parallel_from)
      : threads_(std::max<std::size_t>(threads, 1)), parallel_from_(parallel_from) {}

  bool spawn(const P& particle) {
    if (!team_) return first_.spawn(particle);
    team_->newborns.push_back(particle);
    return true;
  }

  void update(auto kernel) {
    if (team_) [[unlikely]] {
      update_shards(kernel);
      return;
    }
    first_.update(kernel);
    if (first_.size() >= parallel_from_ && threads_ > 1) form_team();
  }

  std::size_t size() const {
    if (!team_) return first_.size();
    std::size_t total = first_.size() + team_->newborns.size();
    for (const Shard& other : team_->others) total += other.size();
    return total;
  }

  void for_each(auto visit) const {
    const auto forward = [&visit](const P& particle) { visit(particle); };
    first_.for_each(forward);
    if (!team_) return;
    for (const Shard& other : team_->others) other.for_each(forward);
    for (const P& particle : team_->newborns) visit(particle);
  }

 private:
  struct alignas(64) Shard : SoaSimd<P> {};

  struct Team {
    explicit Team(std::size_t threads) : others(threads - 1), arena(static_cast<int>(threads)) {}
    std::vector<Shard> others;
    std::vector<P> newborns;
    tbb::task_arena arena;
  };

  [[gnu::noinline]] void form_team() { team_ = std::make_unique<Team>(threads_); }

  [[gnu::noinline]] void update_shards(auto kernel) {
    const std::vector<P>& newborns = team_->newborns;
    const auto update_shard = [&](std::size_t index) {
      Shard& shard = index == 0 ? first_ : team_->others[index - 1];
      const std::size_t last = newborns.size() * (index + 1) / threads_;
      for (std::size_t i = newborns.size() * index / threads_; i < last; ++i)
        shard.spawn(newborns[i]);
      shard.update(kernel);
    };
    if (size() < parallel_from_) {
      for (std::size_t index = 0; index < threads_; ++index) update_shard(index);
    } else {
      // The static partitioner gives a shard the same thread each frame, and so the same cache.
      team_->arena.execute([&] {
        tbb::parallel_for(std::size_t{0}, threads_, update_shard, tbb::static_partitioner{});
      });
    }
    team_->newborns.clear();
  }

  Shard first_;
  std::unique_ptr<Team> team_;
  std::size_t threads_;
  std::size_t parallel_from_;
};

}  // namespace particlebench
