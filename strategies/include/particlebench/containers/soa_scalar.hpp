// SoaSimd's layout and bookkeeping with a plain C++ pass, one particle at a time.
// Keeps: neither order nor addresses.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <cstddef>
#include <memory_resource>

#include "particlebench/container_base.hpp"
#include "particlebench/detail/base/pass_members.hpp"
#include "particlebench/detail/soa/pages.hpp"
#include "particlebench/detail/soa/sweep.hpp"
#include "particlebench/fields.hpp"
#include "particlebench/read_ahead.hpp"

namespace particlebench {
namespace detail {

// Kind names the pass, and Pages deals with the dead.
template <class P, class Kind, class Pages = DensePages<P>>
class PagedSoa : public PassMembers<PagedSoa<P, Kind, Pages>, P, Kind,
                                    ContainerBase<PagedSoa<P, Kind, Pages>, P>> {
 public:
  static constexpr Traits traits{.keeps_order = Pages::keeps_order};

  PagedSoa() = default;
  explicit PagedSoa(std::pmr::memory_resource* memory) : pages_(memory) {}

  bool spawn(const P& particle) {
    this->guard().assert_not_updating();
    pages_.place(particle);
    return true;
  }

  std::size_t size() const { return pages_.size(); }

  void read_ahead() const { pages_.read_ahead(); }

  // The visitor sees a copy that is put together from the columns.
  void for_each(auto visit) const { pages_.for_each_live(visit); }

  void reserve(std::size_t particles) {
    this->guard().assert_not_updating();
    pages_.reserve(particles);
  }

  void clear() {
    this->guard().assert_not_updating();
    pages_.clear();
  }

 private:
  friend typename PagedSoa::PassMembers;

  template <class Pass>
  PARTICLEBENCH_INLINE void advance(auto& kernel, auto& write, auto& report) {
    pages_.template advance<Pass>(kernel, write, report);
  }

  template <class Pass>
  void draw_all(auto& write) const {
    pages_.template draw<Pass>(write);
  }

  Pages pages_;
};

}  // namespace detail

template <class P>
using SoaScalar = detail::PagedSoa<P, detail::ScalarPass>;

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
