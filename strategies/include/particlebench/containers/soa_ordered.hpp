// A SIMD structure of arrays in spawn order. The dead stay in place behind a mask until enough have
// gathered, and then one pass closes the gaps.
// Costs: dead slots are still computed, and the frame that compacts is several times slower.
// Keeps: order.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <algorithm>
#include <cstddef>

#include "particlebench/containers/soa_simd.hpp"
#include "particlebench/detail/soa/compact.hpp"

namespace particlebench {
namespace detail {

template <class P>
class OrderedPages : public SoaPages<P> {
 public:
  using SoaPages<P>::SoaPages;
  static constexpr bool keeps_order = true;

  std::size_t size() const { return this->used() - dead_; }
  void place(const P& particle) { this->append(particle); }

  // With room for the dead that may gather beside them.
  void reserve(std::size_t particles) {
    const std::size_t dead = particles / (slots_per_dead - 1) + block_slots;
    if (particles != 0) SoaPages<P>::reserve(std::max(particles, particles + dead));
  }

  void clear() {
    this->truncate(0);
    dead_ = 0;
  }

  template <class Pass>
  PARTICLEBENCH_INLINE void advance(auto& kernel, auto& write, auto& report) {
    dead_ = sweep<Pass, P>(this->run(), kernel, write, report).count;
    if (dead_ >= block_slots && dead_ * slots_per_dead > this->used()) {
      compact_in_order(static_cast<SoaPages<P>&>(*this));
      dead_ = 0;
    }
  }

 private:
  // Compacting sooner costs more in moves than it saves in dead lanes.
  static constexpr std::size_t slots_per_dead = 4;

  Count dead_;
};

}  // namespace detail

template <class P>
struct SoaOrdered : detail::PagedSoa<P, detail::InSimd, detail::OrderedPages<P>> {
  using SoaOrdered::PagedSoa::PagedSoa;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
