// What an expert writes by hand, and what cocos2d does: a std::vector for each field, a loop with
// no branch for the compiler to vectorise, and a separate pass in which the last particle fills
// each hole.
// Costs: it is only as fast as the compiler's vectoriser, which gives up on many kernels.
// Keeps: neither order nor addresses.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

#include "particlebench/container_base.hpp"
#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/base/pass_members.hpp"
#include "particlebench/detail/base/storage.hpp"
#include "particlebench/detail/soa/sweep.hpp"
#include "particlebench/fields.hpp"

namespace particlebench {

template <class P>
class SoaPlain : public detail::PassMembers<SoaPlain<P>, P, detail::AlwaysPlain,
                                            ContainerBase<SoaPlain<P>, P>> {
  static_assert(std::is_trivially_copyable_v<P>, "SoaPlain splits a particle into bytes");

 public:
  static constexpr Traits traits{};

  bool spawn(const P& particle) {
    this->guard().assert_not_updating();
    if (size_ == lives_.size()) [[unlikely]] {
      reserve(size_ + 1);
    }
    slot(size_++).store(particle);
    return true;
  }

  std::size_t size() const { return size_; }

  void for_each(auto visit) const {
    for (std::size_t i = 0; i < size_; ++i) slot(i).visit(visit);
  }

  PARTICLEBENCH_NOINLINE void reserve(std::size_t particles) {
    this->guard().assert_not_updating();
    if (particles <= lives_.size()) return;
    const std::size_t room = std::max({particles, 2 * lives_.size(), std::size_t{16}});
    for (std::vector<detail::Bits>& column : columns_) column.resize(room);
    rows_.resize(room * detail::row_bytes<P> + 1);  // never null
    lives_.resize(room);  // last, since its size says that the others have room
  }

  void clear() {
    this->guard().assert_not_updating();
    size_ = 0;
  }

 private:
  friend typename SoaPlain::PassMembers;

  static constexpr std::size_t words = detail::listed_words<P>;

  template <class Pass, class Writer, class Report>
  PARTICLEBENCH_FLATTEN void advance(auto& kernel, Writer& write, Report& report) {
    if (size_ == 0) return;
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      run<Index...>(kernel, size_, lives_.data(), rows_.data(), columns_[Index].data()...);
    }(std::make_index_sequence<words>{});
    for (std::size_t i = next_dead(0); i != size_; i = next_dead(i)) {
      if constexpr (detail::Reports<Report>) slot(i).visit(report);
      lives_[i] = lives_[--size_];
      slot(i).copy_from(slot(size_));
    }
    if constexpr (detail::Draws<Writer>) draw_all<Pass>(write);
  }

  template <class Pass, class Writer>
  PARTICLEBENCH_FLATTEN void draw_all(Writer& write) const {
    const std::size_t count = std::min<std::size_t>(size_, write.room());
    auto* const out = std::exchange(write.next, write.next + count);
    const auto draw_one = [&](std::size_t i) {
      typename Writer::Vertex vertex{};
      slot(i).visit([&](const P& particle) { write.draw(particle, vertex); });
      out[i] = vertex;
    };
    if constexpr (detail::MayRunInJobs<Writer>) {
      PARTICLEBENCH_INDEPENDENT_ITERATIONS
      for (std::size_t i = 0; i < count; ++i) draw_one(i);
    } else {
      for (std::size_t i = 0; i < count; ++i) draw_one(i);
    }
  }

  struct Words {
    PARTICLEBENCH_INLINE detail::Bits* operator()(std::size_t i) const { return at[i]; }
    detail::Bits* at[words == 0 ? 1 : words];
  };

  // Only a function's parameters can promise not to overlap, and only if it is not inlined.
  template <std::size_t... Index>
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE static void run(
      auto kernel, std::size_t count, std::int32_t* PARTICLEBENCH_RESTRICT lives,
      std::byte* PARTICLEBENCH_RESTRICT rows,
      std::conditional_t<Index != words, detail::Bits, void>* PARTICLEBENCH_RESTRICT... columns) {
    detail::DrawNothing nothing;
    for (std::size_t i = 0; i < count; ++i) {
      const detail::SoaSlot<P, Words> one{{{columns + i...}}, rows + i * detail::row_bytes<P>};
      lives[i] = detail::update_slot(one, kernel, nothing) ? -1 : 0;
    }
  }

  std::size_t next_dead(std::size_t from) const {
    const void* const zero =
        std::memchr(lives_.data() + from, 0, (size_ - from) * sizeof(lives_[0]));
    if (zero == nullptr) return size_;
    return static_cast<std::size_t>(static_cast<const std::int32_t*>(zero) - lives_.data());
  }

  auto slot(std::size_t index) const {
    const auto word = [this, index](std::size_t i) { return columns_[i].data() + index; };
    return detail::SoaSlot<P, decltype(word)>{word, rows_.data() + index * detail::row_bytes<P>};
  }

  // Mutable, since one kind of slot serves reading and writing.
  mutable std::array<std::vector<detail::Bits>, words> columns_;
  mutable std::vector<std::byte> rows_;
  std::vector<std::int32_t> lives_;  // all ones, or zero for a particle that has just died
  detail::Count size_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
