// SoaSimd on several threads: oneTBB's, or your own job system's. Each takes runs of pages in turn,
// and places their share of the newborns, which wait in a queue. A small population stays on the
// calling thread. The results do not depend on the number of threads, and vertices are never read.
// A kernel or draw with no pb::pure or pb::simd keeps the whole update on the calling thread, and
// on_death and the memory resource are only ever called from there.
// Costs: waking the threads each frame, and drawing in a second pass over each run.
// Keeps: neither order nor addresses.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

// With your own job system, define PARTICLEBENCH_NO_TBB: a debug build that has only seen oneTBB's
// headers must link it.
#if __has_include(<oneapi/tbb/parallel_for.h>) && !defined(PARTICLEBENCH_NO_TBB)
#define PARTICLEBENCH_TBB_
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>
#endif

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <utility>

#include "particlebench/containers/soa_simd.hpp"
#include "particlebench/detail/lanes/array_pass.hpp"
#include "particlebench/jobs.hpp"

namespace particlebench {

template <class P>
class SoaParallel : public detail::PassMembers<SoaParallel<P>, P, detail::InSimd,
                                               ContainerBase<SoaParallel<P>, P>> {
 public:
  static constexpr Traits traits{};

  // Below this many particles, handing out the work takes longer than it saves.
  static constexpr std::size_t default_parallel_from = 16384;

  explicit SoaParallel(Jobs jobs, std::size_t parallel_from = default_parallel_from,
                       std::pmr::memory_resource* memory = nullptr)
      : pages_(memory),
        newborns_(memory),
        runs_(memory),
        jobs_(std::move(jobs)),
        parallel_from_(parallel_from) {}

  // Only this one needs oneTBB.
  explicit SoaParallel(std::size_t threads, std::size_t parallel_from = default_parallel_from,
                       std::pmr::memory_resource* memory = nullptr)
#ifdef PARTICLEBENCH_TBB_
      : SoaParallel(Jobs(threads, on_tbb), parallel_from, memory) {
  }
  static void on_tbb(std::size_t count, Job job) {
    tbb::parallel_for(std::size_t{0}, count, job, tbb::static_partitioner{});
  }
#else
      = delete;
#endif

  SoaParallel(const SoaParallel&) = default;
  SoaParallel(SoaParallel&&) noexcept = default;
  SoaParallel& operator=(SoaParallel&&) noexcept = default;
  SoaParallel& operator=(const SoaParallel& other) {
    SoaParallel copy(other.jobs_, other.parallel_from_, pages_.memory());
    copy.pages_ = other.pages_;
    copy.newborns_ = other.newborns_;
    copy.runs_ = other.runs_;
    return *this = std::move(copy);
  }

  bool spawn(const P& particle) {
    this->guard().assert_not_updating();
    if (runs_.empty()) {
      pages_.place(particle);
    } else {
      newborns_.push_back(particle);
    }
    return true;
  }

  std::size_t size() const { return pages_.size() + newborns_.size(); }

  void for_each(auto visit) const {
    pages_.for_each_live(visit);
    for (const P& particle : newborns_) visit(particle);
  }

  void reserve(std::size_t particles) {
    this->guard().assert_not_updating();
    pages_.reserve(particles);
    if (particles < parallel_from_) return;
    detail::make_room(runs_, particles / run_slots + 1);
    if (!runs_.empty())
      detail::make_room(newborns_, particles - std::min(particles, pages_.size()));
  }

  void clear() {
    this->guard().assert_not_updating();
    pages_.clear();
    newborns_.clear();
    runs_.clear();
  }

 private:
  friend typename SoaParallel::PassMembers;

  // Small enough to stay in a core's cache between its update and its draw.
  static constexpr std::size_t run_pages = 16;
  static constexpr std::size_t run_slots = run_pages * detail::page_slots;

  struct Run {
    std::size_t first_newborn = 0;
    detail::Holes holes;
    std::uint32_t first_page_with_holes = 0;
  };

  template <class Pass>
  void draw_all(auto& write) const {
    pages_.template draw<Pass>(write);
    detail::ArrayPass::draw_array(newborns_.data(), newborns_.size(), write);
  }

  template <class Pass, class Kernel, class Writer, class Report>
  PARTICLEBENCH_INLINE void advance(Kernel& kernel, Writer& write, Report& report) {
    bool shared = false;
    if constexpr (detail::MayRunInJobs<Kernel, Writer>) {
      shared = size() >= std::max<std::size_t>(parallel_from_, 1);
      if (shared) [[unlikely]] {
        advance_in_jobs<Pass>(kernel, write);
      }
    }
    if (!shared) {
      if (!runs_.empty()) end_queue();
      pages_.template advance<Pass>(kernel, write);
    }
    if constexpr (detail::Reports<Report>) pages_.for_each_dead(report);
  }

  PARTICLEBENCH_NOINLINE void end_queue() {
    pages_.reserve(size());
    for (const P& particle : newborns_) pages_.place(particle);
    newborns_.clear();
    runs_.clear();
  }

  template <class Pass, class Writer>
  PARTICLEBENCH_NOINLINE void advance_in_jobs(const auto& kernel, Writer& write) {
    const std::size_t first_new_slot = share_out_newborns();
    const auto update = [&](std::size_t index) {
      place_newborns(index, first_new_slot);
      detail::DrawNothing nothing;
      detail::IgnoreDeaths later;
      const detail::PageRun run = pages_.run(index * run_pages, run_slots);
      const std::size_t died = detail::sweep_pages<Pass, P>(run, kernel, nothing, later).count;
      note_holes(index);
      return run.slots - died;
    };
    if constexpr (detail::Draws<Writer>) {
      const auto draw = [&](std::size_t index, std::size_t before) {
        Writer own = write;
        own.next += std::min(before, own.room());
        pages_.template draw<Pass>(own, index * run_pages, run_pages);
      };
      write.next += std::min(jobs_.run_in_order(runs_.size(), update, draw), write.room());
    } else {
      jobs_.run(runs_.size(), update);
    }
    link_holes();
    newborns_.clear();
  }

  // The first newborns are for the holes, in order, and the rest for new slots from the one that
  // this returns. All memory is taken first, so a failure leaves the container as it was.
  PARTICLEBENCH_NOINLINE std::size_t share_out_newborns() {
    const std::size_t total = size();
    pages_.reserve(total);
    detail::make_room(runs_, (total + run_slots - 1) / run_slots);
    pages_.close_holes(newborns_.size());
    runs_.resize((total + run_slots - 1) / run_slots);
    std::size_t holes = 0;
    for (Run& run : runs_) run.first_newborn = std::exchange(holes, holes + run.holes.count);
    return pages_.extend_to(total);
  }

  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void place_newborns(std::size_t index,
                                                                   std::size_t first_new_slot) {
    const std::size_t first = index * run_slots;
    const std::size_t last = std::min(first + run_slots, pages_.used());
    const P* newborn = newborns_.data() + std::min(runs_[index].first_newborn, newborns_.size());
    for (std::size_t slot = first; slot < last; slot += detail::page_slots) {
      auto holes = std::exchange(pages_.state(slot / detail::page_slots).dead, 0);
      for (; holes != 0; holes &= holes - 1)
        pages_.slot(slot + static_cast<std::size_t>(std::countr_zero(holes))).store(*newborn++);
    }
    for (std::size_t slot = std::max(first, first_new_slot); slot < last; ++slot)
      pages_.slot(slot).store(newborns_[newborns_.size() - (pages_.used() - slot)]);
  }

  PARTICLEBENCH_NOINLINE void note_holes(std::size_t index) {
    Run run;
    const std::size_t last = std::min((index + 1) * run_slots, pages_.used());
    for (auto page = static_cast<std::uint32_t>(index * run_pages);
         page * detail::page_slots < last; ++page) {
      if (run.holes.count == 0) run.first_page_with_holes = page;
      run.holes.add(pages_.state(page), page);
    }
    runs_[index] = run;
  }

  PARTICLEBENCH_NOINLINE void link_holes() {
    detail::Holes all;
    for (const Run& run : runs_) {
      if (run.holes.count == 0) continue;
      pages_.state(run.first_page_with_holes).link =
          std::exchange(all.last_page, run.holes.last_page);
      all.count += run.holes.count;
    }
    pages_.set_holes(all);
  }

  detail::DensePages<P> pages_;
  detail::Vector<P> newborns_;
  detail::Vector<Run> runs_;  // empty unless the last update was shared out
  Jobs jobs_;
  std::size_t parallel_from_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
