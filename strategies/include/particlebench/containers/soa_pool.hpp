// All instances of an effect in one SoaSimd, as in Ogre-Next, so that small emitters fill whole
// packs and come from memory as one stream. An instance is a handle: create(), spawn(instance,
// particle), finished(instance), kill(instance).
// Costs: as SoaSimd, and 4 bytes a particle for its owner, which only a birth and a death touch.
// Keeps: neither order nor addresses, and an instance's particles do not lie together.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>

#include "particlebench/container_base.hpp"
#include "particlebench/detail/base/pass_members.hpp"
#include "particlebench/detail/soa/instances.hpp"
#include "particlebench/detail/soa/pages.hpp"
#include "particlebench/detail/soa/simd_pass.hpp"
#include "particlebench/fields.hpp"

namespace particlebench {
namespace detail {

template <class P>
struct OwnedSoa : DensePages<P, true> {
  using DensePages<P, true>::DensePages;

  void add(const P& particle, std::uint32_t owner) { this->owner(this->place(particle)) = owner; }

  // Those among a page's slots whose owner passes the test.
  static std::uint64_t owned_by(const std::uint32_t* owners, std::uint64_t slots, auto test) {
    std::uint64_t found = 0;
    for (; slots != 0; slots &= slots - 1)
      found |= test(owners[std::countr_zero(slots)]) ? slots & (0 - slots) : 0;
    return found;
  }

  void remove_if(auto unwanted) {
    this->remove([&](std::size_t page) {
      return owned_by(&this->owner(page * page_slots), this->live(page), unwanted);
    });
  }

  void for_each(auto visit) const {
    for (std::size_t nth = 0; nth < this->pages(); ++nth)
      each_owned(this->page(nth), this->live(nth), visit);
  }

  static void each_owned(auto page, std::uint64_t slots, auto visit) {
    for (; slots != 0; slots &= slots - 1) {
      const auto slot = static_cast<std::size_t>(std::countr_zero(slots));
      page.slot(slot).visit(visit, page.owners()[slot]);
    }
  }
};

}  // namespace detail

// on_death and for_each may also take (particle, instance), and on_death may kill an instance that
// has finished. One kernel serves all instances, so put what differs between them, such as a place
// in the world, into each particle at its birth.
template <class P>
class SoaPool
    : public detail::InstancePool<
          P, detail::OwnedSoa<P>,
          detail::PassMembers<SoaPool<P>, P, detail::InSimd, ContainerBase<SoaPool<P>, P>>> {
 public:
  using SoaPool::InstancePool::InstancePool;

 private:
  friend typename SoaPool::PassMembers;

  template <class Pass, class Report>
  PARTICLEBENCH_INLINE void advance(auto& kernel, auto& write, Report& report) {
    detail::OwnedSoa<P>& store = this->store_without_orphans();
    store.template advance<Pass>(kernel, write);
    if constexpr (detail::Reports<Report>) {
      const auto report_one = [&](const P& dead, std::uint32_t owner) {
        report(dead, this->note_death(owner));
      };
      for (std::size_t nth = 0; nth < store.pages(); ++nth)
        store.each_owned(store.page(nth), store.dead(nth), report_one);
    } else {
      count_deaths(store);
    }
  }

  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void count_deaths(detail::OwnedSoa<P>& store) {
    for (std::size_t nth = 0; nth < store.pages(); ++nth) {
      for (std::uint64_t dead = store.dead(nth); dead != 0; dead &= dead - 1)
        this->note_death(store.page(nth).owners()[std::countr_zero(dead)]);
    }
  }

  std::uint64_t without_orphans(auto page, std::uint64_t live) const {
    if (!this->has_orphans()) return live;
    const auto is_orphan = [this](std::uint32_t owner) { return this->is_orphan(owner); };
    return live & ~this->store().owned_by(page.owners(), live, is_orphan);
  }

  template <class Pass>
  PARTICLEBENCH_FLATTEN void draw_all(auto& write) const {
    const detail::OwnedSoa<P>& store = this->store();
    for (std::size_t nth = 0; nth < store.pages(); ++nth)
      Pass::draw(store.page(nth), without_orphans(store.page(nth), store.live(nth)), write);
  }
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
