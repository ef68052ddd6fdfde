// SoaSimd in shards, one for each thread. Newborns wait in a queue, so that the threads share the
// work of placing them too. A small population stays on the calling thread. Needs oneTBB.
// The kernel and draw are copied to, and run on, several threads. on_death and the memory resource
// are only called from the thread that updates.
// Costs: waking the threads each frame, and waiting for the slowest. Those born before it first
// goes parallel stay with one thread, so an opening burst gains nothing.
// Keeps: neither order nor addresses.
#pragma once

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <type_traits>

#include "particlebench/containers/soa_simd.hpp"
#include "particlebench/detail/compiler.hpp"

namespace particlebench {

template <class P>
class SoaParallel : public detail::SoaBase<SoaParallel<P>, P, detail::InSimd> {
 public:
  static constexpr Traits traits{};

  // Below this many particles, handing out the work takes longer than it saves.
  static constexpr std::size_t default_parallel_from = 16384;

  explicit SoaParallel(std::size_t threads, std::size_t parallel_from = default_parallel_from,
                       std::pmr::memory_resource* memory = nullptr)
      : first_(memory),
        threads_(std::max<std::size_t>(threads, 1)),
        parallel_from_(parallel_from) {}

  SoaParallel(const SoaParallel& other) : SoaParallel(other, other.memory()) {}
  SoaParallel(SoaParallel&&) noexcept = default;
  SoaParallel& operator=(SoaParallel&&) noexcept = default;
  SoaParallel& operator=(const SoaParallel& other) {
    if (this != &other) *this = SoaParallel(other, memory());
    return *this;
  }

  bool spawn(const P& particle) {
    if (!team_) return first_.spawn(particle);
    team_->newborns.push_back(particle);
    return true;
  }

  std::size_t size() const {
    if (!team_) return first_.size();
    std::size_t total = team_->newborns.size();
    for (std::size_t i = 0; i < threads_; ++i) total += shard(i).size();
    return total;
  }

  void for_each(auto visit) const {
    const auto forward = [&visit](const P& particle) { visit(particle); };
    for (std::size_t i = 0; i < shards(); ++i) shard(i).for_each(forward);
    if (team_) std::for_each(team_->newborns.begin(), team_->newborns.end(), forward);
  }

  // Once it has gone parallel, a shard whose share of the survivors rises may still have to grow.
  void reserve(std::size_t particles) {
    if (!team_) return first_.reserve(particles);
    const std::size_t more = particles - std::min(particles, size());
    detail::make_room(team_->newborns, team_->newborns.size() + more);
    reserve_for(team_->newborns.size() + more);
  }

  void clear() {
    for (std::size_t i = 0; i < shards(); ++i) shard(i).clear();
    if (team_) team_->newborns.clear();
  }

 private:
  friend detail::SoaBase<SoaParallel, P, detail::InSimd>;

  struct alignas(64) Shard : SoaSimd<P> {
    using SoaSimd<P>::SoaSimd;
    std::size_t first_vertex = 0;
    bool updated = false;
  };

  struct Team {
    Team(std::size_t threads, std::pmr::memory_resource* memory)
        : others(threads - 1, Shard(memory), memory),
          newborns(memory),
          arena(static_cast<int>(threads)) {}
    detail::Vector<Shard> others;
    detail::Vector<P> newborns;
    tbb::task_arena arena;
  };

  SoaParallel(const SoaParallel& other, std::pmr::memory_resource* memory)
      : SoaParallel(other.threads_, other.parallel_from_, memory) {
    if (other.team_) {
      form_team();
      team_->newborns.reserve(other.team_->newborns.size());
      for (const P& particle : other.team_->newborns) spawn(particle);
    }
    for (std::size_t i = 0; i < shards(); ++i) shard(i) = other.shard(i);
  }

  std::pmr::memory_resource* memory() const { return first_.pages_.memory(); }
  std::size_t shards() const { return team_ ? threads_ : 1; }
  Shard& shard(std::size_t i) { return i == 0 ? first_ : team_->others[i - 1]; }
  const Shard& shard(std::size_t i) const { return i == 0 ? first_ : team_->others[i - 1]; }

  std::size_t first_newborn(std::size_t index, std::size_t newborns) const {
    return newborns * index / threads_;
  }

