// A SIMD structure of arrays in spawn order. The dead stay in place behind a mask until enough have
// gathered, and then one pass closes the gaps.
// Costs: dead slots are still computed, and the frame that compacts is several times slower.
// Keeps: order.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <algorithm>
#include <cstddef>
#include <memory_resource>

#include "particlebench/container_base.hpp"
#include "particlebench/detail/base/pass_members.hpp"
#include "particlebench/detail/soa/compact.hpp"
#include "particlebench/detail/soa/simd_pass.hpp"
#include "particlebench/fields.hpp"
#include "particlebench/read_ahead.hpp"

namespace particlebench {

template <class P>
class SoaOrdered : public detail::PassMembers<SoaOrdered<P>, P, detail::InSimd,
                                              ContainerBase<SoaOrdered<P>, P>> {
 public:
  static constexpr Traits traits{.keeps_order = true};

  SoaOrdered() = default;
  explicit SoaOrdered(std::pmr::memory_resource* memory) : pages_(memory) {}

  bool spawn(const P& particle) {
    this->guard().refuse();
    pages_.append(particle);
    return true;
  }

  std::size_t size() const { return pages_.used() - dead_; }

  void read_ahead() const { pages_.read_ahead(); }

  // The visitor sees a copy that is put together from the columns.
  void for_each(auto visit) const { pages_.for_each_live(visit); }

  // With room for the dead that may gather beside them.
  void reserve(std::size_t particles) {
    this->guard().refuse();
    const std::size_t dead = particles / (slots_per_dead - 1) + detail::block_slots;
    if (particles != 0) pages_.reserve(std::max(particles, particles + dead));
  }

  void clear() {
    this->guard().refuse();
    pages_.truncate(0);
    dead_ = 0;
  }

 private:
  friend typename SoaOrdered::PassMembers;

  // Compacting sooner costs more in moves than it saves in dead lanes.
  static constexpr std::size_t slots_per_dead = 4;

  template <class Pass>
  PARTICLEBENCH_INLINE void advance(auto& kernel, auto& write, auto& report) {
    dead_ = detail::sweep<Pass, P>(pages_.run(), kernel, write, report).count;
    if (dead_ >= detail::block_slots && dead_ * slots_per_dead > pages_.used()) {
      detail::compact_in_order(pages_);
      dead_ = 0;
    }
  }

  template <class Pass>
  void draw_all(auto& write) const {
    pages_.template draw<Pass>(write);
  }

  detail::SoaPages<P> pages_;
  detail::Count dead_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
