// All instances of an effect in one SoaSimd, as in Ogre-Next, so that small emitters fill whole
// packs and come from memory as one stream. An instance is a handle: create(), spawn(instance,
// particle), finished(instance), kill(instance). Costs: as SoaSimd, and 4 bytes a particle for its
// owner, which only a birth and a death touch. Keeps: neither order nor addresses, and an
// instance's particles do not lie together.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory_resource>

#include "particlebench/detail/compiler.hpp"
#include "particlebench/detail/instances.hpp"
#include "particlebench/detail/simd/pass.hpp"
#include "particlebench/detail/unordered_soa.hpp"

namespace particlebench {
namespace detail {

struct InSimdWithOwners : InSimd {
  static constexpr bool has_owners = true;
};

template <class P>
class OwnedSoa : private UnorderedSoa<P, InSimdWithOwners> {
  using Base = UnorderedSoa<P, InSimdWithOwners>;

 public:
  using Base::Base;
  using Base::clear;
  using Base::reserve;
  using Base::size;
  using Base::sweep;

  void add(const P& particle, std::uint32_t owner) {
    this->pages().owner(this->place(particle)) = owner;
  }

  void remove_if(auto unwanted) {
    this->mark_dead([&](auto page, std::size_t count, std::uint64_t holes) {
      std::uint64_t found = 0;
      for (std::size_t slot = 0; slot < count; ++slot) {
        if ((holes >> slot & 1) == 0 && unwanted(page.owners()[slot]))
          found |= std::uint64_t{1} << slot;
      }
      return found;
    });
  }

  void for_each(auto visit) const {
    const auto& pages = this->pages();
    for (std::size_t index = 0; index * page_slots < pages.used(); ++index)
      pages.with_page(index, [&](auto page) { each_owned(page, pages.live(index), visit); });
  }

  static void each_owned(auto page, std::uint64_t slots, auto visit) {
    for (; slots != 0; slots &= slots - 1) {
      const auto slot = static_cast<std::size_t>(std::countr_zero(slots));
      Blank<P> particle;
      page.slot(slot).load(particle);
      visit(static_cast<const P&>(particle.value), page.owners()[slot]);
    }
  }
};

}  // namespace detail

// on_death may also take (particle, instance).
template <class P>
class SoaPool : public detail::InstancePool<P, detail::OwnedSoa<P>,
                                            detail::SoaBase<SoaPool<P>, P, detail::InSimd>> {
 public:
  using SoaPool::InstancePool::InstancePool;

 private:
  friend detail::SoaBase<SoaPool, P, detail::InSimd>;

  template <class Pass, class Report>
  PARTICLEBENCH_FLATTEN auto advance(auto kernel, auto write, Report& report) {
    detail::OwnedSoa<P>& store = this->store_without_orphans();
    if constexpr (std::is_same_v<Report, detail::IgnoreDeaths>) {
      // A death misses the cache twice, for its owner and for that one's count. In a batch, the
      // misses overlap.
      const std::uint32_t* batch[4 * detail::page_slots];
      std::size_t waiting = 0;
      const auto settle = [&] {
        for (std::size_t i = 0; i < waiting; ++i) this->note_death(*batch[i]);
        waiting = 0;
      };
      const auto finished =
          store.template sweep<Pass>(kernel, write, [&](auto page, std::uint64_t died) {
            for (; died != 0; died &= died - 1) {
              batch[waiting] = page.owners() + std::countr_zero(died);
              detail::prefetch(batch[waiting++]);
            }
            if (waiting > std::size(batch) - detail::page_slots) settle();
          });
      settle();
      return finished;
    } else {
      return store.template sweep<Pass>(kernel, write, [&](auto page, std::uint64_t died) {
        store.each_owned(page, died, [&](const P& dead, std::uint32_t owner) {
          report(dead, this->note_death(owner));
        });
      });
    }
  }
};

}  // namespace particlebench