  void reserve_for(std::size_t newborns) {
    for (std::size_t i = 0; i < threads_; ++i) {
      shard(i).reserve(shard(i).size() + first_newborn(i + 1, newborns) -
                       first_newborn(i, newborns));
    }
  }

  PARTICLEBENCH_NOINLINE void form_team() {
    team_ =
        std::allocate_shared<Team>(detail::ResourceAllocator<Team>(memory()), threads_, memory());
  }

  template <class Pass>
  auto advance(auto kernel, auto write, auto& report) {
    if (!team_ && threads_ > 1 && first_.size() >= parallel_from_) form_team();
    if (team_) [[unlikely]] {
      return advance_shards<Pass>(kernel, write, report);
    }
    return first_.template advance<Pass>(kernel, write, report);
  }

  // All memory is taken before anything changes, so a failure leaves the container as it was.
  template <class Pass, class Writer, class Report>
  PARTICLEBENCH_NOINLINE Writer advance_shards(auto kernel, Writer write, Report& report) {
    constexpr bool draws = !std::is_empty_v<Writer>;
    constexpr bool reports = !std::is_same_v<Report, detail::IgnoreDeaths>;
    const detail::Vector<P>& newborns = team_->newborns;
    reserve_for(newborns.size());

    std::size_t before = 0;
    for (std::size_t i = 0; i < threads_; ++i) {
      shard(i).updated = false;
      shard(i).first_vertex = before + first_newborn(i, newborns.size());
      before += shard(i).size();
    }
    const std::size_t total = before + newborns.size();

    const auto update_shard = [&](std::size_t index, Writer own) {
      Shard& mine = shard(index);
      const std::size_t last = first_newborn(index + 1, newborns.size());
      for (std::size_t i = first_newborn(index, newborns.size()); i < last; ++i)
        mine.spawn(newborns[i]);
      // Then every hole after the pass is a death of this frame.
      if constexpr (reports) mine.close_holes_until(0);
      detail::IgnoreDeaths later;
      const Writer finished = mine.template advance<Pass>(kernel, own, later);
      mine.updated = true;
      return finished;
    };

    bool parallel = total >= parallel_from_;
    if constexpr (draws) parallel = parallel && write.room() >= total;
    if (parallel) {
      in_parallel([&](std::size_t index) {
        Writer own = write;
        if constexpr (draws) own.next += shard(index).first_vertex;
        update_shard(index, own);
      });
      if constexpr (draws) write.next = close_vertex_gaps(write.next);
    } else {
      for (std::size_t index = 0; index < threads_; ++index) {
        [[maybe_unused]] const Writer finished = update_shard(index, write);
        if constexpr (draws) write.next = finished.next;
      }
    }
    team_->newborns.clear();
    if constexpr (reports) {
      for (std::size_t i = 0; i < threads_; ++i) shard(i).pages_.for_each_dead(report);
    }
    return write;
  }

  void in_parallel(auto update_shard) {
    // The static partitioner gives a shard the same thread each frame, and so the same cache.
    detail::had_memory_for([&] {
      team_->arena.execute([&] {
        tbb::parallel_for(std::size_t{0}, threads_, update_shard, tbb::static_partitioner{});
      });
    });
    // oneTBB may have run out of memory for its tasks.
    for (std::size_t index = 0; index < threads_; ++index) {
      if (!shard(index).updated) update_shard(index);
    }
  }

  // Each shard left a gap as long as its dead. The last vertices fill those. Returns the new end.
  template <class Vertex>
  Vertex* close_vertex_gaps(Vertex* vertices) const {
    std::size_t end = shard(threads_ - 1).first_vertex + shard(threads_ - 1).size();
    for (std::size_t i = threads_ - 1; i-- > 0;) {
      const std::size_t gap = shard(i).first_vertex + shard(i).size();
      const std::size_t after = shard(i + 1).first_vertex;
      const std::size_t moved = std::min(after - gap, end - after);
      std::copy(vertices + end - moved, vertices + end, vertices + gap);
      end -= after - gap;
    }
    return vertices + end;
  }

  Shard first_;
  std::shared_ptr<Team> team_;  // never shared: this is the standard way to use an allocator
  std::size_t threads_;
  std::size_t parallel_from_;
};

}  // namespace particlebench
