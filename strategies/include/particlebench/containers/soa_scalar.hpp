// SoaSimd's layout and bookkeeping with a plain C++ pass, one particle at a time.
// Keeps: neither order nor addresses.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <cstddef>
#include <memory_resource>

#include "particlebench/container_base.hpp"
#include "particlebench/detail/base/pass_members.hpp"
#include "particlebench/detail/soa/scalar_pass.hpp"
#include "particlebench/detail/soa/unordered.hpp"
#include "particlebench/fields.hpp"
#include "particlebench/read_ahead.hpp"

namespace particlebench {
namespace detail {

// Kind names the pass.
template <class P, class Kind>
class UnorderedSoa
    : public PassMembers<UnorderedSoa<P, Kind>, P, Kind, ContainerBase<UnorderedSoa<P, Kind>, P>> {
 public:
  static constexpr Traits traits{};

  UnorderedSoa() = default;
  explicit UnorderedSoa(std::pmr::memory_resource* memory) : pages_(memory) {}

  bool spawn(const P& particle) {
    this->guard().refuse();
    pages_.place(particle);
    return true;
  }

  std::size_t size() const { return pages_.size(); }

  void read_ahead() const { pages_.read_ahead(); }

  // The visitor sees a copy that is put together from the columns.
  void for_each(auto visit) const { pages_.for_each_live(visit); }

  void reserve(std::size_t particles) {
    this->guard().refuse();
    pages_.reserve(particles);
  }

  void clear() {
    this->guard().refuse();
    pages_.clear();
  }

 private:
  friend typename UnorderedSoa::PassMembers;

  template <class Pass, class Report>
  PARTICLEBENCH_INLINE void advance(auto& kernel, auto& write, Report& report) {
    pages_.template advance<Pass>(kernel, write);
    if constexpr (Reports<Report>) pages_.for_each_dead(report);
  }

  template <class Pass>
  void draw_all(auto& write) const {
    pages_.template draw<Pass>(write);
  }

  DensePages<P> pages_;
};

}  // namespace detail

template <class P>
using SoaScalar = detail::UnorderedSoa<P, detail::ScalarPass>;

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
